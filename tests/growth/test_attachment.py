import math
from dataclasses import replace

import numpy as np
import pytest
from naive.histories import grow

import netogeny as ng
from netogeny.core.errors import NotApplicableError
from netogeny.growth.attachment import quick_kernel


def grown(n=800, with_attributes=False, **rule):
    edges, times, attributes = grow(np.random.default_rng(1), n, **rule)
    graph = ng.Graph.from_edges(edges, n, rule.get("directed", False), times=times)
    return graph.with_attributes(nodes=attributes) if with_attributes else graph


def assert_recovered(kernel, **truth):
    """Every size is within three standard errors of the truth, and true causes are found."""
    for cause, size, low, high, verdict, *_ in kernel.causes.rows():
        wanted = truth.get(cause.split(" ")[0], 0)
        assert abs(size - wanted) < 0.77 * (high - low) + 0.2 * (cause == "fitness"), cause
        assert verdict == "present" or not wanted, cause


@pytest.mark.parametrize(("power", "offset"), [(1, 0), (0.5, 0), (1, 3), (1, -1.5)])
def test_the_kernel_that_grew_a_network_is_recovered(power, offset):
    graph = ng.BarabasiAlbert(2000, 3, power=power, offset=offset).sample(rng=1)
    kernel = ng.attachment_kernel(graph)
    assert_recovered(kernel, preference=power)
    assert abs(kernel.offset - offset) < 0.8 * np.diff(kernel.offset_interval)[0]
    assert kernel.best_rule == "preferential attachment"
    assert (kernel.linear.power, kernel.without_offset.offset) == (1, 0)
    free = kernel.table.filter(kernel.table["chosen"] > 300)
    assert (free["weight"] / free["fitted"]).to_numpy() == pytest.approx(1, abs=0.2)
    assert not kernel.parts["differs"].any()


def test_without_preference_the_offset_is_undefined():
    kernel = ng.attachment_kernel(ng.UniformAttachment(2000, 3).sample(rng=1))
    assert_recovered(kernel)
    assert math.isnan(kernel.offset)
    assert kernel.best_rule == "uniform attachment"


def test_ageing_does_not_hide_preference():
    kernel = ng.attachment_kernel(grown(power=1, ageing=1))
    assert_recovered(kernel, preference=1, ageing=1)
    assert kernel.rules.row(1, named=True)["power"] < 0.3
    assert kernel.causes.sort("share")[-1, "cause"] == "ageing"
    assert kernel.causes["share"].sum() == pytest.approx(1)


def test_fitness_does_not_pass_for_preference():
    kernel = ng.attachment_kernel(grown(fitness=1))
    assert_recovered(kernel, fitness=1)
    assert kernel.ingredients["fitness"] == "present"
    assert kernel.ingredients["reciprocity"] == "undecided"


def test_closure_and_reciprocity_are_measured_in_a_directed_network():
    graph = grown(power=1, offset=1, closure=1.5, reciprocity=3, old=1, directed=True)
    assert_recovered(ng.attachment_kernel(graph), preference=1, closure=1.5, reciprocity=3)


def test_triangle_closing_is_recognised():
    kernel = ng.attachment_kernel(ng.HolmeKim(1000, 3, 0.6).sample(rng=1))
    assert kernel.ingredients["closure"] == "present"
    assert kernel.rules["behind"][3] < kernel.rules["behind"][1] - 100


def test_attributes_and_a_users_function_are_causes():
    graph = grown(300, with_attributes=True, power=1, nearness=1.5, groups=1)
    kernel = ng.attachment_kernel(graph)
    assert_recovered(kernel, preference=1, nearness=1.5, groups=1)
    assert kernel.ingredients["nearness"] == kernel.ingredients["groups"] == "present"
    group = graph.node_attributes["group"]
    own = {"alike": lambda choosers, targets, times: (group[choosers] == group[targets]) / 1e4}
    same = ng.attachment_kernel(graph, attributes=["x", "y"], causes=own)
    assert same.causes.row(-1)[:2] == (
        "alike",
        pytest.approx(1e4 * kernel.causes["size"][-1], rel=1e-3),
    )
    with pytest.raises(ValueError, match="one finite number for each"):
        ng.attachment_kernel(graph, causes={"bad": lambda choosers, targets, times: 1})
    with pytest.raises(ValueError, match="built-in"):
        ng.attachment_kernel(graph, causes={"ageing": own["alike"]})


def test_newcomers_and_older_nodes_are_told_apart():
    graph = grown(power=1, old_power=0, old=1, burst=2)
    kernel = ng.attachment_kernel(graph)
    differing = kernel.parts.filter("differs", cause="preference")
    assert differing["part"].to_list() == ["newcomers", "older nodes"]
    assert differing["size"].to_list() == pytest.approx([1, 0], abs=0.3)
    assert "for newcomers" in kernel.finding
    assert ng.attachment_kernel(graph, newcomers_only=True).power == pytest.approx(1, abs=0.25)


def test_sorted_ends_do_not_say_which_older_node_chose():
    graph = grown(500, power=1, old=1, burst=2)
    kernel = ng.attachment_kernel(replace(graph, edges=np.sort(graph.edges, axis=1)))
    assert_recovered(kernel, preference=1)
    assert "only newcomers' links" in kernel.finding


def test_a_change_of_rule_is_dated():
    kernel = ng.attachment_kernel(grown(power=0, later_power=1))
    assert abs(int(kernel.changed_at.removeprefix("time ")) - 400) < 100


