import math

import pytest

from panoplan import UsageError
from panoplan.training.config import TrainConfig
from panoplan.training.objectives.consistency import Consistency
from panoplan.training.recipes import check_recipe, recipe_for
from panoplan.training.study.labels import Trial, trials_of


def recipe_of(name, labelled, unlabelled, **given):
    return recipe_for(TrainConfig(recipe=name, model="start", **given), None, labelled, unlabelled)


@pytest.mark.parametrize(
    ("name", "method", "labelled", "unlabelled", "steps", "batches", "lr"),
    [
        ("panocontext", "supervised", 100, 0, 200 * 12, (8, 8), 3e-4),
        ("panocontext", "mean-teacher", 20, 1009, 50 * 126, (8, 8), 3e-4),
        ("stanford2d3d", "mean-teacher", 916, 949, 300 * 118, (8, 8), 3e-4),
        ("matterportlayout", "supervised", 400, 0, 300 * 100, (4, 4), 1e-4),
        ("matterportlayout", "pi", 50, 1837, 50 * 459, (4, 4), 1e-4),
        ("matterportlayout-extra", "mean-teacher", 1650, 4000, 300 * 333, (4, 12), 1e-4),
        ("matterportlayout-extra", "mean-teacher", 1650, 10454, 100 * 871, (4, 12), 1e-4),
        ("structured3d", "supervised", 18362, 0, 50 * 2295, (8, 8), 3e-4),
        ("structured3d-fine-tune", "mean-teacher", 200, 1837, 50 * 459, (4, 4), 1e-4),
    ],
)
def test_named_recipes_have_the_papers_settings(name, method, labelled, unlabelled, steps, batches, lr):
    recipe = recipe_of(name, labelled, unlabelled, method=method)
    schedule = recipe.schedule
    assert (schedule.steps, (schedule.batch, recipe.unlabelled_batch), schedule.head_lr) == (steps, batches, lr)
    assert recipe.objective.consistency == Consistency(weight=1, ramp_up=0.3)
    assert method == "supervised" or schedule.ema_decay == pytest.approx(0.999, abs=1e-9)
    assert recipe.tested_on == ("horizonnet-cuboid" if name in ("panocontext", "stanford2d3d") else "horizonnet")


def test_ray_casting_has_the_authors_schedule():
    schedule = recipe_of("released-code", 0, 400, multiview=True).schedule
    assert (schedule.steps, schedule.batch, schedule.head_lr, schedule.grad_norm_type) == (2000, 4, 5e-5, math.inf)
    assert [schedule.lr_factor(step) for step in (0, 99, 100, 250)] == pytest.approx([1, 1, 0.9, 0.81])


@pytest.mark.parametrize(("pool", "steps"), [(1009, None), (1009, 1000), (314, None), (314, 3000), (40, None)])
def test_the_teacher_remembers_the_papers_share_of_a_run_that_is_shorter_or_has_a_smaller_pool(pool, steps):
    schedule = recipe_of("paper", 50, pool, steps=steps).schedule
    assert 1 / (1 - schedule.ema_decay) / schedule.steps == pytest.approx(1000 / 12_600)


@pytest.mark.parametrize(
    "given",
    [
        {"recipe": "best"},
        {"steps": 0},
        {"ema_decay": 1.5},
        {"recipe": "default", "network": "lgt-net"},
        {"method": "x"},
        {"minutes": 0},
        {"multiview": True, "recipe": "paper"},
        {"multiview": True, "loss": "360-mlc"},
        {"multiview": True, "kappa": 1.0},
    ],
)
def test_settings_that_make_no_sense_are_refused(given):
    with pytest.raises(UsageError):
        check_recipe(TrainConfig(**given))


def test_a_study_varies_one_setting_at_a_time_and_skips_what_needs_labels():
    trials = list(trials_of([0, 20], ["mean-teacher", "supervised"], {"decay": [0.9], "weight": []}))
    varied = ("decay", 0.9)
    expected = [(0, "mean-teacher"), (0, "mean-teacher", varied), (20, "supervised"), (20, "mean-teacher")]
    assert trials == [Trial(*trial) for trial in (*expected, (20, "mean-teacher", varied))]
    assert trials[1].config(TrainConfig(), 3) == TrainConfig(method="mean-teacher", ema_decay=0.9, seed=3)
