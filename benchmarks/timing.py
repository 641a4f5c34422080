"""Whole processes, timed from outside."""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

GLC = [sys.executable, "-m", "greek_legal_code"]


class Timed(NamedTuple):
    seconds: float
    gigabytes: float
    output: str


def timed(*command):
    """The memory is the peak of the process and its children together."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output, tempfile.TemporaryFile("w+") as errors:
        start, peak = time.perf_counter(), 0
        process = subprocess.Popen([str(part) for part in command], stdout=output, stderr=errors)
        watched, status = psutil.Process(process.pid), None
        while status is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [watched, *watched.children(recursive=True)]))
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(timeout=0.1)
        seconds = time.perf_counter() - start
        output.seek(0)
        errors.seek(0)
        if status:
            raise SystemExit(f"{command} failed:\n{errors.read()[-2000:]}")
        return Timed(seconds, peak / 1e9, output.read())


def print_table(header, rows):
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print(
            "| " + " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row) + " |",
            flush=True,
        )
