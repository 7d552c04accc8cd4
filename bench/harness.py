"""Times commands beside a peer, and prints ratios and peak memory."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
# The exit status of `check`, when it has done its work and found something.
FOUND_FAULTS = 3
# Beside this, what GNU time adds is too little to be worth a second run.
LONG_SECONDS = 3
Command = Sequence[str | Path]
Part = TypeVar("Part", bound=Callable[..., object])

# After NumPy is imported, its idle threads spin for a tenth of a second. That would take a core
# from whichever job comes next, ours or a peer's.
os.environ["OPENBLAS_NUM_THREADS"] = "1"


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float


def headcount() -> Path:
    """The binary named by $HEADCOUNT, or else a fresh release build."""
    if given := os.environ.get("HEADCOUNT"):
        return Path(given).resolve()
    subprocess.run(
        ["cargo", "build", "--release", "--quiet", "-p", "headcount"], cwd=ROOT, check=True
    )
    return TARGET / "release/headcount"


def parse_with_parts(
    parser: argparse.ArgumentParser, *parts: Part
) -> tuple[argparse.Namespace, list[Part]]:
    """The arguments, with `--runs`, and the parts that they name. No name means all parts."""
    by_name = {part.__name__.replace("_", "-"): part for part in parts}
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(by_name)}")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    if unknown := set(args.parts) - set(by_name):
        parser.error(f"no such part: {', '.join(unknown)}")
    return args, [by_name[name] for name in args.parts or by_name]


def finish(command: Command) -> tuple[float, str]:
    """Runs a command with its output discarded, and gives its seconds and its standard error."""
    started = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - started
    found_faults = done.returncode == FOUND_FAULTS and "check" in command
    if done.returncode != 0 and not found_faults:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return seconds, done.stderr


def run(command: Command, *, times_itself: bool = False) -> Timing:
    """One run. Peak memory comes from GNU time.

    A command that `times_itself` prints its seconds as the last line of standard error, which
    leaves an interpreter's start-up out.
    """
    with tempfile.NamedTemporaryFile("r") as usage:
        seconds, said = finish(["time", "-f", "%M", "-o", usage.name, *command])
        peak_kib = int(usage.read().split()[-1])
    return Timing(float(said.split()[-1]) if times_itself else seconds, peak_kib * 1024 / 1e6)


def run_exactly(command: Command) -> Timing:
    """Like `run`. GNU time adds a few milliseconds, so a second run without it gives the time."""
    first = run(command)
    return first if first.seconds > LONG_SECONDS else Timing(finish(command)[0], first.peak_mb)


def in_turn(
    commands: Sequence[Command], runs: int, times_itself: Callable[[Command], bool]
) -> list[Timing]:
    """Each command's median time and highest peak memory.

    The commands take turns, so that a machine's slow spell hits them all.
    """
    rounds = [
        [run(it, times_itself=True) if times_itself(it) else run_exactly(it) for it in commands]
        for _ in range(runs)
    ]
    return list(map(summary, zip(*rounds, strict=True)))


def measure(command: Command, runs: int, *, times_itself: bool = False) -> Timing:
    return in_turn([command], runs, lambda _: times_itself)[0]


def measure_in_turn(
    ours: Sequence[Command], peer: Command, runs: int, *, peer_times_itself: bool = False
) -> tuple[list[Timing], Timing]:
    *timings, peers = in_turn([*ours, peer], runs, lambda it: peer_times_itself and it is peer)
    return timings, peers


def summary(timings: Sequence[Timing]) -> Timing:
    return Timing(statistics.median(t.seconds for t in timings), max(t.peak_mb for t in timings))


def print_heading(peer: str) -> None:
    print(f"| Job | headcount | Peak | {peer} | Peak | Ratio |\n|---|--:|--:|--:|--:|--:|")


def print_row(job: str, ours: Timing, peer: Timing) -> None:
    """A Markdown row. The ratio is how many times faster headcount is."""
    cells = [f"{t.seconds:.3f} s | {t.peak_mb:,.0f} MB" for t in (ours, peer)]
    ratio = peer.seconds / ours.seconds
    print(f"| {job} | {cells[0]} | {cells[1]} | {ratio:.2f}× |", flush=True)
