package format

import (
	"math"
	"math/big"
	"slices"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/internal/natural"
)

// fromDecimals is the fast way for floats. No entry may be a fraction, and no row empty.
func (m *matrix) fromDecimals(total float64) (*chain.Chain, error) {
	if total != anyTotal {
		x := m.mostChangedRow(total)
		m.noteChange(m.scaleRow(x, total, nil).change, x)
	}
	values := m.value
	m.value = nil
	return chain.FromDecimals(m.start, m.to, func(e int) (uint64, int) {
		return values[e].digits, int(values[e].exponent)
	})
}

// mostChangedRow returns the first row in which dividing by the sum, and not by the total, moves an entry most.
func (m *matrix) mostChangedRow(total float64) int {
	changes := make([]float64, m.n)
	m.eachRows(func(lo, hi int) {
		var adder rowAdder
		for x := lo; x < hi; x++ {
			changes[x] = adder.logChange(m.value[m.start[x]:m.start[x+1]], total)
		}
	})
	return slices.Index(changes, slices.Max(changes))
}

// A rowAdder adds up one row of decimals after another, in the same memory.
type rowAdder struct {
	term, sum    natural.Number
	excess, want big.Int
}

// logChange returns the logarithm of largest·|sum − total|/sum, since that may itself be too small for a float.
func (a *rowAdder) logChange(row []packed, total float64) float64 {
	shift := 0 // the power of ten that makes the row whole
	for _, p := range row {
		shift = max(shift, -int(p.exponent))
	}
	a.sum = a.sum[:0]
	largest := 0.0
	for _, p := range row {
		tens := int(p.exponent) + shift
		a.term = a.term.Set(p.digits, tens, tens)
		a.sum = a.sum.Add(a.term)
		largest = max(largest, p.unpack(nil).float())
	}
	a.term.Set(uint64(total), shift, shift).Big(&a.want)
	a.excess.Sub(a.sum.Big(&a.excess), &a.want)

	dropped := max(0, a.excess.BitLen()-63)
	excess := float64(a.excess.Rsh(a.excess.Abs(&a.excess), uint(dropped)).Uint64())
	sum, exponent := a.sum.Leading()
	return math.Log2(largest*excess/sum) + float64(dropped-exponent)
}
