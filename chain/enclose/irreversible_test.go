package enclose

import (
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// turning has the eigenvalues 1 and (1 ± i√3)/4, and the uniform law.
var turning = chain.MustParse("1/2 1/2 0; 0 1/2 1/2; 1/2 0 1/2")

func TestRejectsDefectiveMassesOfARoundTrip(t *testing.T) {
	trip := func(masses ...int64) error { return failure(NewRoundTrip(meter(), coin, masses)) }
	require.NoError(t, trip(1, 1<<52))
	require.ErrorContains(t, trip(1), "one mass for each state")
	require.ErrorContains(t, trip(0, 1), "from 1 to 2⁵²")
	require.ErrorContains(t, trip(1, 1<<52+1), "from 1 to 2⁵²")

	const states = 7072 // the least whose square is over 5e7
	var star chain.Builder
	for range states {
		star.Add(0, one)
		star.EndRow()
	}
	err := failure(NewRoundTrip(&Meter{t.Context(), 0}, must(star.Chain()), slices.Repeat([]int64{1}, states)))
	require.ErrorContains(t, err, "pairs of moves is too large")
}

func TestRoundTripIsJustBelowTheExactOne(t *testing.T) {
	masses := []int64{1<<52 - 1, 1<<52 - 12345}
	p := []frac.Frac{frac.Int(masses[0]), frac.Int(masses[1])}
	eachTwoStates(func(c *chain.Chain, _, _ frac.Frac) {
		trip := must(NewRoundTrip(meter(), c, masses))
		var exact frac.Frac // the chance of a round trip from 0 to 1
		for y, q := range c.Push(p) {
			exact = exact.Add(c.Prob(0, y).Mul(p[1]).Mul(c.Prob(1, y)).Quo(q))
			requireAtMost(t, q.Quo(p[y]).Sub(one), trip.Excess)
		}
		requireAtMost(t, trip.Chain.Prob(0, 1), exact.Mul(one.Sub(frac.FromFloat(4*u))))
		requireAtMost(t, exact.Mul(number("0.9999999999999")), trip.Chain.Prob(0, 1))
		require.True(t, must(trip.Chain.Balance()).Equal(measure(p...)))
	})
	excess := must(NewRoundTrip(meter(), coin, []int64{4, 4})).Excess
	require.InEpsilon(t, g(2+16), excess.Float(), 0.1) // it is rounded up to two digits
}

func turningMode() Eigenfunction {
	root := math.Sqrt(3)
	return Eigenfunction{0.25, root / 4, []float64{1, -0.5, -0.5}, []float64{0, root / 2, -root / 2}}
}

func TestRejectsADefectiveEigenfunction(t *testing.T) {
	for _, c := range []struct {
		damage func(*Eigenfunction)
		reason string
	}{
		{func(e *Eigenfunction) { e.RealParts = e.RealParts[:2] }, "for each state"},
		{func(e *Eigenfunction) { e.ImaginaryParts = e.ImaginaryParts[:2] }, "for each state"},
		{func(e *Eigenfunction) { e.ImaginaryParts[0] = 0.032 }, "above 1.001"},
		{func(e *Eigenfunction) { e.RealParts[2] = math.NaN() }, "above 1.001"},
		{func(e *Eigenfunction) { e.RealParts[0] = 0.999 }, "must be 1 at some state"},
		{func(e *Eigenfunction) { e.Real = math.NaN() }, "strictly between"},
		{func(e *Eigenfunction) { e.Real, e.Imaginary = 0, 0 }, "strictly between"},
		{func(e *Eigenfunction) { e.Real, e.Imaginary = 0, 1 }, "strictly between"},
	} {
		e := turningMode()
		c.damage(&e)
		require.ErrorContains(t, failure(e.Residual(turning)), c.reason)
	}
}

func TestEigenfunctionLastsJustAsDerived(t *testing.T) {
	lasts := func(e Eigenfunction, c *chain.Chain, time int64, eps string) bool {
		return failure(e.Outlasts(meter(), c, frac.Int(time), number(eps))) == nil
	}
	// With no residual, 2.002ε must be below 1/8.
	require.True(t, lasts(turningMode(), turning, 3, "0.06243"))
	require.False(t, lasts(turningMode(), turning, 3, "0.06245"))

	// The true eigenvalue is 3/4, so the residual is 1/16, and (13/16)² − (2 + 16/3)/16 = 2.002·0.10081.
	bold := Eigenfunction{Real: 0.8125, RealParts: []float64{1, 0, -1}, ImaginaryParts: make([]float64, 3)}
	require.True(t, lasts(bold, path, 2, "0.1008"))
	require.False(t, lasts(bold, path, 2, "0.1009"))

	bold.Real = 0.75 // for which every operation is exact
	require.InEpsilon(t, 6*g(3+8), must(bold.Residual(path)), formulaTolerance)
}

func TestScaledProbeCeilingIsAsDerived(t *testing.T) {
	logFactorial, _ := math.Lgamma(33)
	radius := ScaledProbeCeiling * math.Sqrt(65.0/64) // for a unit vector
	logChance := 32*math.Log(math.Pi) - logFactorial + 64*math.Log(radius/math.Sqrt2)
	require.Less(t, logChance, -64*math.Ln2)
	require.InDeltaSlice(t, []float64{1, math.Sqrt(128)}, ProbeScales([]float64{1, 0}), 1e-14)
	require.InEpsilon(t, 64*10*g(7*(3+5)+100+16), probingMargin(7, 100, 3), formulaTolerance)
}

func TestScaledProbePassesJustAsDerived(t *testing.T) {
	passes := func(value, goal float64) bool {
		panels := make([][]float64, probePanels)
		for i := range panels {
			panels[i] = slices.Concat(slices.Repeat([]float64{value}, Probes), slices.Repeat([]float64{-value}, Probes))
		}
		functions := scaledFunctions(chain.MustParse("1 0; 0 1"), []float64{0.5, 0.5}, panels)
		return flattenScaled(meter(), functions, 1, goal) == nil
	}
	needed := 1.001 * 8 * math.Sqrt2 * 0.01 / 2.82
	require.True(t, passes(0.01, needed*1.0001))
	require.False(t, passes(0.01, needed*0.9999))
	require.True(t, passes(0, 1e-12))
	require.False(t, passes(0, 1e-14)) // which is below the rounding margin

	// The rows are within 0.001 of this target from the first step on, but its margin grows by 0.002 at each.
	target := measure(number("0.501"), number("0.499"))
	require.NoError(t, ScaledProbe(meter(), coin, target, 100, quarter))
	require.ErrorIs(t, ScaledProbe(meter(), coin, target, 125, quarter), chain.ErrUndecided)

	// The same holds where ε is so small that the margin is found exactly.
	target, tiny := measure(number("0.500000001"), number("0.499999999")), number("1e-6")
	require.NoError(t, ScaledProbe(meter(), coin, target, 100, tiny))
	require.ErrorIs(t, ScaledProbe(meter(), coin, target, 10_000, tiny), chain.ErrUndecided)
}

// unevenFunctions returns functions on a chain of two states, of which the last alone is not constant.
// Scaled, it differs from its centre by ±√2·height.
func unevenFunctions(c *chain.Chain, height float64) *probing[float64] {
	panels := make([][]float64, probePanels)
	for i := range panels {
		panels[i] = slices.Repeat([]float64{0.5}, 2*Probes)
	}
	last := panels[probePanels-1]
	last[Probes-1] += height
	last[2*Probes-1] -= height
	return scaledFunctions(c, []float64{0.5, 0.5}, panels)
}

func TestScaledProbePassesJustAsDerivedInSinglePrecision(t *testing.T) {
	const height, last = 0.25, 11
	halving := chain.MustParse("3/4 1/4; 1/4 3/4")
	passes := func(flat float64) bool {
		return flattenScaled(meter(), unevenFunctions(halving, height), last, flat/2.82) == nil
	}
	// The first step is in double precision, and the other ten in single.
	normAt := func(time int) float64 { return 1.001 * math.Ldexp(math.Sqrt2*height, -time) }
	singleMargin := 1.001 * (2 + 10*(2+5)) * 0x1p-24 * normAt(1)
	require.True(t, passes(normAt(last)+1.05*singleMargin))
	require.False(t, passes(normAt(last)+0.95*singleMargin))
	require.InEpsilon(t, singleMargin/normAt(1), singleStepsError(10, 2), 1e-5) // which is the second term of γ
}

func TestSinglePrecisionKeepsEveryFunction(t *testing.T) {
	const states = 3
	panels := make([][]float64, probePanels)
	for i := range panels {
		panels[i] = unforeseeable(states * Probes)
	}
	double := scaledFunctions(path, []float64{0.25, 0.5, 0.25}, panels)
	var want []float64
	for x := range states {
		for j := range ScaledProbes {
			want = append(want, panels[j/Probes][x*Probes+j%Probes]-double.centres[j])
		}
	}
	single := inSingle(double)
	var got []float32
	for x := range states {
		for _, panel := range single.panels {
			got = append(got, panel[x*2*Probes:][:2*Probes]...)
		}
	}
	require.InDeltaSlice(t, want, got, 4*0x1p-24) // no value is above 4 in size
}

func TestSpreadIsRoundedUp(t *testing.T) {
	p := measure(one, frac.Int(2), one) // so 1/p is 4, 2, 4, and every operation is exact
	require.Equal(t, "4.01", must(SpreadAfter(meter(), path, p, 0)).Decimal())
	require.Equal(t, "3.51", must(SpreadAfter(meter(), path, p, 1)).Decimal())
	require.ErrorContains(t, failure(SpreadAfter(meter(), path, p, -1)), "must not be negative")
}
