package enclose

import (
	"math/big"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
)

func TestResidualInFloatsHoldsTheExactOne(t *testing.T) {
	eachTwoStates(func(c *chain.Chain, p, q frac.Frac) {
		// One step takes (1/3, 2/3) to a law whose first mass is this much larger.
		moved := q.Add(q).Sub(p).Quo(frac.Int(3))
		requireHolds(t, NewPowers(c, measure(one, frac.Int(2))).floatResidual(), moved.Abs())
	})
	require.EqualValues(t, 3+2+5, powersOf(coin).pushedTarget().roundings)
}

// The rows of the coin are 1/1000 from this target, and so is its step. At time 1 the margin is 1/1000/(1 − 2ε).
// So the claim τ ≤ 1 passes from the root of ε − 1/1000/(1 − 2ε) = 1/1000 up, which is about 0.002004.
func TestTheRoughMarginNeverChangesTheVerdict(t *testing.T) {
	target := measure(number("0.501"), number("0.499"))
	room := func(eps frac.Frac) frac.Frac {
		return eps.Sub(number("0.001").Quo(one.Sub(eps).Sub(eps))).Sub(number("0.001"))
	}
	below, above := number("0.002"), number("0.00201")
	for range 70 { // which ends far inside the error of the rough margin
		middle := below.Add(above).Quo(frac.Int(2))
		passes := room(middle).Sign() > 0
		_, _, err := NewPowers(coin, target).Confirm(meter(), Bracket{Fast: big.NewInt(1)}, middle)
		require.Equal(t, passes, err == nil, "ε = %v", middle)
		if passes {
			above = middle
		} else {
			below = middle
		}
	}
}

// At time 1 the first row of this chain is 0.39 from the target, which one step moves by 0.002.
func TestTheRoughMarginNeverLosesALowerBound(t *testing.T) {
	c := chain.MustParse("9/10 1/10; 1/10 9/10")
	target := measure(number("0.51"), number("0.49"))
	room := func(eps frac.Frac) frac.Frac {
		return number("0.39").Sub(eps).Sub(number("0.002").Quo(one.Sub(eps).Sub(eps)))
	}
	below, above := number("0.38"), number("0.39")
	for range 70 {
		middle := below.Add(above).Quo(frac.Int(2))
		passes := room(middle).Sign() > 0
		_, _, err := NewPowers(c, target).Confirm(meter(), Bracket{Slow: big.NewInt(1)}, middle)
		require.Equal(t, passes, err == nil, "ε = %v", middle)
		if passes {
			below = middle
		} else {
			above = middle
		}
	}
}
