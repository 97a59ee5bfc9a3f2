"""The story of one experiment, chapter by chapter."""

from dataclasses import dataclass

import numpy as np

from prunecv.blocks import Block, Row, Sheet, Strong, Text
from prunecv.blocks.figures import Figure, Segment, Strips
from prunecv.blocks.notation import counted, leaves_label, listed
from prunecv.lab.engine.rounding import RELATIVE
from prunecv.lab.experiment import Experiment
from prunecv.lab_report import curves, explanation, quality, trees
from prunecv.lab_report.findings import Files
from prunecv.lab_report.partition import partition
from prunecv.lab_report.wording import error_name, figure, risk_name

_FOLD_KINDS = {
    "plain": "at random",
    "stratified": "at random, with a similar mix of {target} in each",
    "grouped": "at random by {column}, which keeps each group together",
    "given": "as the column {column} says",
}
_MATCHINGS = {
    "alpha": "It is then pruned at the same α as the big tree, taken from the middle of that "
    "tree’s range and scaled to the fold tree’s fewer records, as rpart does.",
    "unscaled-alpha": "It is then pruned at the very same α as the big tree, taken from the "
    "middle of that tree’s range.",
    "leaves": "It is then pruned to its largest subtree with no more leaves than each size.",
}
_CRITERIA = {"ssr": "SSR", "gini": "Gini index", "entropy": "entropy", "poisson": "deviance"}
_CLASS_LEAF = "its class, and how many records have it"
_LEAVES = {
    "ssr": "the mean",
    "poisson": "its rate, shrunk a little towards the overall one, and its events and exposure",
}


