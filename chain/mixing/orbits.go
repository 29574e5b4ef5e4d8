package mixing

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/internal/kernel"
)

// An OrbitJudge checks a bracket on τ(ε), as [enclose.Orbits.Confirm] does. It gets the mass of a state of each orbit
// under a law near π, or nil if the chain has detailed balance, which gives π itself.
type OrbitJudge func(masses []frac.Frac, b enclose.Bracket) error

// SearchOrbits is [Search] for a chain that mixes and has these orbits. It guesses τ by stepping, and gives up if the
// judge could not then step one start of each orbit within the meter's budget.
func SearchOrbits(
	m *enclose.Meter, c *chain.Chain, eps frac.Frac, orbits *enclose.Orbits, judge OrbitJudge,
) (enclose.Bound, error) {
	const leastEpsilon = 1e-10 // below which floating point cannot guess
	limit := int(min(m.Left/SweepCost(c, orbits.Len()), math.MaxInt32))
	if limit < 2 || eps.Float() < leastEpsilon {
		return enclose.Bound{}, nil
	}
	target, masses, err := orbitTarget(m, c, orbits)
	if err != nil {
		return enclose.Bound{}, err
	}
	s := &search{ctx: m, chain: c, eps: eps, target: target}
	guessTime := s.guessByPanel
	if orbits.Len() <= enclose.FewOrbits {
		guessTime = s.guessByTrajectories
	}
	g, mixed := guessTime(orbits.Representatives(), limit)
	if mixed {
		g.confirm = func(b enclose.Bracket) error { return judge(masses, b) }
		s.settle(g)
	}
	return s.bounds, m.Err()
}

// SquareOrbits is [SearchOrbits] for a chain that is too slow to step, and small enough to hold its powers.
func SquareOrbits(
	ctx context.Context, c *chain.Chain, eps frac.Frac, orbits *enclose.Orbits, judge OrbitJudge,
) (enclose.Bound, error) {
	target, masses, err := orbitTarget(ctx, c, orbits)
	if err != nil {
		return enclose.Bound{}, err
	}
	s := &search{ctx: ctx, chain: c, eps: eps, target: target, powers: orbits.Powers(target)}
	if s.squaringCost() < enclose.BudgetIn(ctx) {
		s.bySquaring(func(b enclose.Bracket) error { return judge(masses, b) })
	}
	return s.bounds, ctx.Err()
}

// guessByTrajectories follows each start in turn, for at most so many steps.
func (s *search) guessByTrajectories(starts []int, limit int) (g guess, mixed bool) {
	s.powers = enclose.NewPowers(s.chain, s.target)
	g.time = new(big.Int)
	for _, x := range starts {
		t, mixed, err := s.follow(x, float64(limit)*enclose.TrajectoryCost(s.chain))
		if err != nil || !mixed { // the only error is the context's, which the caller reports
			return g, false
		}
		if t > g.time.Int64() {
			g.time, g.start = big.NewInt(t), x
		}
	}
	return g, true
}

// guessByPanel follows the starts side by side, for at most so many steps. If they are many, it picks likely ones.
func (s *search) guessByPanel(starts []int, limit int) (g guess, mixed bool) {
	p := s.newPanel()
	var t int
	if len(starts) <= p.width {
		t, g.start, mixed = p.follow(starts, limit)
	} else {
		t, g.start, mixed = p.slowestStart(limit)
	}
	g.time = big.NewInt(int64(t))
	g.timeOf = func(start int) *big.Int {
		t, _, _ := p.follow([]int{start}, limit)
		return big.NewInt(int64(t))
	}
	return g, mixed
}

// SweepCost returns the charge for one step from a start in each of that many orbits.
func SweepCost(c *chain.Chain, orbits int) float64 {
	if orbits <= enclose.FewOrbits {
		return float64(orbits) * enclose.TrajectoryCost(c)
	}
	panels := (orbits-1)/kernel.Width[float32]() + 1
	return float64(panels) * enclose.StepCost(c)
}

// orbitTarget returns π, or else an estimate of it that is constant on each orbit, with its mass for each.
func orbitTarget(
	ctx context.Context, c *chain.Chain, orbits *enclose.Orbits,
) (target *chain.Measure, masses []frac.Frac, err error) {
	if pi, err := c.Balance(); err == nil {
		return pi, nil, nil
	}
	estimate, _, err := EstimateStationary(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	rounded, err := RoundedLaw(estimate)
	if err != nil {
		return nil, nil, err
	}
	for _, x := range orbits.Representatives() {
		masses = append(masses, rounded.Mass(x))
	}
	spread, badMasses := orbits.Spread(masses)
	target, badLaw := chain.NewMeasure(spread)
	return target, masses, errors.Join(badMasses, badLaw)
}

// RoughTime guesses, in one pass over the chain and with no proof, a time that τ is unlikely to be far below.
//
// It is the variance of a function over its Dirichlet form, which for a reversible chain is at most the relaxation
// time. The function is the number of moves from state 0, which is good on meshes and other chains that diffuse.
// Without detailed balance, the uniform law stands in for π.
func RoughTime(c *chain.Chain) float64 {
	mass := func(int) float64 { return 1 }
	if pi, err := c.Balance(); err == nil {
		floats := pi.Floats()
		mass = func(x int) float64 { return floats[x] }
	}
	reached, depth := make([]bool, c.Len()), make([]int32, c.Len())
	reached[0] = true
	queue := []int32{0}
	var total, sum, squares, energy float64
	for k := 0; k < len(queue); k++ {
		x := int(queue[k])
		row, weight, f := c.Row(x), mass(x), float64(depth[x])
		for i := range row.Len() {
			y := row.To(i)
			if !reached[y] {
				reached[y], depth[y] = true, depth[x]+1
				queue = append(queue, int32(y))
			}
			rise := float64(depth[y]) - f
			energy += weight * row.Float(i) * rise * rise / 2
		}
		total += weight
		sum += weight * f
		squares += weight * f * f
	}
	t := (squares - sum*sum/total) / energy
	if !(t > 1) { // or nothing moves, so that it is not a number
		return 1
	}
	return t
}
