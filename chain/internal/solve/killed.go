package solve

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/rapidmix/rapidmix/chain/internal/kernel"
	"github.com/rapidmix/rapidmix/chain/internal/order"
	"github.com/rapidmix/rapidmix/chain/internal/sparse"
)

// Killed is a chain on some states that is stopped when it leaves them. With Q its matrix, it solves
// (I − Q + shift)x = b. The diagonal of I − Q is taken as the sum of the chances of moving, and so is never
// the small difference of large numbers.
type Killed struct {
	rows, columns *kernel.Sparse[float64] // of Q, with no diagonal
	leak          []float64               // the chance of being stopped, from each state
	start         []int                   // with to, the symmetric pattern of Q
	to            []int32
}

// NewKilled keeps the listed states of P, which is given by rows and by columns. They must increase.
// State i of the result is states[i].
func NewKilled(rows, columns *kernel.Sparse[float64], states []int) *Killed {
	number := slices.Repeat([]int32{-1}, rows.Len())
	for i, x := range states {
		number[x] = int32(i)
	}
	k := &Killed{}
	k.rows, k.leak = keep(rows, states, number)
	k.columns, _ = keep(columns, states, number)
	k.start, k.to = SymmetricPattern(k.rows, k.columns)
	return k
}

// keep returns the entries between different states of a list, and the sum of the rest of each row off the diagonal.
func keep(a *kernel.Sparse[float64], states []int, number []int32) (*kernel.Sparse[float64], []float64) {
	kept := &kernel.Sparse[float64]{
		Start: make([]int, 1, len(states)+1),
		Index: make([]int32, 0, len(a.Index)),
		Value: make([]float64, 0, len(a.Index)),
	}
	rest := make([]float64, len(states))
	for i, x := range states {
		for e := a.Start[x]; e < a.Start[x+1]; e++ {
			y := a.Index[e]
			if number[y] < 0 {
				rest[i] += a.Value[e]
			} else if int(y) != x {
				kept.Index, kept.Value = append(kept.Index, number[y]), append(kept.Value, a.Value[e])
			}
		}
		kept.Start = append(kept.Start, len(kept.Index))
	}
	return kept, rest
}

// SymmetricPattern joins each state to those that it moves to or from.
func SymmetricPattern(rows, columns *kernel.Sparse[float64]) (start []int, to []int32) {
	start = make([]int, 1, rows.Len()+1)
	to = make([]int32, 0, len(rows.Index))
	for x := range rows.Len() {
		targets := rows.Index[rows.Start[x]:rows.Start[x+1]]
		sources := columns.Index[columns.Start[x]:columns.Start[x+1]]
		to = appendUnion(to, targets, sources)
		start = append(start, len(to))
	}
	return start, to
}

// appendUnion appends, in increasing order, the states that are in either of two increasing lists.
func appendUnion(union, a, b []int32) []int32 {
	for len(a) > 0 && len(b) > 0 {
		least := min(a[0], b[0])
		union = append(union, least)
		if a[0] == least {
			a = a[1:]
		}
		if b[0] == least {
			b = b[1:]
		}
	}
	return append(append(union, a...), b...)
}

// Leak returns each state's chance of being stopped at the next step. It must not be changed.
func (k *Killed) Leak() []float64 { return k.leak }

// Width estimates the side of the largest dense block of a factor, in linear time.
func (k *Killed) Width() int { return order.Width(k.start, k.to) }

// Apply sets out = (I − Q)x. It sums differences, so that it stays accurate where x is large and nearly constant.
func (k *Killed) Apply(x, out []float64) {
	for i := range x {
		sum := k.leak[i] * x[i]
		for e := k.rows.Start[i]; e < k.rows.Start[i+1]; e++ {
			sum += k.rows.Value[e] * (x[i] - x[k.rows.Index[e]])
		}
		out[i] = sum
	}
}

