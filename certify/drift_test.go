package certify

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rapidmix/rapidmix/certify/verify"
	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// birthDeath returns the chain that steps down, holds and steps up with those weights. A step past an end holds.
func birthDeath(t *testing.T, n int, weights func(x int) (down, hold, up int64)) *chain.Chain {
	var b chain.Builder
	for x := range n {
		down, hold, up := weights(x)
		b.Add(max(0, x-1), frac.Int(down))
		b.Add(x, frac.Int(hold))
		b.Add(min(n-1, x+1), frac.Int(up))
		b.EndRow()
	}
	c, err := b.Chain()
	require.NoError(t, err)
	return c
}

func fairRuin(x int) (down, hold, up int64)  { return 1, 0, min(1, int64(x)) }
func stableQueue(int) (down, hold, up int64) { return 3, 3, 2 }

// doubleWell has 200 states, of which the lightest have about e⁻³⁶ of the mass of the heaviest.
func doubleWell(x int) (down, hold, up int64) {
	const total = 3000
	energy := func(x int) float64 { return 4 * math.Pow(math.Pow(float64(x)/50-2, 2)-1, 2) }
	weight := func(y int) int64 { return int64(total / 3 * math.Exp(min(0, energy(x)-energy(y)))) }
	return weight(x - 1), total - weight(x-1) - weight(x+1), weight(x + 1)
}

// reread returns the proof's certificate as another reader would have it.
func reread(t *testing.T, proof *verify.Proof) *verify.Certificate {
	text, err := proof.Certificate().Encode()
	require.NoError(t, err)
	certificate, err := verify.Decode(bytes.NewReader(text))
	require.NoError(t, err)
	return certificate
}

func TestAnAnchorEnclosesTheExactTime(t *testing.T) {
	for name, c := range map[string]struct {
		weights func(int) (down, hold, up int64)
		width   float64
	}{"ruin": {fairRuin, 3}, "queue": {stableQueue, 2.5}, "well": {doubleWell, 7}} {
		p := listedProver(t, birthDeath(t, 200, c.weights))
		require.True(t, isAnchored(p), name)
		require.NoError(t, byAnchor(p))
		require.Empty(t, p.shortfalls, name)
		b := p.best(verify.MixingTime)
		require.Less(t, b.Upper.Float()/b.Lower.Float(), c.width, name)
		exact, err := Prove(t.Context(), p.chain, Options{Method: Powers})
		require.NoError(t, err)
		require.True(t, exact.Bound(verify.MixingTime).Implies(b), name)
	}
}

// ruinIntoARing is a fair walk on a line, whose end leads into a ring that drifts one way and is never left.
func ruinIntoARing(t *testing.T, line, ring int) *chain.Chain {
	var b chain.Builder
	for x := range ring {
		b.Add(x, frac.Int(int64(1+x%3)))
		b.Add((x+1)%ring, frac.One())
		b.EndRow()
	}
	for x := ring; x < ring+line; x++ {
		b.Add(x-1, frac.One())
		b.Add(min(x+1, ring+line-1), frac.One())
		b.EndRow()
	}
	c, err := b.Chain()
	require.NoError(t, err)
	return c
}

func TestAClosedClassEnclosesTheExactTime(t *testing.T) {
	// The line is the slower part, then neither is, and then the ring.
	for _, size := range [][2]int{{200, 2}, {60, 50}, {100, 100}} {
		p := listedProver(t, ruinIntoARing(t, size[0], size[1]))
		require.True(t, isAnchored(p))
		require.NoError(t, byAnchor(p))
		require.Empty(t, p.shortfalls)
		b := p.best(verify.MixingTime)
		require.Less(t, b.Upper.Float()/b.Lower.Float(), 10.0, size)
		exact, err := Prove(t.Context(), p.chain, Options{Method: Powers})
		require.NoError(t, err)
		require.True(t, exact.Bound(verify.MixingTime).Implies(b), size)
	}
}

func TestALargeChainThatEndsInAClassGetsBothBounds(t *testing.T) {
	const line = 10_000
	c := ruinIntoARing(t, line, 30)
	result, err := Prove(t.Context(), c, Options{})
	require.NoError(t, err)
	b := result.Bound(verify.MixingTime)
	tau := frac.FromFloat(math.Log(16/math.Pi) * 8 * line * line / (math.Pi * math.Pi)) // by the slowest mode
	require.True(t, verify.Bound{Lower: &tau, Upper: &tau}.Implies(b))
	require.Less(t, b.Upper.Float()/b.Lower.Float(), 3.5)
	_, err = verify.Verify(t.Context(), reread(t, result.Proof), verify.Subject{Chain: c})
	require.NoError(t, err)
}

func TestTheBulkSharpensTheSpectralBound(t *testing.T) {
	p := listedProver(t, birthDeath(t, 200, doubleWell))
	require.NoError(t, byRoughGap(p))
	plain := p.best(verify.MixingTime).Upper.Float()
	require.NoError(t, byBulk(p))
	sharper := p.best(verify.MixingTime)
	require.Less(t, sharper.Upper.Float(), plain/3)
	require.NoError(t, byPowers(p))
	require.True(t, p.best(verify.MixingTime).Exact())
	require.True(t, p.best(verify.MixingTime).Implies(sharper))
}

func TestTheBulkSharpensAScaledBound(t *testing.T) {
	p := listedProver(t, birthDeath(t, 200, doubleWell))
	judge := p.scaledEigenvalues()
	require.NoError(t, judge.boundTime(roughPrecision))
	plain := p.best(verify.MixingTime).Upper.Float()
	p.boundByBulk(judge.base)
	sharper := p.best(verify.MixingTime)
	require.Less(t, sharper.Upper.Float(), plain/3)
	require.NoError(t, byPowers(p))
	require.True(t, p.best(verify.MixingTime).Exact())
	require.True(t, p.best(verify.MixingTime).Implies(sharper))
}

