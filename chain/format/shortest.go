package format

import (
	"math"
	"math/bits"

	"github.com/rapidmix/rapidmix/chain/internal/natural"
)

// shortestProbability returns the shortest decimal that rounds to a float64 between about 10⁻¹¹ and 1, given its bits.
// That is the number that strconv prints, found exactly in whole numbers, in a tenth of the time that it takes to
// print it and read it back. It reports false for other floats, and for the few that need a rule for ties.
//
// The float is m/2ᵉ, and the numbers that round to it lie strictly between (2m ∓ 1)/2ᵉ⁺¹. Multiply by the least 10ᵏ
// above 2ᵉ. The interval is then between 1 and 10 long, and its ends (2m ∓ 1)·5ᵏ/2ᵉ⁺¹⁻ᵏ are not whole. If it holds a
// multiple of ten, it holds just one, which is the shortest. Otherwise all its whole numbers are equally long, and the
// one nearest to the float is taken.
func shortestProbability(word uint64) (n number, ok bool) {
	const (
		fractionBits = 52
		bias         = 1023 + fractionBits
		greatestE    = 89 // for which k is 27, and 5ᵏ still fits in a word
	)
	fraction := word & (1<<fractionBits - 1)
	e := bias - int(word>>fractionBits) // which a sign bit makes negative
	isPowerOfTwo := fraction == 0       // whose interval is shorter on one side
	if e <= fractionBits || e > greatestE || isPowerOfTwo {
		return n, false
	}
	m := 1<<fractionBits | fraction
	k := 1 + int(float64(e)*(math.Ln2/math.Ln10))
	fives, shift := natural.PowerOfFive(k), e+1-k
	scaled := func(numerator uint64) (whole, rest uint64) {
		high, low := bits.Mul64(numerator, fives)
		return high<<(64-shift) | low>>shift, low << (64 - shift)
	}

	below, _ := scaled(2*m - 1)
	above, _ := scaled(2*m + 1)
	n = number{digits: above - above%10, exponent: int32(-k)}
	if n.digits > below {
		for n.digits%10 == 0 {
			n.digits /= 10
			n.exponent++
		}
		return n, true
	}
	const half = 1 << 63
	whole, rest := scaled(2 * m)
	n.digits = whole + rest/half
	return n, rest != half
}
