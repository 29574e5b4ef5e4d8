package solve

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// IterationCost returns the work of one round of [Killed.Iterate], in about nanoseconds.
func (k *Killed) IterationCost() float64 {
	return 6*float64(len(k.rows.Index)) + 20*float64(len(k.leak))
}

// Iterate solves (I − Q)x = b by [BiCGSTAB], with each row divided by its diagonal.
// It suits chains that mix fast, whose factors are too large.
func (k *Killed) Iterate(ctx context.Context, b []float64, rounds int) (x []float64, converged bool) {
	diagonal := slices.Clone(k.leak)
	for i := range diagonal {
		diagonal[i] += floats.Sum(k.rows.Value[k.rows.Start[i]:k.rows.Start[i+1]])
	}
	apply := func(in, out []float64) {
		k.Apply(in, out)
		floats.Div(out, diagonal)
	}
	return BiCGSTAB(ctx, apply, floats.DivTo(make([]float64, len(b)), b, diagonal), rounds)
}

// BiCGSTAB solves Ax = b by the method of van der Vorst, "Bi-CGSTAB: a fast and smoothly converging variant of Bi-CG".
// A round calls apply twice, to set out = A·in. It reports whether the residual became small within that many rounds.
func BiCGSTAB(
	ctx context.Context, apply func(in, out []float64), b []float64, rounds int,
) (x []float64, converged bool) {
	const tolerance = 1e-9
	n := len(b)
	x = make([]float64, n)
	residual := slices.Clone(b)
	goal := tolerance * floats.Norm(residual, math.Inf(1))
	isSmall := func() bool { return floats.Norm(residual, math.Inf(1)) <= goal }
	shadow := uneven(n)
	direction, moved, smoothed := slices.Clone(residual), make([]float64, n), make([]float64, n)
	rho := floats.Dot(shadow, residual)
	for round := 0; round < rounds && ctx.Err() == nil && !math.IsNaN(rho) && !isSmall(); round++ {
		apply(direction, moved)
		alpha := rho / floats.Dot(shadow, moved)
		floats.AddScaled(x, alpha, direction)
		floats.AddScaled(residual, -alpha, moved)
		if isSmall() {
			break
		}
		apply(residual, smoothed)
		omega := floats.Dot(smoothed, residual) / floats.Dot(smoothed, smoothed)
		floats.AddScaled(x, omega, residual)
		floats.AddScaled(residual, -omega, smoothed)
		previous := rho
		rho = floats.Dot(shadow, residual)
		floats.AddScaled(direction, -omega, moved)
		floats.AddScaledTo(direction, residual, rho/previous*alpha/omega, direction)
	}
	return x, !floats.HasNaN(x) && isSmall()
}

// uneven returns a fixed positive vector with no pattern, to which a residual is unlikely to be orthogonal.
func uneven(n int) []float64 {
	v := make([]float64, n)
	for i := range v {
		_, fraction := math.Modf(float64(i) * math.Phi)
		v[i] = 1 + fraction
	}
	return v
}
