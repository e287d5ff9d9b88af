"""Times 10,000 paths from Python and from Rust, in turns: python bench/compare.py LEVEL..."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import waymesh

COUNT, ROUNDS = 10_000, 15
MANIFEST = Path(__file__).parents[1] / "Cargo.toml"
RUST = ["cargo", "run", "--quiet", "--release", f"--manifest-path={MANIFEST}", "--example=time_paths"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(level: str, folder: Path) -> None:
    waymesh.Level.read(level).bake_folder(folder / "baked")
    navmesh = waymesh.NavMesh.load(folder / "baked", up="y")
    pairs = navmesh.random_points(2 * COUNT, seed=1).reshape(COUNT, 2, 3)
    pairs.tofile(folder / "pairs")
    tuples = [(tuple(start), tuple(goal)) for start, goal in pairs.tolist()]

    def batch() -> None:
        navmesh.paths(pairs[:, 0], pairs[:, 1])

    def one_by_one() -> None:
        for start, goal in tuples:
            navmesh.path(start, goal)

    command, rounds = [*RUST, str(folder / "baked"), str(folder / "pairs")], []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rust:
        assert rust.stdin and rust.stdout
        for _ in range(ROUNDS):
            print(file=rust.stdin, flush=True)
            rounds.append([*map(float, rust.stdout.readline().split()), seconds(batch), seconds(one_by_one)])
    rust_batch, rust_single, python_batch, python_single = np.min(rounds, axis=0)
    print(
        f"{level}: a batch takes {1e3 * python_batch:.1f} ms, {python_batch / rust_batch:.2f} times Rust's;",
        f"a call adds {1e6 * (python_single - rust_single) / COUNT:.2f} µs to {1e6 * rust_single / COUNT:.2f}",
    )


if __name__ == "__main__":
    for level in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            compare(level, Path(folder))
