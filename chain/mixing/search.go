package mixing

import (
	"context"
	"fmt"
	"math"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/spectral"
)

// A Judge checks a bracket on τ(ε), as [enclose.Powers.Confirm] and [enclose.LowRank.Confirm] do.
type Judge interface {
	// Powers measures the rows of the chain's powers against the target, which is π or near it.
	Powers(target *chain.Measure, b enclose.Bracket) error
	// LowRank may decline with [errors.ErrUnsupported].
	LowRank(pairs *Eigenpairs, b enclose.Bracket) error
}

// A search guesses τ, and keeps the best bounds that its judge has confirmed.
type search struct {
	ctx      context.Context
	chain    *chain.Chain
	eps      frac.Frac
	judge    Judge
	spectrum *spectral.Search // nil unless the chain is reversible, or nearly so
	only     *int             // the one start that matters, or nil if all do

	target      *chain.Measure // from which distances are measured
	exactTarget bool           // whether that is π itself
	powers      *enclose.Powers
	bounds      enclose.Bound
}

// The most states on which π of a chain that is not reversible is found exactly: at once, and if an
// estimate of it has left τ open.
const (
	maxExactAtOnce = 12
	maxExactAtNeed = 1500
)

// Search is [Time] with a judge of the caller's. It guesses τ in plain floating point, by whichever way
// looks cheapest, and returns what the judge confirms, even with an error. For a reversible chain,
// or one that is nearly so, spectrum may name the search for eigenvalues.
func Search(
	ctx context.Context, c *chain.Chain, eps frac.Frac, judge Judge, spectrum *spectral.Search,
) (enclose.Bound, error) {
	switch {
	case eps.Sign() <= 0 || !eps.Less(frac.New(1, 2)):
		return enclose.Bound{}, fmt.Errorf("ε is %v, but must lie strictly between 0 and 1/2", eps)
	case !c.Mixes():
		return enclose.Bound{}, ErrNeverMixes
	case c.Len() == 1:
		return enclose.Bound{Lower: new(frac.Int(0)), Upper: new(frac.Int(0))}, nil
	}
	s := &search{ctx: ctx, chain: c, eps: eps, judge: judge, spectrum: spectrum}
	s.bounds.Lower = new(frac.One()) // some state has at most half the mass
	if err := s.chooseTarget(); err != nil {
		return s.bounds, err
	}
	s.boundBeforeDeadline()
	s.run()
	// Ties, tiny ε and very slow chains need π itself.
	if !s.bounds.Exact() && !s.exactTarget && c.Len() <= maxExactAtNeed && s.useExactTarget() {
		s.run()
	}
	if s.bounds.Upper == nil {
		s.boundFromBelow(lowerBoundWork * enclose.Patience(s.ctx))
	}
	return s.bounds, ctx.Err()
}

// chooseTarget takes π where it is cheap, and otherwise an estimate of it.
func (s *search) chooseTarget() error {
	if pi, err := s.chain.Balance(); err == nil {
		s.setTarget(pi, true)
		if s.spectrum == nil {
			s.spectrum, err = spectral.New(s.ctx, s.chain)
		}
		return err
	}
	if s.chain.Len() <= maxExactAtOnce && s.useExactTarget() {
		return nil
	}
	guess, _, err := EstimateStationary(s.ctx, s.chain)
	if err != nil {
		return err
	}
	target, err := RoundedLaw(guess)
	if err != nil {
		return err
	}
	s.setTarget(target, false)
	return nil
}

// RoundedLaw turns an estimate of a law into one whose masses are short whole numbers.
func RoundedLaw(estimate []float64) (*chain.Measure, error) {
	const total = 1 << 60
	masses := make([]frac.Frac, len(estimate))
	for x, p := range estimate {
		masses[x] = frac.Int(int64(math.Round(p * total)))
	}
	return chain.NewMeasure(masses)
}

// useExactTarget reports whether π could be found.
func (s *search) useExactTarget() bool {
	pi, err := s.chain.Stationary(s.ctx)
	if err != nil {
		return false
	}
	s.setTarget(pi, true)
	return true
}

func (s *search) setTarget(target *chain.Measure, exact bool) {
	s.target = target
	s.exactTarget = exact
	s.powers = enclose.NewPowers(s.chain, target)
}

// run tries three ways: stepping, eigenpairs and squaring. Only the first costs more as τ grows, so it
// steps for as long as that is cheaper than the next way.
func (s *search) run() {
	const minLowRankStates = 300
	const maxRowsCost = 6e9 // past which the eigenpairs give a bracket, and sum few rows
	n := float64(s.chain.Len())
	squaringCost := s.squaringCost()
	steppingBudget := min(squaringCost, enclose.BudgetIn(s.ctx))
	if s.spectrum != nil && n > minLowRankStates {
		lowRankCost := s.spectrum.SlowCost() + min(2*n*n, maxRowsCost)
		if lowRankCost < steppingBudget && (s.byStepping(lowRankCost) || s.byLowRank()) {
			return
		}
	}
	if s.byStepping(steppingBudget) {
		return
	}
	if squaringCost < 2*enclose.BudgetIn(s.ctx) {
		s.bySquaring(s.confirmByPowers)
	}
}

func (s *search) confirmByPowers(b enclose.Bracket) error { return s.judge.Powers(s.target, b) }