@dataclass(frozen=True)
class Story:
    experiment: Experiment

    @property
    def error(self) -> str:
        return error_name(self.experiment.settings)

    @property
    def answer(self) -> str:
        return f"Selected: {leaves_label(self.experiment.refit.leaves)}"

    @property
    def reason(self) -> str:
        experiment = self.experiment
        rule = "lowest CV error" if experiment.settings.rule == "best" else "one-SE rule"
        tested = (
            f", and its test {self.error} is {figure(experiment.test.error)}"
            if experiment.test
            else ""
        )
        origin = f"Pruned from {leaves_label(experiment.tree.leaves)} by the {rule}."
        if experiment.refit.leaves == experiment.tree.leaves:
            origin = f"The {rule} keeps the whole tree."
        return (
            f"{origin} Its CV "
            f"{self.error} is {figure(experiment.curve.errors[experiment.chosen])}{tested}. "
            f"{quality.against_baseline(experiment)}"
        )

    @property
    def stops(self) -> list[int]:
        """The rows that the slider passes, as α rises."""
        return curves.some_rows(self.experiment)[::-1]

    def split(self) -> list[Block]:
        training, test = len(self.experiment.training_lines), len(self.experiment.test_lines)
        if not test:
            return [
                Text(
                    f"No test set is kept, so all {training:,} records are for training. Give a "
                    "test share in the settings to assess the final tree independently."
                )
            ]
        whole = training + test
        segments = (
            Segment(training / whole, "training", f"{training:,}", "tinted"),
            Segment(test / whole, "test", f"{test:,}", "strong"),
        )
        text = (
            f"{test:,} of the {whole:,} records are set aside first. They take no part in growing, "
            "pruning or choosing, and are scored once, at the end."
        )
        return [Text(text), Strips("The split", text, ((f"{whole:,} records", segments),))]

    def big_tree(self) -> list[Block]:
        experiment, settings = self.experiment, self.experiment.settings
        names = listed([predictor.name for predictor in experiment.predictors], 12)
        leaf = _LEAVES.get(settings.criterion or "ssr", _CLASS_LEAF)
        target = experiment.target.name
        target += f" per unit of {settings.exposure}" if settings.exposure else ""
        weighted = f" Each record is weighted by {settings.weights}." if settings.weights else ""
        text = Text(
            f"The tree predicts {target} from {names}.{weighted} Each node takes the split "
            f"that lowers the {_CRITERIA[settings.criterion or 'ssr']} most, as long as it has "
            f"{counted(settings.min_split, 'record')} and each child gets {settings.min_leaf}. "
            f"A leaf shows {leaf}. The training {self.error} is "
            f"{figure(experiment.training_errors[-1])}, which flatters the tree."
        )
        return [text, *trees.shown(experiment, experiment.tree, "The big tree")]

    def pruned_caption(self, row: int) -> str:
        experiment, alphas = self.experiment, self.experiment.sequence.alphas
        span = f"from {figure(alphas[row])}" + (f" to {figure(alphas[row - 1])}" if row else " up")
        return (
            f"α {span}: {leaves_label(int(experiment.sequence.leaves[row]))}. Training "
            f"{self.error} {figure(experiment.training_errors[row])}, "
            f"CV {figure(experiment.curve.errors[row])}."
        )

    def pruned(self, row: int) -> list[Block]:
        experiment, tree = self.experiment, self.experiment.subtree(row)
        leaves = leaves_label(tree.leaves)
        return [
            partition(experiment, tree) or trees.skeleton(experiment, row),
            curves.curves(experiment, row, leaves, choosing=False),
            *trees.shown(experiment, tree, "The pruned tree"),
        ]

    def pruning_text(self) -> Text:
        sequence, risk = self.experiment.sequence, risk_name(self.experiment.settings)
        idle = f" Splits that save no {risk} go even at α = 0, which leaves {sequence.leaves[-1]}."
        return Text(
            f"Each α picks the subtree with the lowest score, {risk} + α × leaves. As α rises the "
            f"weakest links go first, giving a sequence of {counted(len(sequence), 'tree')}.",
            idle if sequence.leaves[-1] < self.experiment.tree.leaves else "",
        )

    def folds_text(self) -> Text:
        settings = self.experiment.settings
        how = _FOLD_KINDS[settings.fold_kind or "plain"]
        return Text(
            f"The training records are divided into {settings.folds} folds "
            f"{how.format(target=settings.target, column=settings.fold_column)}. Without each fold "
            f"in turn, a new tree is grown. {_MATCHINGS[settings.matching]} The fold scores it."
        )

    def fold(self, at: int) -> list[Block]:
        experiment = self.experiment
        fold, folds = experiment.folds[at], experiment.folds
        records = experiment.validation.records
        segments = tuple(
            Segment(
                each.held_out / records,
                "out" if each is fold else "fit",
                "",
                "strong" if each is fold else "tinted",
            )
            for each in folds
        )
        name = experiment.fold_names[at]
        text = f"{records - fold.held_out:,} records fit the tree, {fold.held_out:,} score it"
        return [
            curves.fold_sheet(experiment, at),
            Strips(
                f"Fold {name} held out",
                text,
                ((text, segments),),
            ),
            *trees.shown(
                experiment, fold.subtree(experiment.chosen), f"The tree without fold {name}"
            ),
        ]

    def selection(self) -> list[Block]:
        experiment, settings, curve = (
            self.experiment,
            self.experiment.settings,
            self.experiment.curve,
        )
        best, simple = (
            leaves_label(int(experiment.sequence.leaves[row])) for row in (curve.best, curve.one_se)
        )
        average = (
            "pooled over the records" if settings.average == "pooled" else "averaged over the folds"
        )
        spread = (
            "the records’ losses, as in rpart" if settings.se == "record" else "the folds’ results"
        )
        tied = np.isclose(curve.errors, curve.errors[curve.best], rtol=RELATIVE, atol=0).sum() > 1
        text = Text(
            f"The CV {self.error}, {average}, is lowest at {best}: "
            f"{figure(curve.errors[curve.best])}. ",
            "A larger tree ties with it, and a tie goes to the smaller. " if tied else "",
            f"Its SE, from the spread of {spread}, "
            f"is {figure(curve.standard_errors[curve.best])}. "
            f"The smallest tree within one SE has {simple}. The rule in force takes ",
            Strong(best if settings.rule == "best" else simple),
            ".",
        )
        return [text, self._choice_curve(), curves.sequence_sheet(experiment)]

    def _choice_curve(self) -> Figure:
        return curves.curves(self.experiment, self.experiment.chosen, "selected", choosing=True)

    def refit(self) -> list[Block]:
        experiment = self.experiment
        text = Text(
            f"The fold trees are discarded. The final tree is the big tree, which was grown on all "
            f"{experiment.validation.records:,} training records, pruned to the selected size."
        )
        return [text, *trees.shown(experiment, experiment.refit, "The final tree")]

    def quality(self) -> list[Block]:
        return list(quality.blocks(self.experiment))

    def explanation(self) -> list[Block]:
        return explanation.blocks(self.experiment)

    def files(self) -> Files:
        experiment, final = self.experiment, self.experiment.refit
        every_row = range(len(experiment.sequence))
        files: Files = {
            "sequence.csv": ("The sequence", lambda: curves.whole_sequence(experiment)),
            "fold-losses.csv": ("Fold losses", lambda: curves.fold_losses(experiment, every_row)),
            "records.csv": ("Each record’s fold", self._assignments),
            "held-out.csv": ("Held-out predictions", lambda: quality.held_out_sheet(experiment)),
            "importance.csv": ("Importance", lambda: explanation.importance(experiment)),
            "big-tree.csv": ("The big tree", lambda: trees.node_sheet(experiment, experiment.tree)),
            "final-tree.csv": ("The final tree", lambda: trees.node_sheet(experiment, final)),
            "big-tree.svg": (
                "The big tree",
                lambda: trees.drawing(experiment, experiment.tree, "The big tree"),
            ),
            "curves.svg": (
                "Training and CV",
                lambda: curves.curves(experiment, experiment.chosen, "selected", choosing=False),
            ),
            "selection.svg": ("The selection", self._choice_curve),
            "final-tree.svg": (
                "The final tree",
                lambda: trees.drawing(experiment, final, "The final tree"),
            ),
        }
        if len(experiment.predictors) == 2:
            files["partition.svg"] = ("The partition", lambda: partition(experiment, final))
        if final.leaves > 1:
            files["splits.csv"] = (
                "Competitors and surrogates",
                lambda: explanation.split_sheet(experiment, final),
            )
        if experiment.tree.leaves > final.leaves:
            files["big-tree-splits.csv"] = (
                "The big tree’s competitors and surrogates",
                lambda: explanation.split_sheet(experiment, experiment.tree),
            )
        if roc := quality.roc(experiment):
            files["roc.svg"] = ("ROC curve", lambda: roc)
        if gains := quality.gains(experiment):
            files["lift.svg"] = ("Cumulative lift", lambda: gains)
        return files

    def _assignments(self) -> Sheet:
        experiment = self.experiment
        names = [experiment.fold_names[fold] for fold in experiment.fold_of.tolist()]
        roles = dict(zip(experiment.training_lines.tolist(), names, strict=True))
        roles |= dict.fromkeys(experiment.test_lines.tolist(), "test")
        rows = tuple(Row((str(line), role)) for line, role in sorted(roles.items()))
        return Sheet("Folds", ("row of the file", "fold"), rows)