def test_nothing_is_claimed_of_a_shuffled_history():
    graph = grown(power=1, closure=2)
    shuffled = replace(graph, edges=np.random.default_rng(1).permutation(graph.edges))
    kernel = ng.attachment_kernel(shuffled)
    assert not kernel.order_matters
    assert set(kernel.ingredients.values()) == {"undecided"}
    assert "shuffled" in kernel.finding


def test_a_subset_of_the_targets_gives_the_same_rule_on_any_number_of_threads():
    graph = grown(1500, power=1, ageing=0.5)
    kernel = ng.attachment_kernel(graph, effort=0.03)
    assert kernel.choices < 0.7 * graph.n_edges
    assert "of the targets" in kernel.method
    assert_recovered(kernel, preference=1, ageing=0.5)
    ng.set_threads(1)
    try:
        assert ng.attachment_kernel(graph, effort=0.03).causes.equals(kernel.causes)
    finally:
        ng.set_threads(None)


def test_years_are_named_and_a_single_moment_is_refused():
    graph = grown(power=1)
    years = np.datetime64("2000") + graph.times // 50
    kernel = ng.attachment_kernel(replace(graph, times=years))
    assert "Times are tied: there are 16 moments" in kernel.finding
    assert kernel.power == pytest.approx(1, abs=0.25)
    with pytest.raises(NotApplicableError, match="single moment"):
        ng.attachment_kernel(replace(graph, times=0 * graph.times))


def test_citations_may_list_the_cited_paper_first():
    graph = grown(400, power=1, offset=1, directed=True)
    turned = ng.attachment_kernel(replace(graph, edges=graph.edges[:, ::-1]))
    assert turned.power == pytest.approx(ng.attachment_kernel(graph).power)
    assert "second end" in turned.finding


@pytest.mark.parametrize(
    "edges",
    [
        [(0, 1), (1, 2)],
        [(v, 0) for v in range(1, 200)],
        [(v + 1, v) for v in range(200)],
        [(2 * v, 2 * v + 1) for v in range(100)],
        [(u, v) for u in range(25) for v in range(u)],
    ],
    ids=["tiny", "star", "path", "pairs", "clique"],
)
def test_degenerate_histories_give_an_answer_or_a_reason(edges):
    try:
        kernel = ng.attachment_kernel(edges, ordered=True)
    except NotApplicableError as reason:
        assert "links to nodes" in str(reason) or "differ in degree" in str(reason)
    else:
        assert kernel.power_interval[0] < kernel.power < kernel.power_interval[1]
        assert "nan" not in kernel.finding


def test_messages_go_to_the_young_and_the_recently_active(data):
    graph = ng.read(data / "networks" / "CollegeMsg.txt.gz")
    kernel = quick_kernel(graph)
    assert kernel.ingredients["ageing"] == kernel.ingredients["recency"] == "present"
    assert quick_kernel(graph) is kernel


def test_a_network_without_times_is_refused_unless_its_order_is_time(cli):
    assert "ordered" in cli("attachment", "example:karate").mistake
    assert 0.7 < cli("attachment", "ba:n=1000,m=2", "--json", "--seed", 1).json["power"] < 1.3
    model = ng.BarabasiAlbert(1000, 2).sample(rng=1)
    listed = ng.attachment_kernel(ng.Graph.from_edges(model.edges), ordered=True)
    assert listed.power == pytest.approx(ng.attachment_kernel(model).power, abs=0.1)


def test_a_link_returned_between_two_sides_is_no_new_choice():
    pairs = np.unique(np.random.default_rng(1).integers(15, size=(90, 2)), axis=0) + np.array(
        [0, 15]
    )
    pairs, sides = np.random.default_rng(1).permutation(pairs), np.arange(30) >= 15
    times = np.arange(len(pairs))
    once = ng.Graph.from_edges(pairs, times=times, sides=sides)
    both = np.r_[pairs, pairs[:, ::-1]]
    returned = ng.Graph.from_edges(both, 30, True, times=np.r_[times, times + 0.5], sides=sides)
    assert ng.attachment_kernel(returned).power == pytest.approx(ng.attachment_kernel(once).power)


def test_a_clique_in_order_has_a_finite_fit():
    clique = [(u, v) for u in range(15) for v in range(u)]
    assert np.isfinite(ng.attachment_kernel(clique, ordered=True, rng=1).power)


def test_a_cause_that_shuffled_times_cannot_show_is_not_said_to_survive_them():
    # With shuffled times a newcomer makes a single link, so it never has a friend of a friend.
    edges = ng.HolmeKim(400, 3, 0.8).sample(rng=1).edges
    graph = ng.Graph.from_edges(edges, times=np.arange(len(edges)) // 3)
    kernel = ng.attachment_kernel(graph, newcomers_only=True)
    closure = kernel.causes.filter(cause="closure").row(0, named=True)
    assert closure["verdict"] == "present"
    assert np.isnan(closure["shuffled"])
    assert "closure" not in kernel.finding.partition("Shuffling")[2]


def test_intervals_allow_for_the_bias_of_coarse_times():
    covered = 0
    for rng in np.random.default_rng(1).spawn(8):
        edges, times, _ = grow(rng, 600, power=1, fitness=0.5)
        graph = ng.Graph.from_edges(edges, 600, times=times // 75)
        low, high = (kernel := ng.attachment_kernel(graph)).power_interval
        covered += low < 1 < high
    assert covered >= 7 and "bias from tied times" in kernel.method
