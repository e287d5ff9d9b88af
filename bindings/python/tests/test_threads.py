import multiprocessing
import os
import signal
import threading

import numpy as np
import pytest
from conftest import EAST, WEST

import waymesh


def endless_bake(_):
    level = waymesh.Level.from_heights(np.random.default_rng(1).random((200, 200)), spacing=40)
    return level.bake


def endless_batch(navmesh):
    starts, goals = navmesh.random_points(100_000, 1), navmesh.random_points(2_000, 1)
    return lambda: navmesh.paths_to_nearest(starts, goals)


def endless_steps(navmesh):
    return lambda: waymesh.Crowd(navmesh).step(0.1, 2**40)


@pytest.mark.parametrize("prepare", [endless_bake, endless_batch, endless_steps])
def test_a_long_call_lets_a_thread_run_and_stops_on_ctrl_c(walled, prepare):
    work, results = prepare(walled), []
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        results.append(work())
    assert results == []
    assert walled.paths(WEST, EAST).is_complete.all()


def lengths(navmesh):
    return navmesh.paths([WEST] * 50, EAST).lengths.tolist()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_has_threads_of_its_own(floor):
    assert lengths(floor) == [30] * 50
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(lengths, [floor]).get(60) == [30] * 50
