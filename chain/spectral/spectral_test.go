package spectral_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/spectral"
	"github.com/rapidmix/rapidmix/gen"
	"github.com/rapidmix/rapidmix/testdata/oracle"
)

func TestReference(t *testing.T) {
	oracle.Reference(t, func(t *testing.T, in oracle.Instance) {
		gap, err := spectral.Gap(t.Context(), in.Chain, 1e-6)
		if !in.Reversible {
			require.Error(t, err)
			return
		}
		require.True(t, gap.Contains(frac.One().Sub(*in.Lambda1)), gap)
		require.LessOrEqual(t, gap.Hi.Sub(gap.Lo).Float(), 1e-6*gap.Lo.Float())
		least, err := spectral.Least(t.Context(), in.Chain, 1e-6)
		require.NoError(t, err)
		require.InDelta(t, in.LambdaMin.Float(), least.Float(), 2e-6)
	})
}

func TestBoundsHoldTheTruth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := gen.Size{States: 6}
		c := rapid.OneOf(gen.Reversible(size), gen.BirthDeath(size), gen.NearlyDecomposable(size)).Draw(t, "chain")
		precision, truth := rapid.SampledFrom([]float64{0.1, 1e-6, 1e-20}).Draw(t, "precision"), oracle.Of(c)
		gap, err := spectral.Gap(t.Context(), c, precision)
		require.NoError(t, err)
		require.LessOrEqual(t, gap.Hi.Sub(gap.Lo).Float(), precision*gap.Lo.Float())
		above, _ := truth.Eigenvalues(frac.One().Sub(gap.Lo).Rat())
		_, below := truth.Eigenvalues(frac.One().Sub(gap.Hi).Rat())
		require.True(t, above == 1 && below <= c.Len()-2, gap)

		least, err := spectral.Least(t.Context(), c, precision)
		require.NoError(t, err)
		_, below = truth.Eigenvalues(least.Lo.Rat())
		above, _ = truth.Eigenvalues(least.Hi.Rat())
		require.True(t, below == 0 && above < c.Len(), least)

		q := frac.New(rapid.Int64Range(-6, 6).Draw(t, "sixths"), 6)
		above, below = truth.Eigenvalues(q.Rat())
		greater, equal, err := spectral.Compare(c, q)
		require.NoError(t, err)
		require.Equal(t, []int{above, c.Len() - above - below}, []int{greater, equal})
	})
}

// The lazy walk on K₂,₆₆ has the eigenvalue 1/2 sixty-six times.
func TestRepeatedEigenvalue(t *testing.T) {
	hub := func(x int) string {
		row := fmt.Sprintf("%d:1/2", x)
		for leaf := range 66 {
			row += fmt.Sprintf(" %d:1/132", 2+leaf)
		}
		return row
	}
	rows := hub(0) + ";" + hub(1)
	for leaf := range 66 {
		rows += fmt.Sprintf("; 0:1/4 1:1/4 %d:1/2", 2+leaf)
	}
	for _, precision := range []float64{1e-6, 1e-9, 1e-12} {
		gap, err := spectral.Gap(t.Context(), chain.MustParse(rows), precision)
		require.NoError(t, err)
		require.True(t, gap.Contains(frac.New(1, 2)), gap)
		require.LessOrEqual(t, gap.Hi.Sub(gap.Lo).Float(), precision/2)
	}
}

// The walk on a torus has known eigenvalues, and is large enough for sparse elimination.
func TestTorus(t *testing.T) {
	const rows, columns = 45, 61
	var b chain.Builder
	for x := range rows * columns {
		i, j := x/columns, x%columns
		for _, y := range []int{(i+1)%rows*columns + j, (i+rows-1)%rows*columns + j, i*columns + (j+1)%columns,
			i*columns + (j+columns-1)%columns} {
			b.Add(y, frac.One())
		}
		b.EndRow()
	}
	c, err := b.Chain()
	require.NoError(t, err)
	gap, err := spectral.Gap(t.Context(), c, 1e-6)
	require.NoError(t, err)
	require.True(t, gap.Contains(frac.FromFloat((1-math.Cos(2*math.Pi/columns))/2)), gap)
	require.InEpsilon(t, gap.Lo.Float(), gap.Hi.Float(), 1e-6)
	least, err := spectral.Least(t.Context(), c, 1e-3)
	require.NoError(t, err)
	require.True(t, least.Contains(frac.FromFloat(-(math.Cos(math.Pi/rows)+math.Cos(math.Pi/columns))/2)), least)
}

func TestPrecisionOutOfRange(t *testing.T) {
	c := chain.MustParse("0.9 0.1; 0.2 0.8")
	for _, precision := range []float64{0, -1, math.NaN(), math.Inf(1)} {
		_, err := spectral.Gap(t.Context(), c, precision)
		require.ErrorContains(t, err, "must be positive")
		_, err = spectral.Least(t.Context(), c, precision)
		require.ErrorContains(t, err, "must be positive")
	}
}

// countingJudge counts the factorisations that a search asks for.
type countingJudge struct {
	spectral.Judge
	counts int
}

func (j *countingJudge) Inertia(q enclose.Count) (bool, error) {
	j.counts++
	return j.Judge.Inertia(q)
}

// The eigenvalues of a long queue crowd the edge of its spectrum, so an estimate of the gap is a little high.
func TestAnEstimateThatIsALittleHighNeedsNoBisection(t *testing.T) {
	const n = 5000
	var b chain.Builder
	for x := range n {
		b.Add(max(0, x-1), frac.Int(3))
		b.Add(x, frac.Int(3))
		b.Add(min(n-1, x+1), frac.Int(2))
		b.EndRow()
	}
	c, err := b.Chain()
	require.NoError(t, err)
	search, err := spectral.New(t.Context(), c)
	require.NoError(t, err)
	judge := &countingJudge{Judge: search.Judge}
	search.Judge = judge
	gap, err := search.Gap(0.01, false)
	require.NoError(t, err)
	require.True(t, gap.Contains(frac.FromFloat((5-2*math.Sqrt(6)*math.Cos(math.Pi/n))/8)))
	require.LessOrEqual(t, gap.Hi.Float(), 1.01*gap.Lo.Float())
	require.LessOrEqual(t, judge.counts, 4)
}
