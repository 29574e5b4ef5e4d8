package mixing_test

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/law"
	"github.com/rapidmix/rapidmix/chain/mixing"
	"github.com/rapidmix/rapidmix/checks"
	"github.com/rapidmix/rapidmix/gen"
	"github.com/rapidmix/rapidmix/testdata/oracle"
)

func TestReference(t *testing.T) {
	oracle.Reference(t, func(t *testing.T, in oracle.Instance) {
		for den, want := range map[int64]int64{4: in.Tau4, 100: in.Tau100} {
			tau, err := mixing.Time(t.Context(), in.Chain, frac.New(1, den))
			require.NoError(t, err)
			require.Equal(t, fmt.Sprint(want, want), fmt.Sprint(tau.Lower, tau.Upper))
		}
		if in.TauRel > 0 {
			steps, err := mixing.PointwiseTime(t.Context(), in.Chain, frac.New(1, 4))
			require.NoError(t, err)
			require.Equal(t, in.TauRel, steps)
		}
		if in.H != nil {
			h, err := mixing.NewHitting(t.Context(), in.Chain)
			require.NoError(t, err)
			oracle.Equal(t, *in.H, h.Mixing())
		}
	})
}

func TestDistanceHoldsTheTruth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := rapid.OneOf(gen.Reversible(gen.Size{}), gen.NonReversible(gen.Size{}),
			gen.NearlyDecomposable(gen.Size{})).Draw(t, "chain")
		steps := rapid.IntRange(0, 60).Draw(t, "steps")
		truth, pi := oracle.Of(c).Distances(big.NewInt(int64(steps))), must(c.Stationary(t.Context()))
		for _, level := range []enclose.Precision{enclose.Single, enclose.Double, 70, enclose.Exact} {
			found := must(enclose.NewPowers(c, pi).Distances(enclose.NewMeter(t.Context()), level,
				big.NewInt(int64(steps)), enclose.All(c.Len()), frac.One()))
			for x, d := range found {
				require.True(t, d.Contains(frac.FromRat(truth[x])), "%v at precision %d", d, level)
				require.Less(t, d.Hi.Sub(d.Lo).Float(), 1e-3)
			}
		}
		require.True(t, must(mixing.Distance(t.Context(), c, steps, 1)).Contains(frac.FromRat(truth[1])))
	})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestEstimateStationary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := gen.NonReversible(gen.Size{States: 60}).Draw(t, "chain")
		pi, residual, err := mixing.EstimateStationary(t.Context(), c)
		require.NoError(t, err)
		require.Less(t, residual, 1e-14)
		require.InEpsilonSlice(t, must(c.Stationary(t.Context())).Floats(), pi, 1e-11) // elimination never subtracts
	})
}

// Two expanders are too wide to eliminate, and joined too weakly to step. Each move is a permutation within a half,
// or from one half to the other, so π is uniform on each half, and the halves weigh 3 to 1.
func TestEstimateStationaryOfAWideSlowChain(t *testing.T) {
	const half, total = 30_000, 3_000_000
	r := law.New(1, 0)
	moves := [][]int{r.Perm(half), r.Perm(half), r.Perm(half)}
	var b chain.Builder
	for side, leaving := range []int64{1, 3} {
		for x := range half {
			for _, move := range moves {
				b.Add(side*half+move[x], frac.New(total-leaving, 3))
			}
			b.Add((1-side)*half+x, frac.Int(leaving))
			b.EndRow()
		}
	}
	pi, residual, err := mixing.EstimateStationary(t.Context(), must(b.Chain()))
	require.NoError(t, err)
	require.Less(t, residual, 1e-14)
	want := slices.Concat(slices.Repeat([]float64{0.75 / half}, half), slices.Repeat([]float64{0.25 / half}, half))
	require.InEpsilonSlice(t, want, pi, 1e-7) // the residual over the gap, with room to spare
}

func TestStoppingRules(t *testing.T) {
	c := chain.MustParse("1/2 1/2 0; 1/4 1/2 1/4; 1 0 0")
	h := must(mixing.NewHitting(t.Context(), c))
	oracle.Equal(t, frac.Int(2), h.Time(0, 1))
	oracle.Equal(t, frac.Int(8), h.Time(0, 2))
	require.NoError(t, checks.StoppingRule(c, must(mixing.Simple(t.Context(), c, 2))))
	require.NoError(t, checks.StoppingRule(c, h.Optimal(2)))
	require.ErrorIs(t, checks.StoppingRule(c, func(r law.Rand) (int, int) { return c.Step(c.Step(2, r), r), 2 }),
		checks.ErrViolated)

	mean, _ := h.Exits(c.After(2, 0))
	total, r := 0, law.New(1, 0)
	for rule, i := h.Optimal(2), 0; i < 100_000; i++ {
		_, steps := rule(r)
		total += steps
	}
	require.InDelta(t, mean.Float(), float64(total)/1e5, 0.03) // over six standard errors
}

// A lazy cycle this long is too slow to step, so τ comes from its eigenpairs. By symmetry, stepping one
// start gives the same answer.
func TestSlowCycle(t *testing.T) {
	const n = 500
	var b chain.Builder
	for x := range n {
		b.Add((x+n-1)%n, frac.Int(1))
		b.Add(x, frac.Int(2))
		b.Add((x+1)%n, frac.Int(1))
		b.EndRow()
	}
	tau := must(mixing.Time(t.Context(), must(b.Chain()), frac.New(1, 4)))
	require.True(t, tau.Exact())

	now, next, steps := make([]float64, n), make([]float64, n), int64(0)
	now[0] = 1
	for distance := 1.0; distance > 0.25; steps++ {
		distance = 0
		for x := range next {
			next[x] = now[(x+n-1)%n]/4 + now[x]/2 + now[(x+1)%n]/4
			distance += max(0, next[x]-1.0/n)
		}
		now, next = next, now
	}
	require.Equal(t, steps, tau.Upper.Num().Int64())
}
