from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, load


def forecast(
    source: Source,
    /,
    *,
    horizon: float | None = None,
    until: str | None = None,
    runs: Count | None = None,
    no_backtest: bool = False,
    ordered: bool = False,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Grow a network with times onward by its fitted rule, with bands and a back-test.

    Example: netogeny forecast ba:n=1000,m=3 --horizon 0.5

    Parameters
    ----------
    horizon
        How far to look ahead, as a share of the time that the history spans. The default is 0.25.
    until
        The time or date to look ahead to, in place of the horizon.
    runs
        The number of futures to grow. The default is 100, or fewer on a large network.
    no_backtest
        Skip the forecast of the history's last fifth, whose errors widen the bands. It halves the
        time.
    ordered
        Take the order of the edges as time, in a file that has no times.
    """
    from netogeny.growth.forecasting import forecast as forecasting

    found = forecasting.forecast(
        load(source, reading, common),
        horizon,
        until=until,
        runs=runs,
        backtest=not no_backtest,
        ordered=ordered,
        rng=common.rng,
    )
    common.emit(found, output)
