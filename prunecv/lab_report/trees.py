"""A fitted tree as a drawing, an outline, a table and a skeleton."""

import heapq
import math
from collections.abc import Iterator, Sequence

from prunecv.blocks import Block, Outline, Row, Sheet
from prunecv.blocks.figures import Box, Diagram, Skeleton
from prunecv.blocks.notation import counted, leaves_label
from prunecv.lab.dates import cut_text
from prunecv.lab.engine.pruning import prune_to_leaves
from prunecv.lab.engine.rounding import RELATIVE
from prunecv.lab.engine.tree import Tree
from prunecv.lab.experiment import Experiment
from prunecv.lab.preparation import Variable
from prunecv.lab_report.wording import amount, clipped, in_full, predicted

MOST_DRAWN = 16
MOST_OUTLINED = 200
MOST_IN_SKELETON = 400


def strongest(tree: Tree, leaves: int) -> set[int]:
    """The splits of the top of the tree, as far as this many leaves, the longest-lived first."""
    splits: set[int] = set()
    waiting = [(0.0, 0)]
    while waiting and len(splits) + 1 < leaves:
        _, node = heapq.heappop(waiting)
        if not tree.is_leaf[node]:
            splits.add(node)
            for child in (int(tree.left[node]), int(tree.right[node])):
                heapq.heappush(waiting, (-float(tree.alpha[child]), child))
    return splits


def walk(tree: Tree, splits: set[int]) -> Iterator[int]:
    """The nodes: each parent before its branch, and left before right."""
    waiting = [0]
    while waiting:
        yield (node := waiting.pop())
        if node in splits:
            waiting += [int(tree.right[node]), int(tree.left[node])]


def _leaf_counts(tree: Tree) -> list[int]:
    counts, parents = tree.is_leaf.astype(int).tolist(), tree.parent.tolist()
    for node in range(tree.nodes - 1, 0, -1):
        counts[parents[node]] += counts[node]
    return list(counts)


def test_text(
    predictor: Variable, threshold: float, sides: tuple[Sequence[int], ...], left: bool
) -> str:
    """What a predictor must be to go one way. `sides` has a category's codes for each."""
    if predictor.is_ordered:
        first_above = math.ceil(threshold)
        sides = (range(first_above), range(first_above, len(predictor.levels)))
    if predictor.levels:
        names = [predictor.levels[code] for code in sides[not left]]
        if predictor.is_ordered and len(names) > 2:
            return f"≤ {names[-1]}" if left else f"≥ {names[0]}"
        return f"is {' or '.join(names)}"
    cut = in_full(threshold)
    if predictor.dates:
        cut = cut_text(float(threshold), has_times=predictor.dates == "times")
    return f"{'<' if left else '≥'} {cut}"


def split_test(experiment: Experiment, tree: Tree, node: int, left: bool = True) -> tuple[str, str]:
    """The predictor of a split, and what it must be to go one way."""
    predictor = experiment.predictors[tree.feature[node]]
    return predictor.name, test_text(predictor, tree.threshold[node], tree.categories(node), left)


def condition(experiment: Experiment, tree: Tree, node: int) -> str:
    """The test that leads from a node's parent to it."""
    parent = int(tree.parent[node])
    if parent < 0:
        return "All"
    return " ".join(split_test(experiment, tree, parent, left=tree.left[parent] == node))


def _size(experiment: Experiment, tree: Tree, node: int) -> str:
    if experiment.target.levels:
        own = tree.counts[node, int(tree.prediction[node])]
        return f"{amount(own)} of {amount(tree.weight[node])}"
    if experiment.settings.criterion == "poisson":
        return f"{amount(tree.counts[node, 0])} in {amount(tree.weight[node])}"
    return f"n = {tree.records[node]:,}"


def drawing(experiment: Experiment, tree: Tree, title: str) -> Diagram:
    splits, below = strongest(tree, MOST_DRAWN), _leaf_counts(tree)
    nodes = list(walk(tree, splits))
    boxes = []
    for node in nodes:
        parent = nodes.index(tree.parent[node]) if node else None
        edge = ("yes" if tree.left[0] == node else "no") if parent == 0 else ""
        if node in splits:
            lines = tuple(clipped(line, 18) for line in split_test(experiment, tree, node))
            boxes.append(Box(lines, parent, "split", edge))
        elif tree.is_leaf[node]:
            value = clipped(predicted(experiment, tree.prediction[node]), 14)
            boxes.append(Box((value, _size(experiment, tree, node)), parent, "leaf", edge))
        else:
            lines = (leaves_label(below[node]), f"n = {tree.records[node]:,}")
            boxes.append(Box(lines, parent, "folded", edge))
    folded = ", with its weaker branches folded" if tree.leaves > MOST_DRAWN else ""
    return Diagram(
        f"{title}: {leaves_label(tree.leaves)}{folded}. A record goes left where the test holds.",
        "The list that follows has each node’s test, records and prediction.",
        tuple(boxes),
    )


def outline(experiment: Experiment, tree: Tree) -> Outline:
    splits, below = strongest(tree, MOST_OUTLINED), _leaf_counts(tree)
    lines = []
    for node in walk(tree, splits):
        text = f"{condition(experiment, tree, node)}: {counted(int(tree.records[node]), 'record')}"
        if tree.is_leaf[node]:
            text += f" → {predicted(experiment, tree.prediction[node])}"
        elif node not in splits:
            text += f", in {leaves_label(below[node])}"
        lines.append((int(tree.depth[node]), text))
    which = "every node" if tree.leaves <= MOST_OUTLINED else f"its {MOST_OUTLINED} main branches"
    return Outline(f"This tree as a list, with {which}", tuple(lines))


def shown(experiment: Experiment, tree: Tree, title: str) -> list[Block]:
    return [drawing(experiment, tree, title), outline(experiment, tree)]


def node_sheet(experiment: Experiment, tree: Tree) -> Sheet:
    levels = experiment.target.levels
    rows = [
        Row(
            (
                str(node + 1),
                str(tree.parent[node] + 1) if node else "",
                condition(experiment, tree, node),
                "yes" if tree.left[node] < 0 else "no",
                str(tree.records[node]),
                levels[int(tree.prediction[node])] if levels else in_full(tree.prediction[node]),
                in_full(tree.risk[node]),
            )
        )
        for node in range(tree.nodes)
    ]
    header = ("node", "parent", "condition", "leaf", "records", "prediction", "risk")
    return Sheet("Nodes", header, tuple(rows))


def skeleton(experiment: Experiment, row: int) -> Skeleton:
    sequence = experiment.sequence
    whole = experiment.tree.leaves <= MOST_IN_SKELETON
    tree = experiment.tree if whole else prune_to_leaves(experiment.tree, MOST_IN_SKELETON)
    kept = tree.alpha[tree.parent] > sequence.alphas[row] * (1 + RELATIVE)
    which = "The big tree’s shape" if whole else f"The shape of its {tree.leaves} main branches"
    return Skeleton(
        which,
        f"Pruning keeps {sequence.leaves[row]} of the {experiment.tree.leaves} leaves.",
        tuple(tree.parent.tolist()),
        tuple(kept.tolist()),
    )
