#!/usr/bin/env python3
"""Times SciPy on a sparse transition matrix P that it saved itself, and prints the result as peers.py does.

Nothing here is proven. A method that covers every start answers "tmix". One that follows a few
starts answers "tmix_at_least", since another start may be slower. L stands for I - P.
"""

import argparse
import itertools
import json
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import scipy.linalg as la
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from numpy.typing import NDArray
from scipy.optimize import brentq

Floats = NDArray[np.float64]
Complexes = NDArray[np.complex128]
Matrix: TypeAlias = sp.csr_array
Operator = Callable[[Floats], Floats]
Answer = dict[str, float]

TV_THRESHOLD = 0.25
RUNS = 3
SECONDS_TO_REPEAT = 3  # No new run starts after this long.

SHIFT = 1e-14  # Above the rounding of L, and below any gap that a factorization in floats can resolve.
LAW_TOLERANCE = 1e-10  # Of the stationary law, in the 1-norm.
TIME_TOLERANCE = 1e-7  # Of a mixing time, relative to it.
GAP_TOLERANCE = 1e-7  # ARPACK's residual. An eigenvalue's error is quadratic in it.
MOST_ITERATIONS = 100  # Of inverse iteration, and of Arnoldi's method.

STARTS_IN_BLOCK = 32  # Few enough for their laws to stay in the cache.
SLOW_MODES = 3  # The starts are sought at the extremes of this many eigenvectors.
ARNOLDI_STRIDE = 4  # The steps between two estimates of a mixing time.
WINDOW_DEVIATIONS = 10  # An arrival is taken to lie within this many standard deviations of its mean.
NEGLIGIBLE = 1e-12  # A stationary mass or Fourier coefficient that may be left out.


def laplacian(p: Matrix) -> Matrix:
    """L, with a diagonal summed from the moves, since 1 - P(x,x) would lose the small ones."""
    moves = p - sp.diags_array(p.diagonal())
    return sp.csr_array(sp.diags_array(moves.sum(axis=1)) - moves)


def is_tridiagonal(p: Matrix) -> bool:
    rows, columns = p.tocoo().coords
    return bool(np.abs(rows - columns).max() <= 1)


def distances(laws: Floats, pi: Floats) -> Floats:
    """The total-variation distance of each row from pi."""
    deviation = laws - pi
    return np.abs(deviation, out=deviation).sum(axis=-1) / 2


def factorize(a: Matrix) -> sla.SuperLU:
    """The LU factors of a diagonally dominant matrix, which needs no pivoting."""
    options = {"SymmetricMode": True}
    return sla.splu(sp.csc_array(a), "MMD_AT_PLUS_A", diag_pivot_thresh=0, panel_size=2, options=options)


def iterate_to_law(operator: Operator, n: int, most_iterations: int) -> Floats:
    """The leading eigenvector of a positive operator, scaled to sum to one."""
    law = np.full(n, 1 / n)
    for _ in range(most_iterations):
        previous = law
        law = operator(law)
        law /= law.sum()
        if np.abs(law - previous).sum() < LAW_TOLERANCE:
            return law
    raise ArithmeticError("the stationary law did not converge")


# Small or quick chains, from every start


def tmix_stepping(p: Matrix) -> Answer:
    """Steps blocks of starts, and measures their distance only from the slowest time so far."""
    most_steps = 10**5
    n = p.shape[0]
    step = sp.csr_array(p.T)
    pi = iterate_to_law(step.dot, n, most_steps)
    slowest = 0
    for first in range(0, n, STARTS_IN_BLOCK):
        laws = np.eye(n, min(STARTS_IN_BLOCK, n - first), -first)
        for _ in range(slowest):
            laws = step @ laws
        while distances(laws.T, pi).max() > TV_THRESHOLD:
            laws = step @ laws
            slowest += 1
    return {"tmix": slowest}


