"""Work in batches on all cores: in threads where the heavy steps release the interpreter's lock, else in processes."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def is_main_process() -> bool:
    """Under `accelerate launch`, whether this is the process that writes the result."""
    accelerate = sys.modules.get("accelerate")
    return accelerate is None or not accelerate.PartialState._shared_state or accelerate.PartialState().is_main_process


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, size)):
        yield batch


def batched_by_size(
    items: Iterable[T], size_of: Callable[[T], int], enough: int, most: int | None = None
) -> Iterator[list[T]]:
    """A batch ends once its sizes pass `enough`, or at `most` items."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if size > enough or len(batch) == most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def thread_map(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Results in order. Unlike `Executor.map`, it reads only a few items ahead."""
    with ThreadPoolExecutor(cores()) as pool:
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * cores():
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def process_map(work: Callable[..., R], items: Iterable[Any], *shared: Any) -> Iterator[R]:
    """Results in order. Starting the workers takes a second, which three items do not repay."""
    from joblib import Parallel, delayed

    rest = iter(items)
    first = list(islice(rest, 4))
    pool = Parallel(cores() if len(first) == 4 else 1, return_as="generator", batch_size=1)
    yield from pool(delayed(work)(item, *shared) for item in chain(first, rest))
