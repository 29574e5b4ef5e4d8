package verify

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// Drift bounds τ from above by the time T that the chain takes to reach a set, and by how it settles from there.
//
// If v ≥ 1, and Pv ≤ λv outside the set, then v(Xₜ)/λᵗ is a supermartingale until T. So the mean of λ^−T is at most
// V = max v, and T > t has a chance of at most Vλᵗ. See Meyn and Tweedie, "Markov Chains and Stochastic Stability",
// chapter 15.
type Drift struct {
	Set    []int     `json:"set"`
	Loss   float64   `json:"loss"`   // 1 − λ
	Values []float64 `json:"values"` // of v, at each state
	// Within may be given if no move leaves the set.
	Within *Settled `json:"within,omitempty"`
}

// Settled states that the chain on a closed set is within a [SettledParts]th of ε of its stationary law after Steps.
type Settled struct {
	Steps frac.Frac `json:"steps"`
	// Target is a guess at that law, as a whole mass for each state of the set, in the same order.
	Target []frac.Frac `json:"target"`
}

// SettledParts is how many parts ε is cut into for [Settled]. The others are left for not having reached the set.
const SettledParts = 8

// An arrival is a checked drift towards a set.
type arrival struct {
	set     []int
	rate    frac.Frac // λ, strictly between 0 and 1
	highest frac.Frac // V, which is above 1
}

// A settling is an argument that the chain has mixed by some time.
type settling struct {
	time frac.Frac
	why  string
}

func (w *Drift) derive(s *stepper) error {
	a, err := w.check(s)
	if err != nil {
		return err
	}
	var found []*settling
	for _, argue := range []func(*stepper) *settling{a.byAbsorption, a.byReturns, a.byBulk} {
		found = append(found, argue(s))
	}
	if w.Within != nil {
		closed, err := a.byClosure(s, w.Within)
		if err != nil {
			return err
		}
		found = append(found, closed)
	}
	found = slices.DeleteFunc(found, func(f *settling) bool { return f == nil })
	if len(found) == 0 {
		return fmt.Errorf("%w: nothing shows how the chain settles once it is in the set", chain.ErrUndecided)
	}
	soonest := slices.MinFunc(found, func(f, g *settling) int { return f.time.Cmp(g.time) })
	s.say("The set B is %s. A given function v lies between 1 and V = %s, and outside B it has Pv ≤ λv, with "+
		"1 − λ = %.6g. %s That is at most %s at t = %v.",
		nameSet(s.base.chain, a.set), a.highest, w.Loss, soonest.why, s.goals().near, soonest.time.Num())
	s.atMost(MixingTime, soonest.time)
	return nil
}

func (w *Drift) check(s *stepper) (*arrival, error) {
	if s.base == nil {
		return nil, errors.New("it needs an earlier structure step")
	}
	c := s.base.chain
	if err := checkSet(w.Set, c.Len()); err != nil {
		return nil, err
	}
	if len(w.Set) == 0 || len(w.Set) == c.Len() {
		return nil, errors.New("the set must have some of the states, and not all")
	}
	if !(w.Loss > 0 && w.Loss < 1) {
		return nil, errors.New("the loss must lie strictly between 0 and 1")
	}
	outside := enclose.Outside(c, w.Set)
	excess, err := enclose.Drift{F: w.Values, Scale: w.Loss, G: w.Values}.Range(s.meter, c, outside)
	if err != nil {
		return nil, err
	}
	if slices.Min(w.Values) < 1 {
		return nil, errors.New("no value may be below 1")
	}
	if excess.Hi.Sign() > 0 {
		return nil, fmt.Errorf("%w: Pv − λv may be as large as %s", chain.ErrUndecided, excess.Hi.Approx())
	}
	rate := one.Sub(frac.FromFloat(w.Loss))
	return &arrival{set: w.Set, rate: rate, highest: frac.FromFloat(slices.Max(w.Values))}, nil
}

// timeWithin returns a time by which the set has been reached, but for that chance.
func (a *arrival) timeWithin(chance frac.Frac) frac.Frac {
	return decayTime(a.highest.Quo(chance), a.rate)
}

// byAbsorption serves a set that is one absorbing state. Every start reaches it, so π is all there.
func (a *arrival) byAbsorption(s *stepper) *settling {
	z := a.set[0]
	if len(a.set) > 1 || !s.base.chain.Prob(z, z).Equal(one) {
		return nil
	}
	return &settling{a.timeWithin(s.goals().near), "That state is absorbing, so d(t) ≤ Vλᵗ."}
}

// byClosure serves a set that no move leaves. Every start reaches it, so π is the stationary law of the chain on the
// set alone, and the argument of byBulk applies. The rows of that chain are enclosed as in [Powers].
func (a *arrival) byClosure(s *stepper, within *Settled) (*settling, error) {
	steps, err := wholeTime(&within.Steps)
	if err != nil {
		return nil, err
	}
	const restrictingCharge = 500 // for each entry of the chain
	if err := s.meter.Spend(restrictingCharge * float64(s.base.chain.Entries())); err != nil {
		return nil, err
	}
	closed, err := s.base.chain.Restrict(a.set)
	if err != nil {
		return nil, err
	}
	target, err := measure(closed, within.Target)
	if err != nil {
		return nil, err
	}
	goal := s.goals().near
	settled := goal.Quo(frac.Int(SettledParts))
	_, _, err = enclose.NewPowers(closed, target).Confirm(s.meter, enclose.Bracket{Fast: steps}, settled)
	if err != nil {
		return nil, fmt.Errorf("within the set, numbered in its own order: %w", err)
	}
	tail := goal.Sub(settled)
	return &settling{a.timeWithin(tail).Add(within.Steps), fmt.Sprintf(
		"No move leaves B, and the rows of its own chain are within δ = %s of π after u = %v steps. "+
			"So d(t) ≤ δ + Vλ^{t − u}.", settled.Approx(), steps)}, nil
}