def tmix_squaring(p: Matrix) -> Answer:
    """Squares P until its rows agree, and then finds the binary digits of the mixing time.

    As in the method of Grassmann, Taksar and Heyman, nothing is subtracted. So each entry keeps its
    relative precision, even when the gap is below the precision of a float.
    """
    powers = [p.toarray()]
    while distances(powers[-1], powers[-1][0]).max() > LAW_TOLERANCE:
        square = powers[-1] @ powers[-1]
        # Each squaring would otherwise double the error of a row's sum.
        powers.append(square / square.sum(axis=1, keepdims=True))
    pi = powers[-1][0]
    last_unmixed = 0
    laws = np.eye(len(pi))
    for digit in reversed(range(len(powers))):
        later = laws @ powers[digit]
        is_unmixed = distances(later, pi) > TV_THRESHOLD
        if is_unmixed.any():
            last_unmixed += 2**digit
            laws = later[is_unmixed]
    return {"tmix": last_unmixed + 1}


# Slow chains, by shift-and-invert Arnoldi. It sees the eigenvalues near 1, and neglects any near -1.


@dataclass(frozen=True)
class Expansion:
    """A vector v as a sum of approximate eigenvectors of L, with the slowest first."""

    basis: Floats  # Orthonormal rows.
    modes: Complexes  # Each column is a term of v, in that basis.
    rates: Complexes  # The terms' eigenvalues of L.

    def after(self, t: float) -> Floats:
        """v after t steps, in which each term shrinks by (1 - rate)^t."""
        # This is log |1 - rate|. NumPy's log1p loses the digits of a small complex argument.
        decay = np.log1p(np.abs(self.rates) ** 2 - 2 * self.rates.real) / 2
        turn = np.angle(1 - self.rates)
        return (self.modes @ np.exp(t * (decay + 1j * turn))).real @ self.basis

    def time_to_threshold(self, distance: Callable[[Floats], float]) -> float:
        """The real t at which the distance of after(t) falls to TV_THRESHOLD."""

        def excess(t: float) -> float:
            return distance(self.after(t)) - TV_THRESHOLD

        early = 0.0
        late = 1 / self.rates.real.min()
        while excess(late) > 0:
            early = late
            late *= 2
        return float(brentq(excess, early, late, rtol=TIME_TOLERANCE / 10))


def arnoldi(inverse: Operator, v: Floats) -> Iterator[Expansion]:
    """Ever better expansions of v, given the inverse of L + SHIFT on a subspace that holds v."""
    basis = np.empty((MOST_ITERATIONS + 1, len(v)))
    hessenberg = np.zeros((MOST_ITERATIONS + 1, MOST_ITERATIONS))
    length = np.linalg.norm(v)
    basis[0] = v / length
    for size in range(1, MOST_ITERATIONS + 1):
        known = basis[:size]
        w = inverse(known[-1])
        for _ in range(2):  # One pass of Gram-Schmidt does not keep the basis orthogonal.
            overlaps = known @ w
            w -= overlaps @ known
            hessenberg[:size, size - 1] += overlaps
        hessenberg[size, size - 1] = np.linalg.norm(w)
        basis[size] = w / hessenberg[size, size - 1]
        if size % ARNOLDI_STRIDE != 0:
            continue
        values, vectors = la.eig(hessenberg[:size, :size])
        modes = vectors * la.solve(vectors, length * np.eye(size)[0])
        rates = 1 / values - SHIFT
        order = np.argsort(np.abs(rates))
        # A term that does not decay is an artefact of the projection.
        decaying = order[np.abs(1 - rates[order]) < 1]
        yield Expansion(known, modes[:, decaying], rates[decaying])
    raise ArithmeticError("Arnoldi's method did not converge")


def converged(estimates: Iterator[float]) -> int:
    """The first whole step at or after the time on which two successive estimates agree."""
    pairs = itertools.pairwise(estimates)
    return next(math.ceil(new) for old, new in pairs if math.isclose(old, new, rel_tol=TIME_TOLERANCE))


