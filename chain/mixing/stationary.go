package mixing

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/internal/floating"
	"github.com/rapidmix/rapidmix/chain/internal/kernel"
	"github.com/rapidmix/rapidmix/chain/internal/order"
	"github.com/rapidmix/rapidmix/chain/internal/solve"
	"github.com/rapidmix/rapidmix/chain/internal/sparse"
	"github.com/rapidmix/rapidmix/chain/spectral"
)

// stationaryBudget is the most work for either way of estimating π.
const stationaryBudget = enclose.Budget / 4

// maxBlock is the side of the largest dense block that elimination can factor within the budget.
const maxBlock = 8000

// EstimateStationary returns π in floating point, with no proof, and its residual
// ‖πP − π‖ in the L1 norm. The chain must have one closed class.
func EstimateStationary(ctx context.Context, c *chain.Chain) (pi []float64, residual float64, err error) {
	if exact, err := c.Balance(); err == nil {
		return exact.Floats(), 0, nil
	}
	if balanced, ok := spectral.BalancedLaw(ctx, c); ok {
		stepped := make([]float64, c.Len())
		floating.Transposed(c).Apply(balanced, stepped)
		return balanced, floats.Distance(balanced, stepped, 1), nil
	}
	closed := c.ClosedClasses()
	if len(closed) > 1 {
		return nil, 0, chain.ErrNotUnique
	}
	recurrent := closed[0].States
	if len(recurrent) == c.Len() {
		pi, residual = estimateIrreducible(ctx, c)
		return pi, residual, ctx.Err()
	}
	restricted, err := c.Restrict(recurrent)
	if err != nil {
		return nil, 0, err
	}
	part, residual, err := EstimateStationary(ctx, restricted)
	pi = make([]float64, c.Len())
	for i, p := range part {
		pi[recurrent[i]] = p
	}
	return pi, residual, err
}

// estimateIrreducible tries a short iteration, then elimination, and then a long iteration.
// If the chain looks too wide to eliminate, a Krylov method goes before that.
func estimateIrreducible(ctx context.Context, c *chain.Chain) (pi []float64, residual float64) {
	// A small residual says little about a nearly decomposable chain, so small ones are always eliminated.
	const maxAlwaysEliminated, shortRun = 400, 400
	n := c.Len()
	m := powerMethod{
		columns:  floating.Transposed(c),
		now:      slices.Repeat([]float64{1 / float64(n)}, n),
		next:     make([]float64, n),
		residual: 1,
	}
	if n > maxAlwaysEliminated && m.run(ctx, shortRun, true) {
		return m.now, m.residual
	}
	if n > maxBlock && order.ChainWidth(c) > maxBlock {
		const leaps = 2 // each gains nine digits
		for k := 0; k < leaps && m.leap(ctx); k++ {
			if m.run(ctx, shortRun, true) {
				return m.now, m.residual
			}
		}
	}
	steps := int(stationaryBudget / float64(c.Entries()+4*n))
	solved := eliminate(ctx, floating.Transitions(c), m.columns)
	if solved != nil {
		m.now = solved
		steps = 1 // to measure the residual
	}
	m.run(ctx, steps, false)
	return m.now, m.residual
}

// A powerMethod steps a law until it stops changing.
type powerMethod struct {
	columns   *kernel.Sparse[float64] // of P
	now, next []float64
	residual  float64
}

// run reports convergence. If impatient, it gives up once the steps plainly will not do.
func (m *powerMethod) run(ctx context.Context, steps int, impatient bool) bool {
	const (
		goal    = 4e-15 // a few roundings
		stride  = 4     // the steps between measurements
		warmUp  = 5 * stride
		stalled = 0.9 // a ratio of residuals that suggests a period
	)
	for k := 0; k < steps && ctx.Err() == nil; k++ {
		m.columns.Apply(m.now, m.next)
		m.now, m.next = m.next, m.now
		if k%stride != 0 {
			continue
		}
		last, sum := m.residual, floats.Sum(m.now)
		m.residual = floats.Distance(m.now, m.next, 1) / sum
		if m.residual <= goal {
			floats.Scale(1/sum, m.now)
			return true
		}
		if m.residual > last*stalled { // averaging two steps damps a period
			floats.Add(m.now, m.next)
			floats.Scale(0.5/sum, m.now)
		}
		if impatient && k >= warmUp {
			forecast := m.residual * math.Pow(m.residual/last, float64(steps-k)/stride)
			if forecast > goal {
				return false
			}
		}
	}
	return false
}

// leap solves (I − Pᵀ)d = Pᵀx − x, so that x + d is stationary. A Krylov method does that in few steps if the chain has
// few slow modes, however slow they are. It reports convergence, without which the law stays as it is.
func (m *powerMethod) leap(ctx context.Context) bool {
	const rounds = 150
	// Adding x times the sum of d makes the matrix regular, and the solution is then the one that sums to zero.
	apply := func(d, out []float64) {
		m.columns.Apply(d, out)
		floats.SubTo(out, d, out)
		floats.AddScaled(out, floats.Sum(d), m.now)
	}
	m.columns.Apply(m.now, m.next)
	floats.Sub(m.next, m.now)
	correction, converged := solve.BiCGSTAB(ctx, apply, m.next, rounds)
	if !converged {
		return false
	}
	for x, d := range correction {
		m.now[x] = math.Abs(m.now[x] + d) // which is negative only where the mass is below the error
	}
	return true
}

// eliminate solves for π directly, or returns nil if that costs too much.
func eliminate(ctx context.Context, rows, columns *kernel.Sparse[float64]) []float64 {
	n := rows.Len()
	start, to := solve.SymmetricPattern(rows, columns)
	var elimination []int32
	if worthOrdering := n > 32 && len(to) < n*n/3; worthOrdering {
		elimination = order.MinimumDegree(ctx, start, to, maxBlock)
		if elimination == nil {
			return nil
		}
	}
	plan, err := sparse.Analyse(start, to, elimination)
	if err != nil || plan.Cost() > stationaryBudget {
		return nil
	}
	pi, err := solve.Stationary(ctx, plan, rows, columns)
	sum := floats.Sum(pi)
	if err != nil || !(sum > 0) || math.IsInf(sum, 0) {
		return nil
	}
	floats.Scale(1/sum, pi)
	return pi
}
