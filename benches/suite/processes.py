"""Running and timing programs."""
import shlex
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

BENCHES = Path(__file__).resolve().parent.parent
WORK = BENCHES.parent / "target/bench"


class Usage(NamedTuple):
    seconds: float
    megabytes: float


def run(*command, **options):
    """What a command prints. Its failure ends the benchmark."""
    words = [str(word) for word in command]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options)
    printed = done.stdout.decode(errors="replace")
    if done.returncode:
        sys.exit(f"{shlex.join(words)}\n{printed[-2000:]}\nended with status {done.returncode}")
    return printed


def seconds(*command, **options):
    start = time.perf_counter()
    run(*command, **options)
    return time.perf_counter() - start


def usage(*command, runs, statuses=(0,)):
    """The median time and peak memory of a whole process."""
    samples = []
    for _ in range(runs):
        # A child of this process would start with its peak of memory.
        start = time.perf_counter()
        done = subprocess.run(["time", "--format=\n%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        samples.append(Usage(time.perf_counter() - start, int(done.stderr.split()[-1]) / 1024))
        if done.returncode not in statuses:
            sys.exit(f"{shlex.join(map(str, command))} failed")
    return Usage(*map(statistics.median, zip(*samples)))


def folder(*names):
    path = WORK.joinpath(*names)
    path.mkdir(parents=True, exist_ok=True)
    return path
