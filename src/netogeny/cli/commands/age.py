from netogeny.cli.common import Common, Count, Output
from netogeny.cli.source import Reading, Source, is_spec, load


def age(
    source: Source,
    /,
    *,
    follow: list[str] | None = None,
    cohorts: Count = 25,
    replicates: Count = 1,
    output: Output = None,
    reading: Reading = Reading(),
    common: Common = Common(),
) -> None:
    """Relate degree to age, in a growth model or a network with times.

    A table saved with --output has each node's age and degree.

    Example: netogeny age ba:n=2000,m=3 --replicates 50 -o age.html

    Parameters
    ----------
    follow
        A node to follow through time; repeat it for several. The default is the 1st, 10th, ...
    cohorts
        The most groups to form of nodes born one after another.
    replicates
        Independent runs of a model to average.
    """
    from netogeny.growth.age import degree_by_age

    modelled = is_spec(source)
    if replicates > 1 and not modelled:
        raise ValueError("--replicates needs a model: a real network has only one history")
    network = source if modelled else load(source, reading, common)
    rng = common.rng if modelled else None
    result = degree_by_age(network, nodes=follow, cohorts=cohorts, replicates=replicates, rng=rng)
    common.emit(result, output)
