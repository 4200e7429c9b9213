from netogeny.cli.common import Common, Count, Output


def transition(
    n: Count = 10_000,
    /,
    *,
    up_to: float | None = None,
    samples: Count = 10,
    output: Output = None,
    common: Common = Common(),
) -> None:
    """Watch the giant component of a random graph appear as its mean degree grows.

    Example: netogeny transition 1e5 -o transition.html

    Parameters
    ----------
    n
        Number of nodes.
    up_to
        The last of 101 mean degrees. The default is 4.
    samples
        Graphs to average over.
    """
    import numpy as np

    from netogeny.core.checks import Number
    from netogeny.resilience.transition import phase_transition

    grid = None if up_to is None else np.linspace(0, Number(0, n - 1)("up-to", up_to), 101)
    common.emit(phase_transition(n, mean_degrees=grid, samples=samples, rng=common.rng), output)
