"""Times `animtune fit` against numpy's loadtxt and polyfit, and shows how it grows with ten times the rows.

    cargo build --release && python3 tests/benches/fit.py target/release/animtune
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy

ROUNDS = 5


def write_log(path: Path, rows: int, bends: bool) -> None:
    random = numpy.random.default_rng(1)
    velocity = random.uniform(0.5, 6.5, rows)
    rate = (velocity % 2.2 if bends else 2.9 * velocity) + 0.56 + random.normal(0, 0.05, rows)
    numpy.savetxt(path, numpy.c_[velocity, rate], "%.6f", ",", header="velocity,anim_speed", comments="")


def fit(program: str, log: Path, model: str) -> tuple[float, int]:
    """The whole command's seconds, and its peak memory in MB, which GNU time reports."""
    start = time.perf_counter()
    command = ["/usr/bin/time", "-f", "%M", program, "fit", str(log), "--model", model]
    said = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    return time.perf_counter() - start, int(said.split()[-1]) // 1000


def numpy_seconds(log: Path) -> float:
    """Without starting Python or importing numpy."""
    start = time.perf_counter()
    numpy.polyfit(*numpy.loadtxt(log, delimiter=",", skiprows=1).T, 1)
    return time.perf_counter() - start


def main(program: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "log.csv"
        for model in ["auto", "piecewise"]:
            last = None
            for rows in [100_000, 1_000_000, 10_000_000]:
                write_log(log, rows, bends=model == "piecewise")
                rounds = [(fit(program, log, model), numpy_seconds(log)) for _ in range(ROUNDS)]
                (seconds, megabytes), theirs = min(own for own, _ in rounds), min(other for _, other in rounds)
                growth = f"; {seconds / last[0]:.1f} and {megabytes / last[1]:.1f} times the last" if last else ""
                print(f"{model}, {rows:,} rows: {seconds:.3f} s, {seconds / theirs:.2f} of numpy's; {megabytes} MB{growth}")
                last = seconds, megabytes


if __name__ == "__main__":
    main(sys.argv[1])
