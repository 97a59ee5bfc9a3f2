"""The lab against rpart itself, on R's own data sets and on random ones."""

import re
import subprocess

import pytest

from prunecv import lab
from prunecv.lab_report.r_script import r_script
from tests.lab.files import cycle, data_of, noise
from tests.rpart.agreement import close, compare
from tests.rpart.cases import FROM_R, found_by_rpart, random_case, run_rpart
from tests.rpart.shortcut import pruning_as_rpart

pytestmark = pytest.mark.services

# Where rpart's approximate pruning departs from the weakest link, in the tree or in a fold.
PRUNED_OTHERWISE = {"lung", "pbc", "mgus2"}
each_of_rs = pytest.mark.parametrize("case", FROM_R, ids=lambda case: case.name)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rpart")
    run_rpart(folder, FROM_R)
    return folder


@each_of_rs
def test_records_sequence_cv_loss_importance_and_predictions_are_rparts(folder, case):
    found = compare(folder, case)
    assert (found.same_records, found.same_importance, found.same_predictions) == (True,) * 3
    assert found.is_whole == (case.name not in PRUNED_OTHERWISE)
    with pruning_as_rpart():
        assert compare(folder, case).is_whole


@each_of_rs
def test_the_roots_competitors_and_surrogates_are_rparts(folder, case):
    data = lab.read_data((folder / f"{case.name}.csv").read_bytes())
    experiment = lab.run(data, case.settings)
    tree, root = experiment.tree, found_by_rpart(folder, case, "nodes")[0]
    rivals, stand_ins = (it.taken(it.node == 0) for it in (tree.competitors, tree.surrogates))
    count = 1 + int(root["ncompete"]) + int(root["nsurrogate"])
    theirs = found_by_rpart(folder, case, "splits")[:count]
    features = [tree.feature[0], *rivals.feature, *stand_ins.feature]
    assert [experiment.predictors[at].name for at in features] == [it["name"] for it in theirs]
    unit = tree.risk[0] if case.criterion == "ssr" else 1
    scores = [tree.gain[0] / unit, *rivals.score / unit, *stand_ins.score]
    assert close(scores, [it["improve"] for it in theirs])


def test_random_cases_differ_from_rpart_only_by_its_approximate_pruning(tmp_path):
    cases = [random_case(tmp_path, seed) for seed in range(48)]
    run_rpart(tmp_path, cases)
    with pruning_as_rpart():
        assert [case.name for case in cases if not compare(tmp_path, case).is_whole] == []


def run_script(folder, data, settings):
    experiment = lab.run(data, settings)
    script = r_script(experiment, data) + 'cat("Leaves:", sum(final$frame$var == "<leaf>"), "\\n")'
    (folder / "run.R").write_text(script, encoding="ascii")
    done = subprocess.run(["Rscript", "run.R"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert f"Leaves: {experiment.refit.leaves} " in done.stdout
    assert f"agree in {len(experiment.sequence)} of {len(experiment.sequence)} rows" in done.stdout
    if experiment.test:
        theirs = float(re.search(r"Test error: (\S+)", done.stdout)[1])
        assert theirs == pytest.approx(experiment.test.error, rel=1e-6)


@pytest.mark.parametrize("name", ["airquality", "stagec", "Insurance-ordered", "housing"])
def test_the_r_script_reproduces_a_run_with_its_folds_and_test_set(folder, tmp_path, name):
    (case,) = [each for each in FROM_R if each.name == name]
    data = lab.read_data((folder / f"{name}.csv").read_bytes())
    run_script(tmp_path, data, case.settings.changed(fold_column=None, test_share=0.2, folds=5))


def test_the_r_script_reproduces_the_bundled_portfolio(tmp_path):
    portfolio = lab.bundled("portfolio")
    run_script(tmp_path, portfolio.data, portfolio.settings.changed(max_depth=3))


@pytest.mark.parametrize("stop", [{"max_depth": 0}, {"min_split": 100}])
def test_the_r_script_reproduces_a_tree_with_no_split(tmp_path, stop):
    run_script(tmp_path, data_of(x=noise(1), y=noise(2)), lab.Settings(target="y", **stop))


def test_car90_as_r_writes_it_with_row_names_blank_levels_and_gaps_gives_rparts_losses(tmp_path):
    script = """
    library(rpart)
    cars <- car90[setdiff(names(car90), c("Rim", "Tires", "Model2"))]
    cars$Reliability <- factor(cars$Reliability, ordered = FALSE)
    fold <- rep_len(1:10, nrow(cars))
    write.csv2(cbind(cars, fold), "cars.csv")
    fold <- fold[!is.na(cars$Price)]
    cars <- cars[!is.na(cars$Price), ]
    fit <- rpart(Price ~ ., cars, cp = 0, minsplit = 10, minbucket = 5, xval = fold)
    cat(sprintf("%.15g", fit$cptable[, "xerror"] * fit$frame$dev[1]))
    """
    (tmp_path / "cars.R").write_text(script)
    theirs = subprocess.check_output(["Rscript", "cars.R"], cwd=tmp_path, text=True).split()
    data = lab.read_data((tmp_path / "cars.csv").read_bytes())
    rows = lab.as_json(lab.run(data, lab.Settings(target="Price", fold_column="fold")))["rows"]
    assert close([row["cv_loss"] for row in rows], theirs)


def test_names_stay_text_in_the_r_script(tmp_path):
    kinds = cycle(["Zürich 😀", "a\\", "'); stop(); ('"])
    columns = {'x"); stop(); ("': noise(1), "fold": noise(2), "weight`": kinds}
    data = data_of(**columns, y=noise(1) + noise(3) + cycle([0, 1, 2]))
    run_script(tmp_path, data, lab.Settings(target="y", predictors=list(columns), max_depth=2))
