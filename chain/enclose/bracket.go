package enclose

import (
	"errors"
	"fmt"
	"math/big"

	"github.com/rapidmix/rapidmix/chain/frac"
)

// Bracket claims that Slow < τ(ε) ≤ Fast. A nil side claims nothing.
type Bracket struct {
	Start      int // still further than ε from π at time Slow
	Slow, Fast *big.Int
}

// Refutation says which side of a [Bracket] could not be confirmed.
type Refutation struct {
	Start int // is too far at time Fast, or −1 if the bracket's start is too near at time Slow
	Time  *big.Int
}

func (r *Refutation) Error() string {
	if r.Start == noStart {
		return fmt.Sprintf("the start is not shown to be further than ε after %v steps", r.Time)
	}
	return fmt.Sprintf("state %d is not shown to be within ε after %v steps", r.Start, r.Time)
}

// Confirm proves the bracket for 0 < ε < 1/2, and returns the distances from the target that show it.
// The target need not be π. A side that fails gives a [*Refutation].
func (p *Powers) Confirm(m *Meter, b Bracket, eps frac.Frac) (slow, fast Interval, err error) {
	if err := b.check(p.chain.Len(), eps); err != nil {
		return slow, fast, err
	}
	return p.confirmRows(m, b, p, p.chain.Len(), eps)
}

// Confirm proves the bracket for 0 < ε < 1/2, and returns the distances from π that show it.
// A side that fails gives a [*Refutation].
//
// Under a scaling the distances are those of P' from its own law p. The rows of P are within tη of its rows.
// One step of P moves p by at most η, so p is within tη/(1 − 2ε) of π, as for [Powers.Confirm].
func (l *LowRank) Confirm(m *Meter, b Bracket, eps frac.Frac) (slow, fast Interval, err error) {
	if err := b.check(len(l.top), eps); err != nil {
		return slow, fast, err
	}
	rowsMargin := l.imbalance
	lawMargin := l.imbalance.Quo(frac.One().Sub(eps).Sub(eps))
	return b.confirm(m, l, len(l.top), eps, rowsMargin.Add(lawMargin))
}

func (b Bracket) check(states int, eps frac.Frac) error {
	return errors.Join(checkStates([]int{b.Start}, states), checkEpsilon(eps))
}

// exceeder is a [Powers] or a [LowRank].
type exceeder interface {
	Exceeds(m *Meter, t *big.Int, starts []int, bound frac.Frac) (Excess, error)
}

// confirm checks each side against ε, moved in the safe direction by stepMargin for each step.
func (b Bracket) confirm(
	m *Meter, rows exceeder, states int, eps, stepMargin frac.Frac,
) (slow, fast Interval, err error) {
	if b.Slow != nil {
		bound := eps.Add(frac.FromInt(b.Slow).Mul(stepMargin))
		found, err := rows.Exceeds(m, b.Slow, []int{b.Start}, bound)
		if err != nil {
			return slow, fast, err
		}
		slow = found.Distance
		if found.Start == noStart {
			return slow, fast, &Refutation{noStart, b.Slow}
		}
	}
	if b.Fast != nil {
		bound := eps.Sub(frac.FromInt(b.Fast).Mul(stepMargin))
		found, err := rows.Exceeds(m, b.Fast, All(states), bound)
		if err != nil {
			return slow, fast, err
		}
		fast = found.Distance
		if found.Start != noStart {
			return slow, fast, &Refutation{found.Start, b.Fast}
		}
	}
	return slow, fast, nil
}
