import numpy as np
import pytest

from linkbot.api import motion
from linkbot.motion.gestures import demonstrate

EPISODES = demonstrate(("lift left quickly", "wave right quickly"), repeats=1)
BRIEF = motion.TrainingSettings(updates=20, persist=False)


def test_a_cluster_gives_the_same_trials_as_local_cores():
    distributed = pytest.importorskip("distributed")
    job = {"seeds": [3, 4], "grid": {"fast_units": [16, 24]}, "settings": BRIEF}
    local = list(motion.sweep(EPISODES, jobs=2, **job))
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        remote = list(motion.sweep(EPISODES, cluster=cluster.scheduler_address, **job))
        assert cluster.scheduler.n_tasks >= 4
    assert [(one.model.network.wiring.fast, one.seed) for one in local] == [
        (16, 3),
        (16, 4),
        (24, 3),
        (24, 4),
    ]
    for here, there in zip(local, remote, strict=True):
        np.testing.assert_array_equal(here.model.network.weights, there.model.network.weights)


@pytest.mark.parametrize("grid", [{"fast_unit": [16]}, {"fast_units": [16, "many"]}, {"fast_units": []}])
def test_a_bad_grid_fails_before_any_training(grid):
    with pytest.raises(motion.LinkbotError, match="settings"):
        next(motion.sweep(EPISODES, [0], grid))
