package enclose

import (
	"math"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// ScaledProbes is the number of random functions that [ScaledProbe] averages: four panels of the sparse kernel.
const ScaledProbes = probePanels * Probes

const probePanels = 4

// ScaledProbeCeiling is how small the norm of a start's 64 values must be, relative to an L1 distance.
//
// By Ball's bound, the products of a vector u with 64 uniform vectors have a joint density of at most (√2·‖u‖)⁻⁶⁴.
// A ball of radius R has the volume π³²R⁶⁴/32!, so they lie in it with probability under 2⁻⁶⁴ if R ≤ 1.4267·‖u‖.
// The L1 distance is at most √(65/64)·‖u‖, which leaves 1.4157.
const ScaledProbeCeiling float64 = 1.41

// ProbeScales returns 1/√w for the weights w = max(p, 1/(64N)), which sum to at most 65/64.
// The least weight keeps the functions, and so their rounding errors, small.
func ProbeScales(p []float64) []float64 {
	weightFloor := 1 / (64 * float64(len(p)))
	scales := make([]float64, len(p))
	for x, mass := range p {
		scales[x] = 1 / math.Sqrt(max(mass, weightFloor))
	}
	return scales
}

// ScaledProbeCost returns the charge for [ScaledProbe], in version 2 of the certificate format.
func ScaledProbeCost(c *chain.Chain, t int) float64 {
	const perState, perEntry = 500, 200 // for the random numbers, and for the residual of the target
	return float64(max(t, 0))*probePanels*StepCost(c) + perState*float64(c.Len()) + perEntry*float64(c.Entries())
}

// ScaledProbe shows that d(t) ≤ ε for any chain, as [Probe] does, but for a t much nearer to τ. It needs a target p
// near π. Whoever chose t and p, a false claim passes with probability at most 2⁻⁶⁴. Failure is [chain.ErrUndecided].
//
// If d(t) > ε, then some row of Pᵗ is further than the goal ε − t·m from p, with the m of [Powers.Confirm]. Let u be
// their difference divided by √w, so that by Cauchy–Schwarz √(65/64)·‖u‖ is over twice the goal. For f = r/√w with r
// uniform, Pᵗf − pf at that start is ⟨r,u⟩. It is unlikely that 64 such values have a small norm. Averaging never
// raises the largest norm over the starts, so it is enough that all are small at an earlier time.
func ScaledProbe(m *Meter, c *chain.Chain, target *chain.Measure, t int, eps frac.Frac) error {
	if err := m.Spend(ScaledProbeCost(c, t)); err != nil {
		return err
	}
	powers, steps := NewPowers(c, target), frac.Int(int64(t))
	perStep, isSharp := powers.marginInFloats(steps, eps)
	if !isSharp {
		perStep = powers.targetMargin(eps)
	}
	targetMargin := perStep.Mul(steps)
	panels := make([][]float64, probePanels)
	for i := range panels {
		panels[i] = unforeseeable(Probes * c.Len())
	}
	functions := scaledFunctions(c, target.Floats(), panels)
	return flattenScaled(m, functions, t, eps.Sub(targetMargin).Float())
}
