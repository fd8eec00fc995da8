"""Let threads that each have one photo share a GPU, which takes little longer over a batch than over one."""

from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Lock

import numpy as np

from panoplan.geometry.arrays import Pixels
from panoplan.inference.estimate import Outputs


def gathered(run_batch: Callable[[Pixels], Outputs], most: int) -> Callable[[Pixels], Outputs]:
    """A function of one photo. Photos that come while a batch runs make up the next one, so none waits for company."""
    waiting, in_use = SimpleQueue[tuple[Pixels, Future[Outputs]]](), Lock()

    def run_waiting() -> None:
        batch = [waiting.get() for _ in range(min(waiting.qsize(), most))]
        try:
            outputs = run_batch(np.stack([photo for photo, _ in batch]))
        except BaseException as error:
            for _, answer in batch:
                answer.set_exception(error)
        else:
            for index, (_, answer) in enumerate(batch):
                answer.set_result({name: pred[index : index + 1] for name, pred in outputs.items()})

    def run(photo: Pixels) -> Outputs:
        answer = Future[Outputs]()
        waiting.put((photo, answer))
        with in_use:
            while not answer.done():
                run_waiting()
        return answer.result()

    return run
