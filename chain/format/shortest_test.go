package format

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

// agreesWithStrconv reports whether shortestProbability took the float. If so, it must give what strconv prints.
func agreesWithStrconv(t *testing.T, v float64) bool {
	got, ok := shortestProbability(math.Float64bits(v))
	if !ok {
		return false
	}
	text := strconv.FormatFloat(v, 'g', -1, 64)
	want, _ := parseShort(text)
	if got != want {
		t.Fatalf("%s was read as %d·10^%d", text, got.digits, got.exponent)
	}
	return true
}

func TestShortestProbabilityIsWhatStrconvPrints(t *testing.T) {
	const trials = 100_000
	r := rand.New(rand.NewPCG(1, 2))
	for range trials {
		anyFloat := math.Ldexp(1+r.Float64(), -1-r.IntN(37))
		require.True(t, agreesWithStrconv(t, anyFloat))

		fewBits := math.Ldexp(float64(r.Uint64N(1<<r.IntN(53))|1), -r.IntN(90)) // among which are the ties
		shortDecimal := float64(r.Uint64N(1<<r.IntN(53))) / math.Pow10(r.IntN(23))
		for _, v := range []float64{fewBits, shortDecimal} {
			agreesWithStrconv(t, v)
			agreesWithStrconv(t, math.Nextafter(v, 0))
			agreesWithStrconv(t, math.Nextafter(v, 1))
		}
	}
}

func TestShortestProbabilityLeavesOtherFloats(t *testing.T) {
	const tie = 0.5 + 0x1p-17 // whose 17 digits end in a 5
	for _, v := range []float64{0, 1, 1.5, 0.25, -0.3, 7e-12, 5e-324, tie, math.Inf(1), math.NaN()} {
		require.False(t, agreesWithStrconv(t, v), "%v", v)
	}
}

func FuzzShortestProbability(f *testing.F) {
	f.Add(0.1)
	f.Fuzz(func(t *testing.T, v float64) { agreesWithStrconv(t, v) })
}
