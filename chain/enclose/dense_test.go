package enclose

import (
	"context"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// full returns a reversible chain with no zero entry, whose rows all have the same total.
func full(n int) *chain.Chain {
	weights := make([][]int, n)
	for x := range weights {
		weights[x] = make([]int, n)
		weights[x][x] = 20 * n
		for y := range n {
			weights[x][y] += 1 + (x+y)%n%7
		}
	}
	return must(chain.FromWeights(weights))
}

func exactDistance(c *chain.Chain, start, time int) frac.Frac {
	pi := stationary(c)
	var sum frac.Frac
	for y, p := range c.After(start, time) {
		sum = sum.Add(p.Sub(pi.Prob(y)).Abs())
	}
	return sum.Quo(frac.Int(2))
}

func TestDenseProductsEncloseTheDistance(t *testing.T) {
	const n, time = 70, 3
	c := full(n)
	want := exactDistance(c, n-1, time)
	for level, width := range map[Precision]float64{Single: 1e-12, Double: 1e-12, 100: 1e-25, Exact: 0} {
		d := must(powersOf(c).Distances(meter(), level, big.NewInt(time), All(n), one))[n-1]
		require.True(t, d.Contains(want), "precision %d", level)
		require.LessOrEqual(t, d.Hi.Sub(d.Lo).Float(), width)
	}
}

func TestBothProductsOfWholeNumbersAgree(t *testing.T) {
	base := powersOf(full(20)).integerBase(90)
	require.True(t, base.suitsDenseProduct(base))
	square := base.Times(base).(*integerRows)
	for x, row := range base.rows {
		for k, entry := range base.mixture(row, new(big.Int)) {
			require.Equal(t, entry.column, square.rows[x][k].column)
			require.Zero(t, entry.value.Cmp(square.rows[x][k].value))
		}
	}
}

func TestEveryWayToStepCountsItsRoundings(t *testing.T) {
	const n, step = 70, 70 + 5
	c := full(n)
	p := powersOf(c)
	stepped := p.Base(Double).Pick([]int{4}).Step().Step()
	ctx := context.Background()
	for _, rows := range []Rows{stepped, p.densePower(ctx, []int{4}, 3), p.loneRow(ctx, 4, 3)} {
		require.EqualValues(t, 3*step, rows.(*floatRows).roundings)
		require.True(t, rows.Distance(0).Contains(exactDistance(c, 4, 3)))
	}
	require.True(t, must(p.Stepped(meter(), 3)).Distance(4).Contains(exactDistance(c, 4, 3)))
	require.ErrorIs(t, failure(p.Stepped(meter(), 1<<60)), chain.ErrTooLarge)
	require.ErrorContains(t, failure(p.Stepped(meter(), 0)), "must be positive")
}

// twoHalves returns a dense chain that keeps the parity of its state with probability 3/4, and is uniform given that.
// From any start, the distance from the uniform law after t steps is 2⁻ᵗ/2, so Dobrushin's inequality is sharp.
func twoHalves(n int) *chain.Chain {
	weights := make([][]int, n)
	for x := range weights {
		for y := range n {
			weights[x] = append(weights[x], 3-2*((x+y)%2))
		}
	}
	return must(chain.FromWeights(weights))
}

func TestContractionBoundsTheDistanceWithNoProduct(t *testing.T) {
	const n = 500
	p, m := powersOf(twoHalves(n)), meter()
	for time := 2; time <= 8; time++ {
		distance := twoTo(-time - 1)
		found := must(p.Exceeds(m, big.NewInt(int64(time)), All(n), distance.Mul(number("1.000001"))))
		require.Equal(t, noStart, found.Start)
		requireHolds(t, found.Distance, distance)
	}
	require.Equal(t, Budget, m.Left)
	margin := p.afterContraction(1).Sub(quarter).Float()
	require.InEpsilon(t, g(n+5)/2+2*g(n+6), margin, 0.05) // of which the first term is a fifth

	found := must(p.Exceeds(m, big.NewInt(2), All(n), twoTo(-3).Mul(number("0.999999"))))
	require.NotEqual(t, noStart, found.Start)
}

func TestContractionAllowsForATargetThatMoves(t *testing.T) {
	const n = 64
	c := twoHalves(n)
	// Every law tends to the uniform one, which is 1/10 from this target.
	target := measure(slices.Concat(slices.Repeat([]frac.Frac{frac.Int(2)}, n/2),
		slices.Repeat([]frac.Frac{frac.Int(3)}, n/2))...)
	require.True(t, number("0.1").Less(NewPowers(c, target).afterContraction(8)))
}

// After t steps the lazy walk on a long ring is on 2t + 1 states, each of which has more than its share.
func TestOneStartOfALargeChainIsEnclosed(t *testing.T) {
	const n, time = 100_001, 4
	d := must(powersOf(ring(n)).Distances(meter(), Single, big.NewInt(time), []int{n - 1}, one))[0]
	requireHolds(t, d, frac.New(n-2*time-1, n))
	require.Less(t, d.Hi.Sub(d.Lo).Float(), 1e-10)
}
