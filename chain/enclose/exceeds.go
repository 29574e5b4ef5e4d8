package enclose

import (
	"math/big"

	"github.com/rapidmix/rapidmix/chain/frac"
)

// Excess is the answer to whether some start is further than a bound.
type Excess struct {
	Start    int      // one that is, or −1 if none is
	Distance Interval // of that start, or else of the furthest
}

const noStart = -1

// Exceeds decides whether some start is further than the bound from the target after t steps.
// It raises the precision as far as the budget allows, up to exact fractions, in which a tie
// counts as not further. If none decides, the error is [chain.ErrUndecided].
func (p *Powers) Exceeds(m *Meter, t *big.Int, starts []int, bound frac.Frac) (Excess, error) {
	if err := checkQuestion(t, starts, p.chain.Len()); err != nil {
		return Excess{}, err
	}
	if p.mayContractAtOnce(t, len(starts)) {
		furthest := p.afterContraction(t.Int64())
		if !bound.Less(furthest) {
			return Excess{noStart, Interval{Hi: furthest}}, m.Err()
		}
	}
	comparison := newComparison(starts, bound)
	for _, level := range precisionsFor(t) {
		if !p.worthTrying(m, level, t, len(comparison.open)) {
			continue
		}
		found, err := p.Distances(m, level, t, comparison.open, bound)
		if err != nil {
			return Excess{}, err
		}
		answer, decided := comparison.record(found)
		if decided {
			return answer, nil
		}
	}
	return Excess{}, errImprecise
}

// precisionsFor returns the precisions in which to try Pᵗ, in turn. Like the tariff, they belong to
// the certificate format. Fixed point loses about as many bits as t has, and near τ the distance
// changes by about 1/t in a step, so it starts at twice the length of t and some to spare.
func precisionsFor(t *big.Int) []Precision {
	fine := Precision(2*t.BitLen() + 96)
	return []Precision{Single, Double, fine, Exact, 4*fine + 4096}
}

// worthTrying reports whether a precision is likely to be sharp enough, and within the budget.
// No bound rests on it, but it belongs to the certificate format.
func (p *Powers) worthTrying(m *Meter, level Precision, t *big.Int, starts int) bool {
	const usefulSingleError, usefulDoubleError = 2e-3, 0.1
	roundings := toFloat(t) * p.stepRoundings()
	switch level {
	case Single:
		sharp := gammaAt(roundings, singleRoundoff) <= usefulSingleError
		return sharp && p.distancesCost(Single, t, starts) <= p.distancesCost(Double, t, starts)
	case Double:
		return gamma(roundings) <= usefulDoubleError
	}
	return p.distancesCost(level, t, starts) <= m.Left
}

// comparison gathers what ever narrower intervals show about the distances of some starts.
type comparison struct {
	bound    frac.Frac
	open     []int    // the starts whose distance may lie on either side of the bound
	furthest Interval // the largest distance of those shown to be within it
}

func newComparison(starts []int, bound frac.Frac) *comparison {
	return &comparison{bound: bound, open: starts}
}

// record takes an interval for each open start, and returns the answer if there now is one.
func (c *comparison) record(found []Interval) (answer Excess, decided bool) {
	var stillOpen []int
	beyond := Excess{Start: noStart}
	for i, d := range found {
		isWithin, isBeyond := !c.bound.Less(d.Hi), c.bound.Less(d.Lo)
		switch {
		case isWithin:
			c.furthest = c.furthest.Max(d)
		case !isBeyond:
			stillOpen = append(stillOpen, c.open[i])
		case beyond.Start == noStart || beyond.Distance.Lo.Less(d.Lo):
			beyond = Excess{c.open[i], d}
		}
	}
	c.open = stillOpen
	if beyond.Start != noStart {
		return beyond, true
	}
	return Excess{noStart, c.furthest}, len(stillOpen) == 0
}