func TestALargeDriftIsCheckedAtEveryState(t *testing.T) {
	const n = 10_000
	c := birthDeath(t, n, fairRuin)
	result, err := Prove(t.Context(), c, Options{Claims: []verify.Quantity{verify.MixingTime, verify.HittingTime}})
	require.NoError(t, err)
	// The slowest mode gives τ, and the mean time from the far end is n(n − 1).
	tau := frac.FromFloat(math.Log(16/math.Pi) * 8 * n * n / (math.Pi * math.Pi))
	truths := map[verify.Quantity]frac.Frac{verify.MixingTime: tau, verify.HittingTime: frac.Int(n * (n - 1))}
	for q, truth := range truths {
		b := result.Bound(q)
		require.True(t, verify.Bound{Lower: &truth, Upper: &truth}.Implies(b), q)
		require.Less(t, b.Upper.Float()/b.Lower.Float(), 3.0)
	}
	certificate := reread(t, result.Proof)
	_, err = verify.Verify(t.Context(), certificate, verify.Subject{Chain: c})
	require.NoError(t, err)
	for _, x := range []int{1, n / 2, n - 1} {
		for i := 1; i < len(certificate.Steps); i++ {
			damaged := result.Certificate()
			switch w := damaged.Steps[i].Witness.(type) {
			case *verify.Drift:
				w.Values[x] *= 1 - 1e-6
			case *verify.Escape:
				w.Values[x] -= 1e-6
			case *verify.Hitting:
				w.Values[x]++
			}
			_, err = verify.Verify(t.Context(), damaged, verify.Subject{Chain: c})
			require.ErrorIs(t, err, verify.ErrRejected, "step %d, state %d", i+1, x)
		}
	}
}

// Against a drift of two to one, the climb from 0 to n takes a mean of 3(2ⁿ⁺¹ − 2 − n) steps. The queue is one
// coordinate of a walk on a strip, which moves across in half of its steps.
func TestTheTimeOfARareEvent(t *testing.T) {
	const top, width = 1200, 4
	var b chain.Builder
	for x := range (top + 1) * width {
		level, place := x/width, x%width
		b.Add(max(0, level-1)*width+place, frac.Int(2))
		b.Add(min(top, level+1)*width+place, frac.One())
		b.Add(level*width+(place+1)%width, frac.Int(3))
		b.EndRow()
	}
	c, err := b.Chain()
	require.NoError(t, err)
	result, err := Prove(t.Context(), c, Options{To: []string{"4800", "4801", "4802", "4803"}})
	require.NoError(t, err)
	truth := frac.Int(2).Pow(top + 1).Sub(frac.Int(2 + top)).Mul(frac.Int(6))
	require.True(t, verify.Bound{Lower: &truth, Upper: &truth}.Implies(result.Bound(verify.HittingTime)))
	require.True(t, isWithin(result.Bound(verify.HittingTime), 1e-6))
}

func TestOneStart(t *testing.T) {
	urn := birthDeath(t, 101, func(x int) (down, hold, up int64) { return int64(x), 100, int64(100 - x) })
	sticky := chain.MustParse("0.999999999 1e-9; 1e-9 0.999999999")
	ends := chain.MustParse("1 0 0; 1/4 1/2 1/4; 0 0 1")
	for _, c := range []struct {
		chain       *chain.Chain
		start, want string
	}{
		{urn, "", "275"}, {urn, "50", "22"}, {urn, "0", "275"},
		{sticky, "0", "346573590"}, // the first t above ln 2/−ln(1 − 2e-9)
		{ends, "0", "0"}, {ends, "1", "2"},
	} {
		result, err := Prove(t.Context(), c.chain, Options{Start: c.start})
		require.NoError(t, err)
		require.True(t, result.Bound(verify.MixingTime).Exact(), c.want)
		require.Equal(t, c.want, result.Bound(verify.MixingTime).Upper.String())
		_, err = verify.Verify(t.Context(), reread(t, result.Proof), verify.Subject{})
		require.NoError(t, err)
	}
}

// The walk on a cycle is the same from every start, so the worst start's time is the judge.
func TestOneStartFromAnEstimatedLaw(t *testing.T) {
	const n = 101
	c := lazyWalk(n, 0, func(x int) []int { return []int{(x + 1) % n, (x + 9) % n} })
	worst, err := Prove(t.Context(), c, Options{})
	require.NoError(t, err)
	one, err := Prove(t.Context(), c, Options{Start: "7"})
	require.NoError(t, err)
	require.Equal(t, worst.Bound(verify.MixingTime), one.Bound(verify.MixingTime))
	require.Equal(t, "hitting", one.Facts()[1].Rule())
}

// On this path the error of the eigenpairs swamps the distance at a few times τ, so a search must come from below.
func TestVerySlowPath(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes some seconds")
	}
	const n = 100_000
	path := birthDeath(t, n, func(x int) (down, hold, up int64) {
		down, up = int64(min(x, 1)), int64(min(n-1-x, 1))
		return down, 8 - down - up, up
	})
	result, err := Prove(t.Context(), path, Options{})
	require.NoError(t, err)
	require.True(t, isWithin(result.Bound(verify.MixingTime), 1))

	// The distance from an end is all but (2/π)·exp(−gap·t), by the first term of the cosine series.
	gap := math.Pi * math.Pi / (8.0 * n * n)
	tau := math.Log(8/math.Pi) / gap
	require.Less(t, result.Bound(verify.MixingTime).Lower.Float(), tau)
	require.Greater(t, result.Bound(verify.MixingTime).Upper.Float(), tau)
}
