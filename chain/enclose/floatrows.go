package enclose

import (
	"context"
	"math"
	"slices"

	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/internal/kernel"
	"github.com/rapidmix/rapidmix/chain/internal/parallel"
)

// floatRows is dense [Rows] in double precision. Apart from underflow, each entry has at most
// so many roundings. With underflow, each row is within γ of that many in the L1 norm.
type floatRows struct {
	*powersBase
	data      []float64
	roundings float64
}

func (p *powersBase) zeroRows(rows int, roundings float64) *floatRows {
	return &floatRows{p, make([]float64, rows*p.chain.Len()), roundings}
}

// floatBase returns P.
func (p *powersBase) floatBase() *floatRows { return p.baseRows(All(p.chain.Len())) }

// baseRows returns the starts' rows of P.
func (p *powersBase) baseRows(starts []int) *floatRows {
	rows := p.zeroRows(len(starts), p.stepRoundings())
	for i, x := range starts {
		p.fillRow(x, rows.row(i))
	}
	return rows
}

// fillRow writes row x of P over zeros.
func (p *powersBase) fillRow(x int, row []float64) {
	moves := p.chain.Row(x)
	for i := range moves.Len() {
		row[moves.To(i)] = moves.Float(i)
	}
}

// floatPower returns Pᵗ by stepping the row of each source. The result means nothing if the context has ended.
func (p *powersBase) floatPower(ctx context.Context, t int64) *floatRows {
	if t == 1 {
		return p.floatBase()
	}
	sources, width := p.Sources(), kernel.Width[float64]()
	power := p.zeroRows(len(sources), float64(t)*p.stepRoundings())
	sweep(ctx, p, t, sources, func(first int, panel []float64) bool {
		for j := range min(width, len(sources)-first) {
			row := power.row(first + j)
			for y := range row {
				row[y] = panel[y*width+j]
			}
		}
		return true
	})
	return power.completed()
}

// suitsDenseSteps reports whether dense products are a quicker way than a sweep to take that many steps.
// They are no less precise. They read all of P at each step, which only many starts repay, but need no transpose.
func (p *powersBase) suitsDenseSteps(steps int64, starts int) bool {
	const manyStarts, fewSteps = 32, 8
	return p.isDense() && steps > 0 && (starts >= manyStarts || steps <= fewSteps)
}

// isDense reports a chain that is not small, and half of whose entries are positive.
func (p *powersBase) isDense() bool {
	const leastStates = 64
	n := p.chain.Len()
	return n >= leastStates && p.chain.Entries()/n >= n/2
}

// densePower returns the starts' rows of Pᵗ, for t ≥ 1. The result means nothing if the context has ended.
func (p *powersBase) densePower(ctx context.Context, starts []int, t int64) Rows {
	rows := p.baseRows(starts)
	for step := int64(1); step < t && ctx.Err() == nil; step++ {
		// Adding a zero rounds nothing, so this has the roundings of a sparse step.
		rows = rows.product(p.denseBase(), rows.roundings+p.stepRoundings())
	}
	return rows
}

func (f *floatRows) len() int { return len(f.data) / len(f.targetFloats) }

func (f *floatRows) row(i int) []float64 {
	n := len(f.targetFloats)
	return f.data[i*n : (i+1)*n : len(f.data)]
}

func (f *floatRows) Distance(i int) Interval {
	l1, target := 0.0, f.targetFloats
	for y, v := range f.row(i) {
		l1 += math.Abs(v - target[y])
	}
	rowMargin := gamma(f.roundings)
	return f.distanceOf(l1, rowMargin)
}

