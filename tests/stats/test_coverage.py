"""Small seeded runs of benchmarks/coverage.py: the intervals keep their promise on the real schedule."""

import pytest

from benchmarks.simulation import Arena, honesty


@pytest.mark.parametrize("task_effect", [0, 100, 400])
@pytest.mark.parametrize(("matches", "models", "excess"), [(12, 3, 1.7), (100, 7, 1.25), (1000, 7, 1.25)])
def test_intervals_cover_the_truth_without_being_needlessly_wide(matches, models, excess, task_effect):
    found = honesty(Arena(matches, task_effect, models=models), trials=250)
    assert found.coverage >= 0.93
    assert found.rank_coverage >= 0.95
    assert found.excess < excess
    assert found.too_few == 0


@pytest.mark.parametrize("task_effect", [0, 300])
@pytest.mark.parametrize(("matches", "models"), [(12, 2), (100, 2), (100, 7), (1000, 3), (1000, 7)])
def test_equal_models_seldom_get_a_leader(matches, models, task_effect):
    found = honesty(Arena(matches, task_effect, spread=0, models=models), trials=250)
    assert found.leader <= 0.05
    assert found.rank_coverage >= 0.95


def test_a_real_leader_is_found():
    assert honesty(Arena(1000, task_effect=50, spread=400, models=3), trials=50).leader > 0.95


def test_a_first_run_is_too_few_to_tell():
    found = honesty(Arena(12), trials=20)
    assert (found.too_few, found.leader) == (1, 0)
