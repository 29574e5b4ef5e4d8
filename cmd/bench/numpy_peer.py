#!/usr/bin/env python3
"""Times NumPy on a dense matrix that it saved itself, and prints the result as peers.py does."""

import argparse
import json
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Answer = dict[str, int]


def stationary(p: Floats) -> Floats:
    """Power iteration, which on a chain that mixes quickly is far cheaper than a solve."""
    pi: Floats = np.full(len(p), 1 / len(p))
    while True:
        last, pi = pi, pi @ p
        pi /= pi.sum()
        if np.abs(pi - last).sum() < 1e-15:
            return pi


def mixing_time(p: Floats, eps: float) -> int:
    """Steps the rows that have not mixed yet."""
    pi, rows, t = stationary(p), p, 1
    while True:
        deviation = rows - pi
        unmixed = np.abs(deviation, out=deviation).sum(axis=1) > 2 * eps
        if not unmixed.any():
            return t
        rows, t = rows[unmixed] @ p, t + 1


def tmix(p: Floats, eps: float) -> Answer:
    return {"tmix": mixing_time(p, eps)}


def sample(p: Floats, eps: float, number: int) -> Answer:
    """Runs that many walks from state 0 for the mixing time, and formats a line for each."""
    n = len(p)
    steps = mixing_time(p, eps)
    # Row x of the cumulative sums is moved to [x, x + 1], so that one search serves every walk.
    cumulative = p.cumsum(axis=1)
    thresholds = (cumulative / cumulative[:, -1:] + np.arange(n)[:, None]).ravel()
    rng = np.random.default_rng(1)
    states = np.zeros(number, dtype=np.int64)
    for _ in range(steps):
        states = np.searchsorted(thresholds, states + rng.random(number), side="right") % n
    lines = "".join(f'{{"state":"{state}"}}\n' for state in states.tolist())
    return {"steps": steps, "characters": len(lines)}


def measure(job: Callable[[Floats], Answer], file: Path) -> tuple[float, float, Answer]:
    start = time.perf_counter()
    p = np.load(file)
    read = time.perf_counter()
    answer = job(p)
    return time.perf_counter() - read, read - start, answer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["time"])
    parser.add_argument("job", choices=["tmix", "sample"])
    parser.add_argument("file", type=Path)
    parser.add_argument("--eps", type=float, default=0.25)
    parser.add_argument("--number", type=int, default=1, help="of samples")
    args = parser.parse_args()
    job = partial(tmix, eps=args.eps)
    if args.job == "sample":
        job = partial(sample, eps=args.eps, number=args.number)
    runs = [measure(job, args.file) for _ in range(3)]
    compute_s, read_s, answer = min(runs, key=lambda run: run[0])
    print(json.dumps({"answer": answer, "compute_s": compute_s, "read_s": read_s}))


if __name__ == "__main__":
    main()
