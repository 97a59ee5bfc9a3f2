from dataclasses import asdict, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from prunecv.lab.engine.growing import grow, grow_each
from prunecv.lab.engine.pruning import sequence_of
from prunecv.lab.engine.sample import MAX_DEPTH, MAX_LEVELS, Controls, Sample, equal_costs
from prunecv.lab.engine.tree import predict
from tests.core.trees import naive

seeds = st.integers(0, 2**32 - 1)
FULLY = Controls("ssr", min_split=2, min_leaf=1)


def one_predictor(x, y, levels=0, costs=None):
    return Sample(np.array(x, dtype=float)[:, None], np.array(y, dtype=float), (levels,), costs)


def assert_same_shape(first, second):
    for name in ("left", "feature", "threshold", "left_levels", "records"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name))


@given(seeds)
def test_the_tree_is_the_one_that_trying_every_threshold_gives(seed):
    sample, controls = naive.small_problem(seed)
    tree, expected = grow(sample, controls), naive.grow(sample, controls)
    assert naive.rebuilt(tree, sample) == expected
    assert predict(tree, sample.x) == pytest.approx([naive.predict(expected, x) for x in sample.x])
    assert sorted(tree.risk) == pytest.approx(sorted(node.risk for node in naive.walk(expected)))


@given(seeds)
def test_no_subset_of_categories_beats_the_split_that_is_made(seed):
    sample, controls = naive.small_problem(seed, categories=True)
    # The search in order of mean is only certain to be best if no cut is barred.
    min_leaf = controls.min_leaf if sample.classes > 2 else 1
    controls = Controls(controls.criterion, 2, min_leaf)
    for node in naive.walk(naive.rebuilt(grow(sample, controls), sample)):
        parts = node.children or [node]
        made = sum(naive.impurity(sample, part.rows, controls.criterion) for part in parts)
        assert made == pytest.approx(naive.best_test(sample, node.rows, controls)[1])
        assert len(node.rows) >= min_leaf


@pytest.mark.parametrize(
    ("criterion", "classes"), [("ssr", 0), ("gini", 2), ("gini", 3), ("entropy", 2), ("entropy", 3)]
)
def test_a_large_tree_predicts_as_scikit_learns_does(criterion, classes):
    random = np.random.RandomState(1)
    x = random.randint(4000, size=(20_000, 4)).astype(float)
    y = x[:, 0] * x[:, 1] / 4e6 + np.sin(x[:, 2] / 500) + random.randn(len(x))
    if classes:
        y = np.digitize(y, [0.5, 1.5][: classes - 1]).astype(float)
        peer = DecisionTreeClassifier(criterion=criterion, min_samples_leaf=150, random_state=0)
    else:
        peer = DecisionTreeRegressor(min_samples_leaf=150, random_state=0)
    sample = Sample(x, y, (0,) * 4, equal_costs(classes) if classes else None)
    tree = grow(sample, Controls(criterion, 2, 150))
    assert tree.leaves > 50
    assert predict(tree, x) == pytest.approx(peer.fit(x, y).predict(x))


@given(seeds)
def test_a_tree_grown_among_others_is_the_tree_grown_alone(seed):
    sample, controls = naive.small_problem(seed, categories=True)
    members = np.random.RandomState(seed).rand(4, sample.records) < 0.7
    members[:, 0] = True
    for flags, tree in zip(members, grow_each(sample, controls, members), strict=True):
        np.testing.assert_equal(asdict(tree), asdict(grow(sample.subset(flags), controls)))


@given(seeds, st.sampled_from([(1e-9, 0), (1e9, 0), (1, 1e9), (1, -1e9)]))
def test_scaling_or_shifting_the_target_keeps_the_shape_and_the_sequence(seed, change):
    sample, controls = naive.small_problem(seed, categories=True)
    sample = replace(sample, y=sample.y / 10, costs=None)  # Tenths are not exact in binary.
    controls = replace(controls, criterion="ssr")
    tree = grow(sample, controls)
    moved = grow(replace(sample, y=sample.y * change[0] + change[1]), controls)
    assert_same_shape(tree, moved)
    assert sequence_of(tree).leaves.tolist() == sequence_of(moved).leaves.tolist()


def test_a_huge_branch_does_not_drown_a_tiny_one():
    tiny = [0, 0, 1e-9, 1e-9]
    tree = grow(one_predictor(range(8), [1e15, 1e15, 3e15, 3e15, *tiny]), FULLY)
    assert predict(tree, np.arange(4.0, 8)[:, None]).tolist() == tiny
    assert sequence_of(tree).alphas[-2] == pytest.approx(1e-18, abs=0)


@pytest.mark.parametrize("records", [92_000, 93_000])
def test_the_largest_gini_gain_of_a_large_node_does_not_overflow(records):
    x = np.arange(records)
    tree = grow(one_predictor(x, x >= records / 2, costs=equal_costs(2)), Controls("gini"))
    assert tree.records.tolist() == [records, records / 2, records / 2]
    assert tree.gain[0] == pytest.approx(records / 2)


def test_a_value_on_the_threshold_goes_right():
    tree = grow(one_predictor([1, 3], [10, 20]), FULLY)
    assert predict(tree, np.array([[1.999], [2]])).tolist() == [10, 20]


def test_neighbouring_floats_can_be_split():
    sample = one_predictor([1, np.nextafter(1, 2)], [10, 20])
    assert predict(grow(sample, FULLY), sample.x).tolist() == [10, 20]


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [([0, 2, 2], [10, 20, 20], 20), ([0, 0, 2], [10, 10, 20], 10), ([0, 2], [20, 10], 20)],
)
def test_an_unseen_category_follows_the_larger_child_or_else_the_left(x, y, expected):
    tree = grow(one_predictor(x, y, levels=3), FULLY)
    assert tree.categories(0) == ((0,), (2,))
    assert predict(tree, np.array([[1.0], [MAX_LEVELS]])).tolist() == [expected] * 2


def test_the_most_levels_allowed_are_split_in_one_step():
    codes = np.arange(MAX_LEVELS)
    tree = grow(one_predictor(codes, codes % 2, levels=MAX_LEVELS), FULLY)
    assert tree.categories(0) == (tuple(codes[::2]), tuple(codes[1::2]))


def test_a_tree_that_peels_off_one_record_at_a_time_stops_at_the_depth_limit():
    sample = one_predictor(range(1500), np.arange(1500) % 2)
    assert grow(sample, FULLY).depth.max() == MAX_DEPTH


@pytest.mark.parametrize("sample", [one_predictor([1, 1], [1, 2]), one_predictor([1, 2], [5, 5])])
def test_with_nothing_to_split_the_tree_is_its_root(sample):
    assert sequence_of(grow(sample, FULLY)).leaves.tolist() == [1]


def test_a_missing_response_and_the_wrong_criterion_are_refused():
    with pytest.raises(ValueError, match="missing"):
        one_predictor([1, 2], [1, np.nan])
    with pytest.raises(ValueError, match="SSR is for regression"):
        grow(one_predictor([1, 2], [0, 1], costs=equal_costs(2)), FULLY)
