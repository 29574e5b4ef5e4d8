package spectral

import (
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// An end is one end of [−1, 1].
type end int

const (
	upperEnd end = iota
	lowerEnd
)

// A presence is what a count claims of the eigenvalues near an end, leaving out the top one.
type presence int

const (
	noEigenvalue presence = iota
	someEigenvalue
)

// countNear offers the judge the claim that some eigenvalue, or none, is within that distance of an end.
func (s *Search) countNear(e end, claim presence, distance frac.Frac, precision float64) (bool, error) {
	q := enclose.Count{Slack: distance.Mul(frac.FromFloat(min(precision, 1) / 10)).RoundDown(1)}
	if e == upperEnd {
		q.Threshold = one.Sub(distance)
		q.Count = 1 // the top eigenvalue
	} else {
		q.Threshold = distance.Sub(one)
		q.Below = true
	}
	if claim == someEigenvalue {
		q.AtLeast = true
		q.Count++
	}
	return s.Count(q)
}

// A bracketing narrows an interval that holds the distance from an end to the nearest eigenvalue.
type bracketing struct {
	*Search
	end       end
	known     enclose.Interval
	precision float64
	slack     float64   // the relative room that the judge is given for rounding
	goal      frac.Frac // the ratio of the ends that is precise enough
}

// bracket narrows the interval by counting eigenvalues. It tries either side of the guess, then a little below it,
// and then bisects.
func (s *Search) bracket(e end, known enclose.Interval, guess frac.Frac, precision float64) enclose.Interval {
	const maxRounds, maxGuessBits = 200, 20_000
	b := &bracketing{s, e, known, precision, precision, one.Add(frac.FromFloat(precision))}
	if err := b.tryNear(guess); err != nil {
		return b.known
	}
	for round := 0; round < maxRounds && !b.precise(); round++ {
		guess = middle(b.known)
		if guess.Bits() > maxGuessBits {
			break
		}
		narrowed, err := b.tryAround(guess)
		if err != nil || !narrowed && !b.demandFixedPoint() {
			break
		}
	}
	return b.known
}

// tryNear tries around the guess, and then further below it until the lower end has moved. An estimate approaches the
// edge of the spectrum from within, and where eigenvalues crowd there it stops a little short.
func (b *bracketing) tryNear(guess frac.Frac) error {
	retreats := []float64{0, 0.5, 4} // in multiples of the precision
	lowest := b.known.Lo
	for _, retreat := range retreats {
		lower := guess.Quo(one.Add(frac.FromFloat(retreat * b.precision)))
		hasMoved := lowest.Less(b.known.Lo)
		if b.precise() || hasMoved || lower.Sign() == 0 || !b.known.Contains(lower) {
			break
		}
		if _, err := b.tryAround(lower); err != nil {
			return err
		}
	}
	return nil
}

func (b *bracketing) precise() bool { return !b.known.Lo.Mul(b.goal).Less(b.known.Hi) }

// tryAround tries to move the ends of the interval to just either side of the guess.
func (b *bracketing) tryAround(guess frac.Frac) (narrowed bool, err error) {
	nudge := one.Add(frac.FromFloat(min(b.precision, 1) / 4))
	lo := guess.Quo(nudge).RoundDown(digits(b.precision))
	hi := guess.Mul(nudge).RoundUp(digits(b.precision))
	if b.known.Lo.Less(lo) {
		shown, err := b.countNear(b.end, noEigenvalue, lo, b.slack)
		if err != nil {
			return false, err
		}
		if shown {
			b.known.Lo, narrowed = lo, true
		}
	}
	if hi.Less(b.known.Hi) && !b.precise() {
		shown, err := b.countNear(b.end, someEigenvalue, hi, b.slack)
		if err != nil {
			return false, err
		}
		if shown {
			b.known.Hi, narrowed = hi, true
		}
	}
	return narrowed, nil
}

// demandFixedPoint lowers the slack until the judge must count in fixed point, and reports whether that
// is new and affordable. Tiny pivots, as at a repeated eigenvalue, spoil floating point but not that.
func (b *bracketing) demandFixedPoint() bool {
	const fixedPointSlack, maxWork = 1e-14, 1e6
	plan := b.plan()
	if b.slack <= fixedPointSlack || plan == nil || plan.Work > maxWork {
		return false
	}
	b.slack = fixedPointSlack
	return true
}

// middle splits an interval of positive numbers evenly in the exponent while it is wide. With no lower
// end yet, it squares the upper one, so as to reach a tiny gap quickly.
func middle(a enclose.Interval) frac.Frac {
	if a.Lo.Sign() == 0 {
		return a.Hi.Mul(a.Hi).Quo(frac.Int(8))
	}
	if doublings := a.Hi.Quo(a.Lo).Floor().Num().BitLen(); doublings > 2 {
		return a.Lo.Mul(two.Pow(doublings / 2))
	}
	return a.Lo.Add(a.Hi).Quo(two)
}