// Plan orders the states for elimination. After them it puts one more, the cemetery, to which every state may move.
// It returns nil if a dense block would pass that side.
func (k *Killed) Plan(ctx context.Context, side int) *sparse.Plan {
	n := len(k.leak)
	elimination := order.MinimumDegree(ctx, k.start, k.to, side)
	if elimination == nil {
		return nil
	}
	cemetery := int32(n)
	start, to := make([]int, 1, n+2), make([]int32, 0, len(k.to)+2*n)
	for x := range n {
		to = append(append(to, k.to[k.start[x]:k.start[x+1]]...), cemetery)
		start = append(start, len(to))
	}
	for x := range cemetery {
		to = append(to, x)
	}
	plan, err := sparse.Analyse(append(start, len(to)), to, append(elimination, cemetery))
	if err != nil {
		return nil
	}
	return plan
}

// ErrShift reports a negative shift that reaches the least eigenvalue of I − Q, or a state that is never stopped.
var ErrShift = errors.New("the shifted system has a pivot that is not positive")

// A Factor is I − Q + shift after elimination.
type Factor struct{ *censoring }

// Factor eliminates the states as [Stationary] does, with the leak and the shift as a move to the cemetery.
// Unless the shift is negative, nothing is subtracted.
func (k *Killed) Factor(ctx context.Context, plan *sparse.Plan, shift float64) (*Factor, error) {
	n := len(k.leak)
	withCemetery := func(a *kernel.Sparse[float64]) *kernel.Sparse[float64] {
		start := append(slices.Clip(a.Start), len(a.Index))
		return &kernel.Sparse[float64]{Start: start, Index: a.Index, Value: a.Value}
	}
	e := newCensoring(plan, withCemetery(k.rows), withCemetery(k.columns))
	for _, panel := range plan.Panels {
		out, width := panel.In(e.out), len(panel.Columns)
		for i, place := range panel.Columns[:panel.Pivots] {
			if int(place) < n {
				out[(i+1)*width-1] = k.leak[plan.Order[place]] + shift
			}
		}
	}
	if err := e.censorAll(ctx); err != nil {
		return nil, err
	}
	for _, sojourn := range e.sojourn[:n] {
		if !(sojourn > 0 && sojourn <= math.MaxFloat64) {
			return nil, ErrShift
		}
	}
	return &Factor{e}, nil
}

// Solve returns the solution for the right side b.
func (f *Factor) Solve(b []float64) []float64 {
	elimination := f.plan.Order[:len(b)]
	byPlace := make([]float64, len(b)+1) // the cemetery's value stays 0
	for place, x := range elimination {
		byPlace[place] = b[x]
	}
	var local []float64
	for i := range f.plan.Panels {
		local = f.substitute(&f.plan.Panels[i], byPlace, local, f.forward)
	}
	for i := len(f.plan.Panels) - 1; i >= 0; i-- {
		local = f.substitute(&f.plan.Panels[i], byPlace, local, f.backward)
	}
	solution := make([]float64, len(b))
	for place, x := range elimination {
		solution[x] = byPlace[place]
	}
	return solution
}

// substitute has a pass work on a dense copy of the values that a panel touches, but for the cemetery's, which is last.
// It returns the copy's memory, for the next call.
func (f *Factor) substitute(
	panel *sparse.Panel, byPlace, local []float64, pass func(*sparse.Panel, []float64),
) []float64 {
	places := panel.Columns[:len(panel.Columns)-1]
	local = local[:0]
	for _, place := range places {
		local = append(local, byPlace[place])
	}
	pass(panel, local)
	for j, place := range places {
		byPlace[place] = local[j]
	}
	return local
}

// forward hands what is gathered during a stay at each state to the later states that move there.
func (f *Factor) forward(panel *sparse.Panel, local []float64) {
	in, width := panel.In(f.in), len(panel.Columns)
	for k := range min(panel.Pivots, len(local)) {
		local[k] *= f.sojourn[panel.Columns[k]]
		kernel.Axpy(local[k], in[k*width+k+1:k*width+len(local)], local[k+1:])
	}
}

// backward adds to each state the mean value of the later state that it leaves for.
func (f *Factor) backward(panel *sparse.Panel, local []float64) {
	out, width := panel.In(f.out), len(panel.Columns)
	for k := min(panel.Pivots, len(local)) - 1; k >= 0; k-- {
		local[k] += f.sojourn[panel.Columns[k]] * kernel.Dot(out[k*width+k+1:k*width+len(local)], local[k+1:])
	}
}
