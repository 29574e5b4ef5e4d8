package enclose

import (
	"github.com/rapidmix/rapidmix/chain"
)

// A symmetry g has Pᵗ(gx,gy) = Pᵗ(x,y). So the rows of one orbit are rearrangements of each other, and a square needs
// the arithmetic of only one row for each orbit.

// maxCopiedStates is the most states on which that saving is made. A copy is cheap, but takes as much memory as a
// product does. It belongs to the tariff of format version 2.
const maxCopiedStates = 6000

// Powers is [NewPowers] for the chain of the orbits, with that saving in double precision.
func (o *Orbits) Powers(target *chain.Measure) *Powers {
	p := NewPowers(o.chain, target)
	if o.chain.Len() <= maxCopiedStates {
		p.orbits = o
	}
	return p
}

// Sources returns the starts whose rows of a whole power are computed: one in each orbit, or else all.
func (p *powersBase) Sources() []int {
	if p.orbits == nil {
		return All(p.chain.Len())
	}
	return p.orbits.Representatives()
}

// sourceRows returns the rows of the sources, given a whole power.
func (f *floatRows) sourceRows() *floatRows {
	if f.orbits == nil {
		return f
	}
	return f.Pick(f.Sources()).(*floatRows)
}

// completed returns a whole power, given the rows of its sources. A copy has the roundings of its original.
func (f *floatRows) completed() *floatRows {
	if f.orbits == nil {
		return f
	}
	n := f.chain.Len()
	whole, isFilled := f.zeroRows(n, f.roundings), make([]bool, n)
	filled := f.Sources()
	for i, x := range filled {
		copy(whole.row(x), f.row(i))
		isFilled[x] = true
	}
	// This is the search of orbitsUnder, so it reaches every state.
	for k := 0; k < len(filled); k++ {
		x := filled[k]
		for _, g := range f.orbits.generators {
			if isFilled[g[x]] {
				continue
			}
			image := whole.row(int(g[x]))
			for y, mass := range whole.row(x) {
				image[g[y]] = mass
			}
			isFilled[g[x]] = true
			filled = append(filled, int(g[x]))
		}
	}
	return whole
}
