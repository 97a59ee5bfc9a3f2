import os
from functools import partial

import pytest

from prunecv.jobs.queue import Bounds, Queue
from prunecv.reading.errors import InputError
from tests.browser.harness import until
from tests.jobs import chores

ANN, BEN, CAT = (f"visitor-{digit * 16}" for digit in "abc")
ONE, TWO, THREE = (f"run-{digit * 16}" for digit in "123")


@pytest.fixture
def make_queue(tmp_path):
    root = tmp_path / "jobs"
    yield lambda **bounds: Queue(root, Bounds(**bounds))
    Queue(root, Bounds(lifetime=0)).sweep()


@pytest.fixture
def dawdle(tmp_path):
    return partial(chores.dawdle, tmp_path / "pid")


def settled(job):
    until(lambda: not job.status().busy)
    return job.status()


def has_ended(dawdle):
    try:
        os.kill(int(dawdle.args[0].read_text()), 0)
    except ProcessLookupError:
        return True
    return False


def test_a_job_runs_once_in_another_process_for_its_owner_alone(make_queue):
    queue = make_queue()
    job = queue.submit(ANN, ONE, "", chores.answer)
    assert settled(job).state == "done"
    assert (pid := job.read("result")) != os.getpid()
    assert queue.submit(ANN, ONE, "", chores.answer).read("result") == pid
    assert (queue.find(ANN, ONE), queue.find(BEN, ONE), queue.find(ANN, "../x")) == (
        job,
        None,
        None,
    )


@pytest.mark.parametrize(
    ("task", "message"),
    [
        (chores.refuse, "Row 3 is odd."),
        (chores.hoard, "more memory"),
        (chores.crash, "stopped before"),
    ],
)
def test_a_failure_is_explained_and_can_be_tried_again(make_queue, task, message):
    queue = make_queue()
    assert message in settled(queue.submit(ANN, ONE, "", task)).problem
    assert settled(queue.submit(ANN, ONE, "", chores.answer)).state == "done"


def test_a_job_past_its_deadline_is_stopped(make_queue, dawdle):
    assert (
        "limit of 1 seconds" in settled(make_queue(seconds=1).submit(ANN, ONE, "", dawdle)).problem
    )


def test_cancelling_ends_the_process_and_lets_the_next_job_run(make_queue, dawdle):
    queue = make_queue(running=1)
    first = queue.submit(ANN, ONE, "", dawdle)
    until(lambda: first.status().share == 0.5)
    second = queue.submit(BEN, ONE, "", chores.answer)
    assert second.status().state == "waiting"
    first.remove()
    assert settled(second).state == "done"
    assert has_ended(dawdle)


def test_the_queue_is_bounded_for_each_owner_and_for_all(make_queue, dawdle):
    queue = make_queue(running=0, busy=3, busy_each=2)
    queue.submit(ANN, ONE, "", dawdle)
    queue.submit(ANN, TWO, "", dawdle)
    with pytest.raises(InputError, match="You have other runs"):
        queue.submit(ANN, THREE, "", dawdle)
    queue.submit(BEN, ONE, "", dawdle)
    with pytest.raises(InputError, match="The lab is busy"):
        queue.submit(CAT, ONE, "", dawdle)


def test_storage_is_bounded_for_each_owner_and_for_all(make_queue):
    queue = make_queue(running=0, busy_each=9, kept=2, disk=5000)
    for name in (ONE, TWO, THREE):
        queue.submit(ANN, name, "", chores.answer)
    assert len(queue.owned(ANN, "run")) == 2
    assert queue.find(ANN, THREE)
    queue.submit(BEN, ONE, "x" * 5000, chores.answer)
    with pytest.raises(InputError, match="storage is full"):
        queue.submit(CAT, ONE, "", chores.answer)


def test_an_old_job_is_not_found_and_is_swept_away(make_queue):
    queue = make_queue(running=0, lifetime=100)
    old, new = (queue.submit(ANN, name, "", chores.answer) for name in (ONE, TWO))
    os.utime(old.path / "label", (0, 0))
    assert queue.find(ANN, ONE) is None
    queue.sweep()
    assert (old.path.exists(), new.path.exists()) == (False, True)


def test_a_job_whose_server_went_down_says_so(make_queue):
    job = make_queue().place(ANN, ONE)
    job.path.mkdir(parents=True)
    job.write("pulse", 1)
    os.utime(job.path / "pulse", (0, 0))
    assert "restarted" in job.status().problem
