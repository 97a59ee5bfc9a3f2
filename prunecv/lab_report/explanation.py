"""What a fitted tree relies on: variable importance, competing splits and surrogates."""

from collections.abc import Iterator

from prunecv.blocks import Block, Outline, Row, Sheet, Text
from prunecv.blocks.notation import counted
from prunecv.lab.engine.rules import Rules, codes_by_side
from prunecv.lab.engine.tree import Tree
from prunecv.lab.experiment import Experiment
from prunecv.lab_report import trees
from prunecv.lab_report.wording import figure, in_full

MOST_LISTED = 15
MOST_EXPLAINED = 60


def blocks(experiment: Experiment) -> list[Block]:
    if len(experiment.sequence) == 1:
        return [Text("No split lowers the risk, so no predictor has any importance.")]
    text = Text(
        "A predictor’s importance is its share of the impurity that the splits remove. It also "
        "earns part of a split’s gain by being a surrogate: a test that imitates the split, and "
        "stands in for it when a record lacks the split’s predictor. The big tree credits noise "
        "too, above all in predictors with many values."
    )
    details = [outline(experiment)] if experiment.refit.leaves > 1 else []
    return [text, importance(experiment, MOST_LISTED), *details]


def importance(experiment: Experiment, most: int | None = None) -> Sheet:
    """The table of importances. Without a `most`, it has them all and in full, for a file."""
    final, big = experiment.importance(experiment.chosen), experiment.importance()
    names = sorted(big, key=lambda name: -final[name])[:most]
    written = "{:.1%}".format if most else in_full
    rows = tuple(Row((name, written(final[name]), written(big[name]))) for name in names)
    which = f": the first {most} of {len(big)}" if len(names) < len(big) else ""
    return Sheet(f"Variable importance{which}", ("Predictor", "Final tree", "Big tree"), rows)


def _tests(experiment: Experiment, rules: Rules, node: int) -> Iterator[tuple[str, float, float]]:
    """Each of a node's rules as the test that sends a record left, with its two scores."""
    for at in rules.at(node):
        sides = codes_by_side(rules.left_levels[at], rules.seen_levels[at])
        predictor = experiment.predictors[rules.feature[at]]
        test = trees.test_text(predictor, rules.threshold[at], sides, not rules.is_reversed[at])
        yield f"{predictor.name} {test}", rules.score[at], rules.adjusted[at]


def _split(experiment: Experiment, tree: Tree, node: int) -> str:
    return " ".join(trees.split_test(experiment, tree, node))


def outline(experiment: Experiment) -> Outline:
    tree, lines = experiment.refit, []
    splits = trees.strongest(tree, MOST_EXPLAINED + 1)
    for node in filter(splits.__contains__, trees.walk(tree, splits)):
        records, gain = counted(int(tree.records[node]), "record"), figure(tree.gain[node])
        where = f"{trees.condition(experiment, tree, node)}, {records}"
        lines.append((0, f"{where}: {_split(experiment, tree, node)} gains {gain}"))
        lines += [
            (1, f"Competitor: {test} would gain {figure(gain)}")
            for test, gain, _ in _tests(experiment, tree.competitors, node)
        ]
        lines += [
            (1, f"Surrogate: {test} agrees in {agreement:.1%}, adjusted {adjusted:.1%}")
            for test, agreement, adjusted in _tests(experiment, tree.surrogates, node)
        ] or [(1, "No surrogate beats going with the majority")]
    which = "each split" if len(splits) + 1 == tree.leaves else f"the {len(splits)} main splits"
    return Outline(f"Competitors and surrogates of {which} of the final tree", tuple(lines))


def split_sheet(experiment: Experiment, tree: Tree) -> Sheet:
    """Every split of the big tree or a subtree, with its competitors and surrogates."""
    rows = []
    for node in (~tree.is_leaf).nonzero()[0].tolist():
        cells = [("split", _split(experiment, tree, node), in_full(tree.gain[node]), "", "")]
        cells += [
            ("competitor", test, in_full(gain), "", "")
            for test, gain, _ in _tests(experiment, tree.competitors, node)
        ]
        cells += [
            ("surrogate", test, "", in_full(agreement), in_full(adjusted))
            for test, agreement, adjusted in _tests(experiment, tree.surrogates, node)
        ]
        rows += [Row((str(node + 1), *each)) for each in cells]
    header = ("node", "role", "goes left if", "gain", "agreement", "adjusted agreement")
    return Sheet("Splits", header, tuple(rows))
