package enclose

import (
	"errors"
	"math/big"

	"github.com/rapidmix/rapidmix/chain/frac"
)

// This file allows for the distance of a target p from π.

// targetMargin returns the m for which, at any time t when it matters, the target p is within t·m of π.
//
// Let r = ‖pP − p‖, so that ‖pPᵗ − p‖ ≤ tr. If every row of Pᵗ is within ε of one law, then any two are
// within 2ε, and Pᵗ shrinks the distance between laws by that factor. So ‖π − p‖ ≤ 2ε‖π − p‖ + tr,
// or ‖π − p‖ ≤ tr/(1 − 2ε). Hence rows that are all within ε − tm of p are within ε of π. Conversely,
// if d(t) ≤ ε then every row is within ε + tm of p, so one row further away shows that τ > t.
func (p *Powers) targetMargin(eps frac.Frac) frac.Frac {
	if p.targetIsBalanced() { // which spares the long numbers of a residual
		return frac.Frac{}
	}
	return marginOfResidual(p.chain.Residual(p.target), eps)
}

func marginOfResidual(residual, eps frac.Frac) frac.Frac {
	return residual.Quo(frac.One().Sub(eps).Sub(eps))
}

func (p *Powers) targetIsBalanced() bool {
	pi, err := p.chain.Balance()
	return err == nil && pi.Equal(p.target)
}

// marginInFloats bounds [Powers.targetMargin] from above, in floating point. It reports false unless that is likely to
// serve as well at time t. Near τ a step changes the distance by about ε/t, and the margin counts t times.
func (p *Powers) marginInFloats(t, eps frac.Frac) (frac.Frac, bool) {
	const spare = 16
	if p.targetIsBalanced() {
		return frac.Frac{}, false
	}
	residual := p.floatResidual()
	width := marginOfResidual(residual.Hi.Sub(residual.Lo), eps)
	isSharp := width.Mul(t).Mul(t).Mul(frac.Int(spare)).Less(eps)
	return marginOfResidual(residual.Hi, eps), isSharp
}

// pushedTarget returns the one row pP.
func (p *powersBase) pushedTarget() *floatRows {
	const targetRoundings float64 = 3
	pushed := p.zeroRows(1, targetRoundings+p.stepRoundings())
	for x, mass := range p.targetFloats {
		moves := p.chain.Row(x)
		for i := range moves.Len() {
			pushed.data[moves.To(i)] += mass * moves.Float(i)
		}
	}
	return pushed
}

// confirmRows is [Bracket.confirm] with the margin of the target. The rough margin goes first, since the exact one
// takes long numbers. If that leaves any doubt its charges are dropped and the exact margin decides, so a step may
// take up to twice the work that it is charged.
func (p *Powers) confirmRows(
	m *Meter, b Bracket, rows exceeder, states int, eps frac.Frac,
) (slow, fast Interval, err error) {
	roughMargin, isSharp := p.marginInFloats(b.latest(), eps)
	if isSharp {
		trial := *m
		slow, fast, err = b.confirm(&trial, rows, states, eps, roughMargin)
		if err == nil || m.Err() != nil || isRefutedOutright(err, slow, fast, eps) {
			*m = trial
			return slow, fast, err
		}
	}
	return b.confirm(m, rows, states, eps, p.targetMargin(eps))
}

// latest returns the later of the bracket's times, or 0.
func (b Bracket) latest() (t frac.Frac) {
	for _, side := range []*big.Int{b.Slow, b.Fast} {
		if side != nil {
			t = frac.Max(t, frac.FromInt(side))
		}
	}
	return t
}

// isRefutedOutright reports a refutation by a distance that is on the wrong side of ε itself.
func isRefutedOutright(err error, slow, fast Interval, eps frac.Frac) bool {
	refutation, isRefuted := errors.AsType[*Refutation](err)
	if !isRefuted {
		return false
	}
	if refutation.Start == noStart {
		return !eps.Less(slow.Hi)
	}
	return eps.Less(fast.Lo)
}
