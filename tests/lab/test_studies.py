import numpy as np
import pytest

from prunecv.lab import InputError, Settings, bundled, run
from prunecv.lab.noise import leakage
from prunecv.lab.studies import groups, optimism, reshuffle
from tests.lab.files import cycle, data_of, noise

HITTERS, INSURANCE = bundled("hitters"), bundled("insurance")


def test_reshuffling_starts_from_the_storys_own_folds_and_then_varies():
    shares = []
    result = reshuffle(HITTERS.data, HITTERS.settings, 10, shares.append)
    assert result.curves[0].tolist() == run(HITTERS.data, HITTERS.settings).curve.errors.tolist()
    assert result.min_leaves.tolist() == result.leaves[result.curves.argmin(axis=1)].tolist()
    assert len(set(result.min_leaves)) > 1
    assert (result.one_se_leaves <= result.min_leaves).all()
    assert (shares, shares[-1]) == (sorted(shares), 1)


def test_given_folds_are_reshuffled_as_that_many_random_ones():
    result = reshuffle(HITTERS.data, Settings(target="Hits", fold_column="fold"), 2)
    assert (result.settings.fold_kind, result.settings.folds) == ("plain", 6)
    assert result.curves[0].tolist() != result.curves[1].tolist()


def test_on_noise_only_choosing_before_the_folds_beats_a_coin():
    result = leakage(seed=3)
    assert result.leaky_errors.mean() < 0.38
    assert result.honest_errors.mean() == pytest.approx(0.5, abs=0.05)
    assert result.fresh_errors.mean() == pytest.approx(0.5, abs=0.01)


def test_keeping_every_predictor_leaks_nothing():
    result = leakage(records=400, predictors=1, kept=1, repetitions=3)
    assert result.leaky_errors.tolist() == result.honest_errors.tolist()


def test_plain_folds_flatter_a_tree_that_recognises_customers():
    result = groups(INSURANCE.data, INSURANCE.settings, 8)
    assert result.shared.min() > 0.9
    assert result.plain.cv_errors.mean() < result.plain.test_errors.mean() - 0.05
    honest = result.grouped
    assert honest.cv_errors.mean() == pytest.approx(honest.test_errors.mean(), abs=0.05)


def test_on_noise_the_minimum_cv_error_is_below_a_half_and_nested_cv_is_not():
    columns = {f"x{seed}": noise(seed, 400) for seed in range(3)}
    data = data_of(**columns, y=cycle("ab", 400))
    result = optimism(data, Settings(target="y", folds=4, test_share=0.8), 30)
    assert result.minimum.cv_errors.mean() < 0.47
    for errors in (result.nested_errors, result.minimum.test_errors):
        assert np.mean(errors) == pytest.approx(0.5, abs=0.025)


def test_an_experiment_that_cannot_run_says_why():
    with pytest.raises(InputError, match="needs grouped folds"):
        groups(HITTERS.data, HITTERS.settings)
    with pytest.raises(InputError, match="predictors kept must be from 1 to 3"):
        leakage(predictors=3, kept=4)
