from concurrent.futures import ThreadPoolExecutor
from time import sleep

import numpy as np
import pytest

from panoplan.inference.gathering import gathered


def test_photos_that_wait_run_together_and_each_gets_its_own_answer():
    sizes = []

    def run_batch(photos):
        sizes.append(len(photos))
        sleep(0.01)
        return {"twice": 2 * photos}

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(gathered(run_batch, 4), np.arange(40)[:, None]))
    assert [answer["twice"].tolist() for answer in answers] == [[[2 * n]] for n in range(40)]
    assert (sum(sizes), 1 < max(sizes) <= 4) == (40, True)


def test_a_batch_that_fails_leaves_no_thread_waiting():
    with ThreadPoolExecutor(4) as pool:
        run = gathered(lambda photos: 1 // 0, 4)
        for answer in [pool.submit(run, np.zeros(1)) for _ in range(8)]:
            with pytest.raises(ZeroDivisionError):
                answer.result(60)
