package mixing

import (
	"context"
	"math/big"
	"slices"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// A StartSearch looks for the mixing time from one start.
type StartSearch struct {
	Chain   *chain.Chain
	Start   int
	Epsilon frac.Frac
	// Target is the start's long-run law if Exact is set, and otherwise an estimate of it.
	Target *chain.Measure
	Exact  bool
	// Budget is the most work for stepping. Squaring is tried only if that is [StartBudget].
	Budget float64
	// Known is a time before which the start is known not to have mixed.
	Known float64
	// Confirm checks a bracket, as [enclose.Powers.ConfirmStart] does.
	Confirm func(enclose.Bracket) error
}

// StartBudget is the usual work for stepping one start. The judge then does as much again.
const StartBudget = enclose.Budget / 3

// Run guesses the time in plain floating point, and returns what is confirmed.
func (q StartSearch) Run(ctx context.Context) (enclose.Bound, error) {
	s := &search{ctx: ctx, chain: q.Chain, eps: q.Epsilon, only: &q.Start}
	s.bounds.Lower = new(frac.Frac)
	s.setTarget(q.Target, q.Exact)
	g := guess{start: q.Start, confirm: func(b enclose.Bracket) error {
		b.Start = q.Start
		return q.Confirm(b)
	}}
	startsMixed := !q.Epsilon.Less(frac.One().Sub(q.Target.Prob(q.Start)))
	if startsMixed && s.offer(g, enclose.Bracket{Fast: new(big.Int)}) == nil {
		return s.bounds, nil
	}
	squaringCost := s.squaringCost()
	maySquare := q.Budget >= StartBudget && squaringCost < 2*enclose.Budget
	budget := q.Budget
	if maySquare {
		budget = min(budget, squaringCost)
	}
	if q.Known*enclose.TrajectoryCost(q.Chain) <= budget {
		s.byFollowing(g, budget)
	}
	if maySquare && !s.bounds.Exact() && ctx.Err() == nil {
		s.bySquaring(g.confirm)
	}
	return s.bounds, ctx.Err()
}

// byFollowing steps the start until it has mixed. A short run goes first, so that a deadline finds a bound in hand.
func (s *search) byFollowing(g guess, budget float64) {
	const shortRun = 2e8
	for _, work := range slices.Compact([]float64{min(shortRun, budget), budget}) {
		t, mixed, err := s.follow(g.start, work)
		if err != nil {
			return
		}
		if mixed {
			g.time = big.NewInt(max(1, t))
			s.settle(g)
			return
		}
		if s.offer(g, enclose.Bracket{Slow: big.NewInt(t)}) != nil {
			return
		}
	}
}

// follow steps one start until it may have mixed, or the budget is spent, and returns the time that it has reached.
func (s *search) follow(start int, budget float64) (t int64, mixed bool, err error) {
	trajectory, err := s.powers.From(start)
	if err != nil {
		return 0, false, err
	}
	meter := &enclose.Meter{Context: s.ctx, Left: budget}
	for ; s.eps.Less(trajectory.Distance().Lo); t++ {
		if trajectory.Step(meter) != nil {
			return t, false, s.ctx.Err()
		}
	}
	return t, true, nil
}
