"""Why nodes gained links: degree, age, fitness and the other causes, fitted together."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from netogeny.core.checks import FLAG, Number
from netogeny.core.errors import NotApplicableError
from netogeny.core.graph import Graph, cached
from netogeny.core.limits import require_memory
from netogeny.core.parallel import parallel_map
from netogeny.core.phrases import percent
from netogeny.core.result import Result
from netogeny.core.seeds import as_generator
from netogeny.core.types import GraphLike, Seed
from netogeny.growth.causes import checks, sentences
from netogeny.growth.causes.choices import Choices, read_choices
from netogeny.growth.causes.design import (
    POWER,
    SHIFT,
    WORK,
    affordable_groups,
    build_design,
    fit_bytes,
)
from netogeny.growth.causes.kernel_shape import Interval, KernelFit, by_degree, held, kernel_fit
from netogeny.growth.causes.likelihood import Fit, fit
from netogeny.growth.causes.likeness import OwnCause, attribute_causes, own_causes
from netogeny.growth.causes.sizes import INGREDIENTS, Z_CLAIM, Size, ingredient_of, sizes
from netogeny.growth.causes.ties import allowing_for_ties, coarse_share
from netogeny.growth.clock import moment_name
from netogeny.io.convert import as_graph
from netogeny.measures.projection import with_sides

if TYPE_CHECKING:
    import polars as pl

# `analyze` and `explain` spend this share of the usual work, which is a second or two.
_QUICK_EFFORT = 0.12
# Rules within this much log-likelihood, after Akaike's penalty, are not told apart.
_DECISIVE = 5.0


@dataclass(frozen=True)
class AttachmentKernel(Result):
    """The rule by which nodes gained links, with all its causes fitted together.

    Attributes
    ----------
    finding, method : str
        What was found and how, in sentences.
    power, power_interval : float, tuple of float
        The power in the weight (k + offset)^power at degree k, other causes being equal, and its
        95% interval.
    offset, offset_interval : float, tuple of float
        The offset, which is NaN where degree has no clear effect.
    causes : polars.DataFrame
        Each `cause` with its `size`, the 95% interval from `low` to `high`, its `verdict`, its
        `share` in predicting later links, its size with `shuffled` times (NaN if those say nothing
        of it), and whether the real size is shown to be `beyond_shuffle`.
    order_matters : bool
        Whether the order of the edges can be told from a random one. If not, every verdict is
        "undecided".
    predictive_gain : float
        Log-likelihood gained over uniform choice, in nats a link, on the last fifth of the choices
        by a fit to the others.
    parts : polars.DataFrame
        The sizes for "newcomers" and "older nodes", and for the "earlier" and "later" choices, with
        whether each `differs` from its counterpart.
    changed_at : str or None
        The time at which the rule changed, if it did.
    choices : int
        The number of links that the fit used.
    without_offset, linear : KernelFit
        The joint fit with the offset held at 0 (or at 1 if nodes without links can be chosen), and
        with the power held at 1.
    table : polars.DataFrame
        The `weight` found in each bin of degrees, beside the `fitted` one and the `raw` rate that
        allows for no other cause.
    rules : polars.DataFrame
        Uniform attachment, preferential attachment and triangle closing, each with no other cause,
        beside the joint fit.
    best_rule : str
        The simplest of the `rules` that is not clearly behind.

    See Also
    --------
    attachment_kernel : The function that gives this result.

    Examples
    --------
    >>> import netogeny as ng
    >>> attachment_kernel(ng.UniformAttachment(1000, 3).sample(rng=1)).best_rule
    'uniform attachment'
    """

    view = "attachment"

    finding: str
    method: str
    power: float
    power_interval: Interval
    offset: float
    offset_interval: Interval
    causes: "pl.DataFrame"
    order_matters: bool
    predictive_gain: float
    parts: "pl.DataFrame"
    changed_at: str | None
    choices: int
    without_offset: KernelFit
    linear: KernelFit
    table: "pl.DataFrame"
    rules: "pl.DataFrame"
    best_rule: str

    @property
    def ingredients(self) -> dict[str, str]:
        """Whether each ingredient is "present", "absent" or "undecided", in the words of `explain`.

        A reversed effect counts as absent. Nearness and groups are never absent, since the node
        attributes need not hold the places or groups that matter.
        """
        found = dict.fromkeys(INGREDIENTS, "undecided")
        for cause, verdict in self.causes.select("cause", "verdict").rows():
            if (name := ingredient_of(cause)) and (name == cause or verdict == "present"):
                found[name] = "absent" if verdict == "reversed" else verdict
        return found


def attachment_kernel(
    graph: GraphLike,
    *,
    attributes: Iterable[str] | None = None,
    causes: Mapping[str, OwnCause] | None = None,
    newcomers_only: bool = False,
    ordered: bool = False,
    effort: float = 1.0,
    rng: Seed = 0,
) -> AttachmentKernel:
    """Fit why nodes gained links, in a network with times.

    Each link is a choice among the nodes present at the time [1]_. A candidate's weight is the
    product of (degree + offset)^power and of factors for its age, its recent activity, a hidden
    fitness [2]_, the neighbours that it shares with the chooser, a link from it to the chooser, and
    its likeness to the chooser. These stand in for one another, so all are fitted together.

    Parameters
    ----------
    graph : GraphLike
        A network with times, or a sample of a growth model.
    attributes : iterable of str, optional
        The node attributes whose likeness or distance is a cause. The default takes coordinates
        and up to four others; an empty list takes none.
    causes : mapping of str to callable, optional
        Further causes. Each function takes arrays of choosers, candidates and times, with nodes as
        numbers, and gives one number for each entry. Its size is the log-weight of one unit.
    newcomers_only : bool, default False
        Use only newcomers' links: for data in which the order of an edge's ends means nothing.
    ordered : bool, default False
        Take the order of the edges as time, in a network that has no times.
    effort : float, default 1
        A multiple of the usual limit on work, past which a random subset of the targets is fitted.
    rng : int or numpy.random.Generator, default 0
        Draws that subset, and the shuffled times of the control.

    Returns
    -------
    AttachmentKernel
        The size, interval and verdict of each cause, and the checks on them.

    Raises
    ------
    NotApplicableError
        If the network has no times, a single moment, or fewer than 20 links to older nodes.

    See Also
    --------
    forecast : Grow the network onward by the fitted rule.
    evolve : Follow measures through the history.

    References
    ----------
    .. [1] J. Overgoor, A. R. Benson and J. Ugander, "Choosing to grow a graph", WWW (2019).
    .. [2] G. Bianconi and A.-L. Barabási, Europhys. Lett. 54, 436 (2001).

    Examples
    --------
    >>> import netogeny as ng
    >>> kernel = attachment_kernel(ng.BarabasiAlbert(2000, 3).sample(rng=1))
    >>> low, high = kernel.power_interval
    >>> 0.8 < low < 1 < high < 1.2
    True
    >>> kernel.ingredients["preference"], kernel.ingredients["ageing"]
    ('present', 'absent')
    """
    import polars as pl

    FLAG("newcomers_only", newcomers_only)
    FLAG("ordered", ordered)
    work, rng = WORK * Number(0, above=True)("effort", effort), as_generator(rng)
    own = own_causes({} if causes is None else causes)
    if taken := [cause.name for cause in own if ingredient_of(cause.name)]:
        raise ValueError(f"causes must not take the name of a built-in cause; got {taken[0]!r}")
    choices = read_choices(with_sides(graph), rng, ordered=ordered)
    enough = choices.of_newcomers().counted.sum() >= checks.FEWEST_IN_PART
    newcomers_only = newcomers_only or bool(choices.unordered and enough)
    choices = choices.of_newcomers() if newcomers_only else choices
    pair_causes = [*attribute_causes(choices, attributes), *own]
    require_memory(fit_bytes(choices, work, pair_causes), "the fit")
    nodes = affordable_groups(choices, work, rng, pair_causes)[0]
    design = build_design(choices, nodes, pair_causes)
    whole = allowing_for_ties(fit([design]), pair_causes, newcomers_only, rng)
    if "preference" not in (found := sizes(whole)):
        raise NotApplicableError("the nodes that could be chosen hardly differ in degree")

    tasks: list[Callable[[], Any]] = [
        partial(checks.shuffled_sizes, choices, pair_causes, newcomers_only, work, rng.spawn(1)[0]),
        partial(checks.split_in_time, whole),
        partial(checks.split_by_chooser, whole),
        partial(checks.predict_later, whole),
        partial(held, whole, SHIFT),
        partial(held, whole, POWER),
        *(partial(checks.classic_rule, whole, *rule) for rule in checks.CLASSIC_RULES),
    ]
    shuffled, in_time, by_chooser, later, without_offset, linear, *classic = parallel_map(
        lambda task: task(), tasks, label="Checking the fit"
    )
    compared = [cause for cause in found if cause in shuffled]
    beyond = {cause: _is_beyond(found[cause], shuffled[cause], Z_CLAIM) for cause in compared}
    order_matters = abs(checks.arrivals_score(choices, rng)) > checks.Z_ANY_CAUSE or any(
        _is_beyond(found[cause], shuffled[cause], checks.Z_ANY_CAUSE) for cause in compared
    )
    verdicts = {c: size.verdict if order_matters else "undecided" for c, size in found.items()}
    rows = [
        (
            *(cause, *size.reported, verdicts[cause], later.shares.get(cause, math.nan)),
            shuffled[cause].reported[0] if cause in shuffled else math.nan,
            beyond.get(cause, False) and order_matters,
        )
        for cause, size in found.items()
    ]
    columns = ["cause", "size", "low", "high", "verdict", "share", "shuffled", "beyond_shuffle"]

    said, changed_at = [_NO_ORDER], None
    if order_matters:
        said = sentences.causes_found(found, verdicts, beyond)
        if by_chooser and by_chooser.differ:
            names = "for newcomers", "for older nodes"
            said.append(sentences.parts_differ("Choosers differ", by_chooser, names))
        if in_time and in_time[1].differ:
            changed_at = moment_name(
                choices.time_of(np.array([0, in_time[0], len(choices.links) - 1])), 1
            )
            opening = f"The rule changed, most clearly around {changed_at}"
            said.append(sentences.parts_differ(opening, in_time[1], ("before", "after")))
    rules = pl.DataFrame([*classic, checks.as_rule("all causes together", whole)], orient="row")
    score = pl.col("log_likelihood") - pl.col("parameters")
    rules = rules.with_columns(behind=score.max() - score)
    not_behind = rules.filter(pl.col("behind") <= _DECISIVE).sort("parameters", "behind")
    joint, has_offset = kernel_fit(whole), found["preference"].verdict in ("present", "reversed")
    return AttachmentKernel(
        finding=" ".join([*said, *_caveats(choices, newcomers_only)]),
        method=_method(whole),
        power=joint.power,
        power_interval=joint.power_interval,
        offset=joint.offset if has_offset else math.nan,
        offset_interval=joint.offset_interval if has_offset else (math.nan, math.nan),
        causes=pl.DataFrame(rows, columns, orient="row"),
        order_matters=order_matters,
        predictive_gain=later.gain,
        parts=_parts_table(by_chooser, in_time and in_time[1]),
        changed_at=changed_at,
        choices=len(design.rows),
        without_offset=without_offset,
        linear=linear,
        table=by_degree(whole),
        rules=rules,
        best_rule=not_behind[0, "rule"],
    )


def quick_kernel(graph: GraphLike) -> AttachmentKernel:
    """Fit with little effort, once for each graph, so that `analyze` and `explain` agree."""
    return _quick_kernel(as_graph(graph))


@cached
def _quick_kernel(graph: Graph) -> AttachmentKernel:
    return attachment_kernel(graph, effort=_QUICK_EFFORT)


_NO_ORDER = (
    "The order of the edges cannot be told from a shuffled one, so the history shows nothing that "
    "the final network does not already imply."
)


def _is_beyond(size: Size, shuffled: Size, z: float) -> bool:
    return size.differs(shuffled, math.hypot(size.error, shuffled.error), z)


def _parts_table(by_chooser: checks.Split | None, in_time: checks.Split | None) -> "pl.DataFrame":
    import polars as pl

    named = (by_chooser, ("newcomers", "older nodes")), (in_time, ("earlier", "later"))
    rows = [
        (name, count, cause, *size.reported, cause in split.differ)
        for split, names in named
        if split is not None
        for name, count, found in zip(names, split.counts, split.sizes, strict=True)
        for cause, size in found.items()
    ]
    numbers = dict.fromkeys(("size", "low", "high"), float)
    schema = {"part": str, "choices": int, "cause": str, **numbers, "differs": bool}
    return pl.DataFrame(rows, schema, orient="row")


def _caveats(choices: Choices, newcomers_only: bool) -> list[str]:
    said = []
    if largest := coarse_share(choices):
        said.append(
            f"Times are tied: there are {len(choices.clock):,} moments, one with "
            f"{percent(largest)} of the links, and nodes are compared as they were before each."
        )
    if choices.turned:
        said.append("Edges lead to new nodes, so the second end of each is taken to choose.")
    if choices.unordered:
        remedy = "only newcomers' links are used" if newcomers_only else "a coin says which chose"
        said.append(f"The ends of edges between older nodes are in sorted order, so {remedy}.")
    return said


def _method(whole: Fit) -> str:
    design = whole.parts[0]
    share = len(design.nodes) / design.choices.eligible.sum()
    subset = f", those of a random {percent(share)} of the targets" if share < 1 else ""
    degree = "in-degree" if design.choices.graph.directed else "degree"
    return (
        f"The effects of {degree} and of the other causes were fitted together, with hidden "
        f"fitness integrated out, to {len(design.rows):,} choices among the nodes present at the "
        f"time{subset}; the 95% intervals allow for bursts and for many links of one node, and the "
        "fit was repeated with shuffled times."
    ) + " The intervals also allow for the bias from tied times." * (whole.bias is not None)