def tmix_absorbing(p: Matrix) -> Answer:
    """For one absorbing state. A start's distance is then its chance of not having been absorbed."""
    transient = np.flatnonzero(p.diagonal() < 1)
    killed = laplacian(p)[transient][:, transient]
    factors = factorize(killed + SHIFT * sp.eye_array(len(transient)))
    survival = arnoldi(factors.solve, np.ones(len(transient)))
    return {"tmix": converged(expansion.time_to_threshold(np.max) for expansion in survival)}


def extreme_states(inverse: Operator, n: int) -> list[int]:
    """The states at which the slowest eigenfunctions are least and greatest."""
    noise = np.random.default_rng(0).standard_normal(n)
    expansions = arnoldi(inverse, inverse(noise))
    next(expansions)  # The first is too rough.
    expansion = next(expansions)
    functions = expansion.modes[:, :SLOW_MODES].real.T @ expansion.basis
    return np.union1d(functions.argmin(axis=1), functions.argmax(axis=1)).tolist()


def tmix_arnoldi(p: Matrix) -> Answer:
    """Estimates the time roughly from a few extreme states, and then closely from the slowest of them."""
    n = p.shape[0]
    factors = factorize(laplacian(p).T + SHIFT * sp.eye_array(n))
    pi = iterate_to_law(factors.solve, n, MOST_ITERATIONS)

    # Both inverses remove the stationary term, which the solve magnifies by 1 / SHIFT.
    def inverse_on_measures(measure: Floats) -> Floats:
        solution = factors.solve(measure - measure.sum() * pi)
        return solution - solution.sum() * pi

    def inverse_on_functions(function: Floats) -> Floats:
        solution = factors.solve(function - pi @ function, "T")
        return solution - pi @ solution

    def total_variation(deviation: Floats) -> float:
        return float(np.abs(deviation).sum() / 2)

    def estimates(start: int) -> Iterator[float]:
        deviation = -pi
        deviation[start] += 1
        expansions = arnoldi(inverse_on_measures, deviation)
        next(expansions)  # The first is too rough.
        return (expansion.time_to_threshold(total_variation) for expansion in expansions)

    searches = [estimates(start) for start in extreme_states(inverse_on_functions, n)]
    slowest = max(searches, key=next)
    return {"tmix_at_least": converged(slowest)}


# Birth-and-death chains with drift, whose eigenvectors are too ill-conditioned to expand in


def solve_tridiagonal(below: NDArray, diagonal: NDArray, above: NDArray, b: NDArray) -> NDArray:
    solve = la.get_lapack_funcs("gtsv", (below, diagonal, above, b))
    *_, solution, info = solve(below, diagonal, above, b)
    if info != 0:
        raise ArithmeticError("the tridiagonal matrix is singular")
    return solution


def latest_arrival(generator: Matrix, target: int) -> tuple[int, float, float]:
    """The start that is slowest to hit the target, and the mean and standard deviation of its time.

    The generator is L. Away from the target, the mean m solves L m = 1, and the mean square s solves L s = 2 m - 1.
    """
    is_free = np.arange(generator.shape[0]) != target
    below = generator.diagonal(-1) * is_free[1:]
    above = generator.diagonal(1) * is_free[:-1]
    diagonal = generator.diagonal()
    mean = solve_tridiagonal(below, diagonal, above, 1.0 * is_free)
    mean_square = solve_tridiagonal(below, diagonal, above, (2 * mean - 1) * is_free)
    start = int(mean.argmax())
    return start, mean[start], math.sqrt(mean_square[start] - mean[start] ** 2)


