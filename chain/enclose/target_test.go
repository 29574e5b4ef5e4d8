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
	requireVerdictsNearRoot(t, coin, target, Bracket{Fast: big.NewInt(1)}, room, number("0.00201"), number("0.002"))
}

// At time 1 the first row of this chain is 0.39 from the target, which one step moves by 0.002.
func TestTheRoughMarginNeverLosesALowerBound(t *testing.T) {
	c := chain.MustParse("9/10 1/10; 1/10 9/10")
	target := measure(number("0.51"), number("0.49"))
	room := func(eps frac.Frac) frac.Frac {
		return number("0.39").Sub(eps).Sub(number("0.002").Quo(one.Sub(eps).Sub(eps)))
	}
	requireVerdictsNearRoot(t, c, target, Bracket{Slow: big.NewInt(1)}, room, number("0.38"), number("0.39"))
}

// requireVerdictsNearRoot bisects between an ε that passes and one that fails.
// The bracket must be confirmed just where the room is positive.
func requireVerdictsNearRoot(
	t *testing.T, c *chain.Chain, target *chain.Measure, b Bracket,
	room func(eps frac.Frac) frac.Frac, passing, failing frac.Frac,
) {
	for range 70 { // which ends far inside the error of the rough margin
		middle := passing.Add(failing).Quo(frac.Int(2))
		passes := room(middle).Sign() > 0
		_, _, err := NewPowers(c, target).Confirm(meter(), b, middle)
		require.Equal(t, passes, err == nil, "ε = %v", middle)
		if passes {
			passing = middle
		} else {
			failing = middle
		}
	}
}
