// Package floating converts exact chains to sparse matrices of floats.
package floating

import (
	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/internal/kernel"
	"github.com/rapidmix/rapidmix/chain/internal/parallel"
)

// Entries returns a value for each move of c, numbered as in [chain.Chain.Pattern].
// It calls entry, from several goroutines, for each move i of each state x.
func Entries(c *chain.Chain, entry func(x int, row chain.Row, i int) float64) []float64 {
	values := make([]float64, c.Entries())
	parallel.Ranges(c.Len(), parallel.Grain(c.Entries()/c.Len()), func(lo, hi int) {
		for x := lo; x < hi; x++ {
			row, first := c.Row(x), c.FirstEntry(x)
			for i := range row.Len() {
				values[first+i] = entry(x, row, i)
			}
		}
	})
	return values
}

// Matrix returns the matrix that has the pattern of c and these entries, which it keeps.
func Matrix(c *chain.Chain, entries []float64) *kernel.Sparse[float64] {
	start, to := c.Pattern()
	return &kernel.Sparse[float64]{Start: start, Index: to, Value: entries}
}

// Transitions returns P, each entry within three roundings, barring underflow.
func Transitions(c *chain.Chain) *kernel.Sparse[float64] {
	values := make([]float64, c.Entries())
	parallel.Ranges(c.Len(), parallel.Grain(c.Entries()/c.Len()), func(lo, hi int) {
		for x := lo; x < hi; x++ {
			c.Row(x).Floats(values[c.FirstEntry(x):])
		}
	})
	return Matrix(c, values)
}

// Transposed returns the transpose of [Transitions], with each row in increasing order.
func Transposed(c *chain.Chain) *kernel.Sparse[float64] {
	// This is a counting sort. next[y+2] counts column y; then next[y+1] is where its next entry goes,
	// and it ends as the start of column y+1.
	n := c.Len()
	next := make([]int, n+2)
	for x := range n {
		row := c.Row(x)
		for i := range row.Len() {
			next[row.To(i)+2]++
		}
	}
	for y := range n {
		next[y+2] += next[y+1]
	}
	from, values := make([]int32, c.Entries()), make([]float64, c.Entries())
	// Long rows are cut into bands of columns, so that the places being written stay in the cache.
	const entriesInBand = 128
	bands := 1 + c.Entries()/n/entriesInBand
	parallel.Ranges(n, (n+bands-1)/bands, func(lo, hi int) {
		for x := range n {
			row, first := c.Row(x), 0
			if lo > 0 {
				first, _ = row.Find(lo)
			}
			for i := first; i < row.Len() && row.To(i) < hi; i++ {
				place := &next[row.To(i)+1]
				from[*place], values[*place] = int32(x), row.Float(i)
				*place++
			}
		}
	})
	return &kernel.Sparse[float64]{Start: next[:n+1], Index: from, Value: values}
}