def tmix_fourier(p: Matrix) -> Answer:
    """Inverts the generating function of the law from the farthest start, for a chain with a cutoff.

    The distance is the sum of max(pi - law, 0), so only the bulk of pi matters. There the law rises
    from 0 to pi within a short window of time. Its increments have the generating function
    (1 - z) start (I - z P)^-1, so each of their few Fourier coefficients on the window costs one solve.
    """
    if not is_tridiagonal(p):
        raise ValueError("the Fourier method needs a birth-and-death chain")
    down = p.diagonal(-1)
    up = p.diagonal(1)
    log_weights = np.r_[0, np.cumsum(np.log(up / down))]
    pi = np.exp(log_weights - log_weights.max())
    pi /= pi.sum()
    bulk = np.flatnonzero(pi > NEGLIGIBLE)

    generator = laplacian(p)
    start, mean, deviation = latest_arrival(generator, int(pi.argmax()))
    width = math.ceil(2 * WINDOW_DEVIATIONS * deviation)
    opening = math.floor(mean - width / 2)
    if opening < 0:
        raise ValueError("the Fourier method needs a sharper cutoff than this chain has")

    leaving = generator.diagonal()
    source = np.eye(1, len(pi), start, dtype=complex)[0]
    frequencies = []
    coefficients = []
    for harmonic in range(1, width // 2):
        frequency = 2 * math.pi * harmonic / width
        shift = np.expm1(-1j * frequency)  # With z = exp(i frequency), I - z P is z (L + shift).
        coefficient = shift * solve_tridiagonal(-up, leaving + shift, -down, source)[bulk]
        frequencies.append(frequency)
        coefficients.append(coefficient)
        if np.abs(coefficient).sum() < NEGLIGIBLE:
            break
    exponents = -1j * np.array(frequencies)

    def excess(t: float) -> float:
        # The sum of each harmonic over the steps after the opening, up to t, is a geometric series.
        sums = (np.exp(exponents * (t + 1)) - np.exp(exponents * (opening + 1))) / np.expm1(exponents)
        law = ((t - opening) * pi[bulk] + 2 * (sums @ coefficients).real) / width
        return float(np.maximum(pi[bulk] - law, 0).sum() - TV_THRESHOLD)

    return {"tmix_at_least": math.ceil(brentq(excess, opening, opening + width))}


# The spectral gap


def gap_balanced(p: Matrix) -> Answer:
    """Assumes detailed balance, under which L is similar to a symmetric matrix with entries -sqrt(P(x,y) P(y,x))."""
    if is_tridiagonal(p):
        beside = -np.sqrt(p.diagonal(1) * p.diagonal(-1))
        second = la.eigvalsh_tridiagonal(laplacian(p).diagonal(), beside, select="i", select_range=(1, 1))
        return {"gap": float(second[0])}
    symmetric = sp.csr_array(p.multiply(p.T)).sqrt()
    noise = np.random.default_rng(0).standard_normal(p.shape[0])
    top = sla.eigsh(symmetric, 2, which="LA", v0=noise, tol=GAP_TOLERANCE, return_eigenvectors=False)
    return {"gap": float(1 - top.min())}


JOBS: dict[str, dict[str, Callable[[Matrix], Answer]]] = {
    "tmix": {
        "stepping": tmix_stepping,
        "squaring": tmix_squaring,
        "absorbing": tmix_absorbing,
        "arnoldi": tmix_arnoldi,
        "fourier": tmix_fourier,
    },
    "gap": {"balanced": gap_balanced},
}


@dataclass(frozen=True)
class Run:
    answer: Answer
    compute_s: float
    read_s: float


def measure(method: Callable[[Matrix], Answer], file: Path) -> Run:
    start = time.perf_counter()
    p = sp.csr_array(sp.load_npz(file))
    read = time.perf_counter()
    answer = method(p)
    return Run(answer, time.perf_counter() - read, read - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=["time"])
    parser.add_argument("job", choices=JOBS)
    parser.add_argument("file", type=Path)
    parser.add_argument("--method", required=True)
    args = parser.parse_args()
    methods = JOBS[args.job]
    if args.method not in methods:
        parser.error(f"the methods of {args.job} are {', '.join(methods)}")

    runs: list[Run] = []
    while len(runs) < RUNS and sum(run.compute_s for run in runs) < SECONDS_TO_REPEAT:
        runs.append(measure(methods[args.method], args.file))
    print(json.dumps(vars(min(runs, key=lambda run: run.compute_s))))


if __name__ == "__main__":
    main()