func (f *floatRows) ratios() (least, greatest Interval) {
	const (
		// Underflow moves an entry by under 2⁻⁵⁰⁰ in a product, and a squaring doubles what went before,
		// as it does the roundings. So it comes to under 2⁻⁴⁰⁰, and this floor keeps that small in a ratio.
		massFloor       = 0x1p-300
		underflowMargin = 0x1p-60
		relativeCeiling = 0.5
	)
	// The target has three roundings, the division one, and widening four.
	// Twice γ allows for the error being relative to the true ratio, and not to the computed one.
	relativeMargin := 2 * gamma(f.roundings+8)
	if slices.Min(f.targetFloats) < massFloor || relativeMargin > relativeCeiling {
		// A row's ratios have the mean 1 under the target, and no entry is above 1.
		return Interval{Hi: frac.One()}, Interval{frac.One(), f.target.Min().Inv()}
	}
	lo, hi := math.Inf(1), 0.0
	for i := range f.len() {
		for y, v := range f.row(i) {
			ratio := v / f.targetFloats[y]
			lo, hi = min(lo, ratio), max(hi, ratio)
		}
	}
	around := func(ratio float64) Interval {
		below := ratio*(1-relativeMargin) - underflowMargin
		above := ratio*(1+relativeMargin) + underflowMargin
		return Interval{frac.FromFloat(max(0, below)), frac.FromFloat(above)}
	}
	return around(lo), around(hi)
}

func (f *floatRows) Pick(rows []int) Rows {
	picked := f.zeroRows(len(rows), f.roundings)
	for k, i := range rows {
		copy(picked.row(k), f.row(i))
	}
	return picked
}

func (f *floatRows) Times(square Rows) Rows {
	n := f.chain.Len()
	right, ok := square.(*floatRows)
	if !ok || right.powersBase != f.powersBase || right.len() != n {
		panic(mismatchedRows)
	}
	if f == right {
		return f.sourceRows().times(right).completed()
	}
	return f.times(right)
}

// times multiplies by a whole power.
func (f *floatRows) times(right *floatRows) *floatRows {
	productRoundings := float64(f.chain.Len()) + 1 // one for each term of a sum, and one for underflow
	return f.product(right, f.roundings+right.roundings+productRoundings)
}

// product multiplies by a whole power. The caller counts the roundings of the result.
func (f *floatRows) product(right *floatRows, roundings float64) *floatRows {
	n := f.chain.Len()
	result := f.zeroRows(f.len(), roundings)
	product := kernel.Product{
		M: f.len(), N: n, K: n,
		A: kernel.View{Data: f.data, Down: n, Across: 1},
		B: kernel.View{Data: right.data, Down: n, Across: 1},
		C: result.data, Stride: n,
		SkipZeros: true, // of which the early powers of a slow chain are mostly made
	}
	product.Run()
	dropNegligible(result.data)
	return result
}

// negligibleMass is the least mass that is kept. Dropping less counts as underflow, and keeps slow subnormal numbers
// out of the next product or step.
const negligibleMass = 0x1p-500

// dropNegligible sets the masses below negligibleMass to zero, and returns them all.
func dropNegligible(masses []float64) []float64 {
	for i, mass := range masses {
		if mass < negligibleMass {
			masses[i] = 0
		}
	}
	return masses
}

// stepRow sets next to the law one step after now, with the roundings of [powersBase.stepRoundings].
func (p *powersBase) stepRow(now, next []float64) {
	p.transpose().Apply(now, next)
	dropNegligible(next)
}

func (f *floatRows) Step() Rows {
	next := f.zeroRows(f.len(), f.roundings+f.stepRoundings())
	for i := range f.len() {
		f.stepRow(f.row(i), next.row(i))
	}
	return next
}

func (f *floatRows) step() Rows {
	const denseShare, rowsPerCall = 8, 64
	n := f.chain.Len()
	if f.chain.Entries() > n*n/denseShare || f.orbits != nil {
		return f.sourceRows().times(f.floatBase()).completed()
	}
	// Row x of P·Pᵗ mixes the rows that x moves to, so this is a sparse step with up to n terms.
	mixtureRoundings := float64(n) + 5
	next := f.zeroRows(n, f.roundings+mixtureRoundings)
	parallel.Ranges(n, rowsPerCall, func(lo, hi int) {
		for x := lo; x < hi; x++ {
			moves := f.chain.Row(x)
			for i := range moves.Len() {
				kernel.Axpy(moves.Float(i), f.row(moves.To(i)), next.row(x))
			}
		}
	})
	return next
}
