// Package natural adds up and spells whole numbers of the form m·2ᵃ·5ᵇ, which is what decimals become when a row
// of them is scaled. It works in machine words and in the caller's memory, so a loop over entries allocates nothing.
package natural

import (
	"encoding/binary"
	"math/big"
	"math/bits"
)

// Number is a whole number in base 2⁶⁴, lowest word first, whose last word is not zero. Nil is 0.
// Like append, a method that returns a Number may reuse the memory of its receiver.
type Number []uint64

// The greatest powers of two and of five that fit in a word.
const (
	wordTwos  = 63
	wordFives = 27
)

var powersOfFive = func() (powers [wordFives + 1]uint64) {
	powers[0] = 1
	for k := range wordFives {
		powers[k+1] = 5 * powers[k]
	}
	return powers
}()

// PowerOfFive returns 5ᵏ, for k from 0 to 27.
func PowerOfFive(k int) uint64 { return powersOfFive[k] }

// Set returns m·2^twos·5^fives, for positive m and powers that are not negative.
func (z Number) Set(m uint64, twos, fives int) Number {
	// The entries of a row are mostly of like size, so that the factor fits in a word.
	if fives <= wordFives && twos <= bits.LeadingZeros64(powersOfFive[fives]) {
		high, low := bits.Mul64(m, powersOfFive[fives]<<twos)
		if high == 0 {
			return append(z[:0], low)
		}
		return append(z[:0], low, high)
	}
	z = append(z[:0], m)
	for ; fives > 0; fives -= wordFives {
		z = z.times(powersOfFive[min(fives, wordFives)])
	}
	for ; twos > 0; twos -= wordTwos {
		z = z.times(1 << min(twos, wordTwos))
	}
	return z
}

func (z Number) times(factor uint64) Number {
	var carry uint64
	for i, word := range z {
		high, low := bits.Mul64(word, factor)
		z[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	if carry != 0 {
		z = append(z, carry)
	}
	return z
}

// Add returns z + x.
func (z Number) Add(x Number) Number {
	for len(z) < len(x) {
		z = append(z, 0)
	}
	var carry uint64
	for i, word := range x {
		z[i], carry = bits.Add64(z[i], word, carry)
	}
	for i := len(x); carry != 0; i++ {
		if i == len(z) {
			return append(z, carry)
		}
		z[i], carry = bits.Add64(z[i], 0, carry)
	}
	return z
}

// Small returns a positive z, and whether it fits in 63 bits.
func (z Number) Small() (value uint64, fits bool) { return z[0], len(z) == 1 && z[0] < 1<<63 }

// Leading returns f and exp such that f·2^exp is a positive z after one rounding.
func (z Number) Leading() (f float64, exp int) {
	last := len(z) - 1
	if last == 0 {
		return float64(z[0]), 0
	}
	spare := bits.LeadingZeros64(z[last])
	top := z[last]<<spare | z[last-1]>>(64-spare)
	rest := z[last-1] << spare
	for _, word := range z[:last-1] {
		rest |= word
	}
	// A float keeps 53 of the top 64 bits. The last one records that more followed, which breaks a tie.
	if rest != 0 {
		top |= 1
	}
	return float64(top), 64*last - spare
}

// AppendBytes appends a positive z in base 256, highest digit first, with no leading zero.
func (z Number) AppendBytes(buffer []byte) []byte {
	last := len(z) - 1
	zeros := bits.LeadingZeros64(z[last]) / 8
	buffer = binary.BigEndian.AppendUint64(buffer, z[last]<<(8*zeros))
	buffer = buffer[:len(buffer)-zeros]
	for i := last - 1; i >= 0; i-- {
		buffer = binary.BigEndian.AppendUint64(buffer, z[i])
	}
	return buffer
}

// Big sets n to z, and returns n.
func (z Number) Big(n *big.Int) *big.Int {
	words := n.Bits()[:0]
	for _, word := range z {
		for shift := 0; shift < 64; shift += bits.UintSize {
			words = append(words, big.Word(word>>shift))
		}
	}
	return n.SetBits(words)
}