// byReturns serves a set that is one state z of a reversible chain. It needs neither π nor the gap.
//
// Let the eigenvalues other than the top one be μᵢ, with eigenfunctions φᵢ that are orthonormal under π. The distance
// from z has 4d(u)² ≤ Σφᵢ(z)²μᵢ²ᵘ. The mean of T from π is Σφᵢ(z)²/(1 − μᵢ), and by Jensen's inequality it is at most
// ln V/(1 − λ). See Aldous and Fill, "Reversible Markov Chains and Random Walks on Graphs", chapters 2 and 3. So
//
//	4d(u)² ≤ ln V · max (1 − μᵢ)μᵢ²ᵘ/(1 − λ).
//
// Without z the chain has no eigenvalue above λ, so by interlacing each μᵢ ≤ λ. On [0, λ] the maximum is at λ, once
// u ≥ λ/(2(1 − λ)). If each μᵢ ≥ −s, the negative ones give no more than that, once 2s²ᵘ ≤ (1 − λ)λ²ᵘ. With w the later
// of those two times, d(u) ≤ Cλᵘ for C = max(λ^−w, ½√ln V): after w by the above, and before it as Cλᵘ ≥ 1.
// That holds for negative u too. Putting u = t − T and taking the mean gives d(t) ≤ CVλᵗ from every start.
func (a *arrival) byReturns(s *stepper) *settling {
	c := s.base.chain
	if len(a.set) > 1 || s.base.spectrum == nil && !c.IsTree() {
		return nil
	}
	// A chain that holds with probability h has no eigenvalue below 2h − 1.
	lowerGap := s.given(LowerGap).Meet(Bound{Lower: new(c.Holding().Mul(two))}).Lower
	depth := frac.Max(frac.Frac{}, one.Sub(*lowerGap))
	if !depth.Less(a.rate) {
		return nil
	}
	loss, goal := one.Sub(a.rate), s.goals().near
	wait := frac.Max(a.rate.Quo(loss.Mul(two)).Ceil(), decayTime(two.Quo(loss), depth.Quo(a.rate).Pow(2)))
	// Squared, ½√ln V·Vλᵗ is at most the goal once this times (λ²)ᵗ is at most 1.
	scale := enclose.Log(a.highest).Hi.Mul(a.highest.Quo(goal.Mul(two)).Pow(2))
	time := frac.Max(wait.Add(a.timeWithin(goal)), decayTime(scale, a.rate.Pow(2)))
	reversible := "The chain is reversible"
	if s.base.spectrum == nil {
		reversible += ", since its moves form a tree"
	}
	return &settling{time, fmt.Sprintf("%s. It has no eigenvalue below −s, for s = %s, and w = %v is late enough. "+
		"So d(t) ≤ CVλᵗ.", reversible, depth.Approx(), wait.Num())}
}

// byBulk serves a set from which the chain is known to settle. The distance from a start never grows, so
// d(t + u) is at most the chance that T > t, and the worst distance after u steps from a start in the set.
func (a *arrival) byBulk(s *stepper) *settling {
	const tailParts = 8 // one of which is left for not having arrived
	goal := s.goals().near
	tail := goal.Quo(frac.Int(tailParts))
	wait, settles := s.settlingTime(a.set, goal.Sub(tail))
	if !settles {
		return nil
	}
	return &settling{a.timeWithin(tail).Add(wait), fmt.Sprintf(
		"From a start in the set, the spectral bound gives a distance of at most δ = %s after u = %v steps. "+
			"So d(t) ≤ δ + Vλ^{t − u}.", goal.Sub(tail).Approx(), wait.Num())}
}

// settlingTime returns a time after which every start in the set is within the goal of π, if the steps used give one.
// It is the bound of relaxationUpper, which holds for each start with that start's own mass in place of π₀.
func (s *stepper) settlingTime(set []int, goal frac.Frac) (frac.Frac, bool) {
	gap, lowerGap := s.given(Gap).Lower, s.given(LowerGap).Lower
	if !positive(gap) || !positive(lowerGap) {
		return frac.Frac{}, false
	}
	lambda := frac.Max(frac.Frac{}, one.Sub(frac.Min(*gap, *lowerGap)))
	if s.base.scaled != nil {
		return s.scaledSettlingTime(set, lambda, goal)
	}
	if s.base.spectrum == nil {
		return frac.Frac{}, false
	}
	pi := s.base.pi
	least := pi.Prob(slices.MinFunc(set, func(x, y int) int { return pi.Mass(x).Cmp(pi.Mass(y)) }))
	odds := one.Sub(least).Quo(least)
	return decayTime(odds.Quo(goal.Mul(two).Pow(2)), lambda.Pow(2)), true
}

// scaledSettlingTime is the same for the bound of scaledRelaxationUpper.
func (s *stepper) scaledSettlingTime(set []int, lambda, goal frac.Frac) (frac.Frac, bool) {
	rateMargin := s.base.displacement().Mul(two)
	rate := lambda.Add(rateMargin)
	logSpread, nearPi := s.base.scaled.LogSpreadOver(set)
	if !nearPi || !rate.Less(one) {
		return frac.Frac{}, false
	}
	return shrinkingTime(rate.Pow(2), logSpread, goal), true
}
