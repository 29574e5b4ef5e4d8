package enclose

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sync"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/internal/floating"
	"github.com/rapidmix/rapidmix/chain/internal/kernel"
)

// Powers encloses the total variation distance between rows of Pᵗ and a fixed law, its target.
// It is not safe for concurrent use.
type Powers struct {
	*powersBase
	last *wholePower // the last one computed, from which the next is one step away
}

// powersBase is the part of a [Powers] that never changes, which its [Rows] share.
type powersBase struct {
	chain         *chain.Chain
	orbits        *Orbits // nil unless symmetries are known
	target        *chain.Measure
	targetFloats  []float64
	transpose     func() *kernel.Sparse[float64] // of P
	denseBase     func() *floatRows              // P, which is kept only if it is dense
	floatResidual func() Interval                // holds ‖pP − p‖, for the target p
	longestColumn float64                        // the most moves into any state
}

// wholePower is every row of Pᵗ.
type wholePower struct {
	rows  Rows
	t     *big.Int
	level Precision
}

// NewPowers measures the rows of c's powers against the target. It panics unless that is a law on c's states.
func NewPowers(c *chain.Chain, target *chain.Measure) *Powers {
	if target.Len() != c.Len() {
		panic("enclose: the target does not have one mass for each state")
	}
	c, target = new(*c), new(*target) // the caller may overwrite its own
	movesInto := make([]int32, c.Len())
	for x := range c.Len() {
		row := c.Row(x)
		for i := range row.Len() {
			movesInto[row.To(i)]++
		}
	}
	base := &powersBase{
		chain:         c,
		target:        target,
		targetFloats:  target.Floats(),
		transpose:     sync.OnceValue(func() *kernel.Sparse[float64] { return floating.Transposed(c) }),
		longestColumn: float64(slices.Max(movesInto)),
	}
	base.denseBase = sync.OnceValue(base.floatBase)
	base.floatResidual = sync.OnceValue(func() Interval { return base.pushedTarget().Distance(0) })
	return &Powers{powersBase: base}
}

// Precision names an arithmetic. A positive value is fixed point with that many bits.
type Precision int

// The other arithmetics.
const (
	Single Precision = -32
	Double Precision = -64
	Exact  Precision = 0
)

func (level Precision) isFloat() bool { return level < 0 }

// check fails unless whole powers can be held in the precision.
func (level Precision) check() error {
	if level.isFloat() && level != Double {
		return fmt.Errorf("the precision %d is not Double, Exact or a number of bits", level)
	}
	return nil
}

// Rows is some of the rows of a power of P, with a bound on their error. It is immutable.
// Its methods panic if they are given a row that it lacks.
type Rows interface {
	// Distance encloses the distance of row i from the target.
	Distance(i int) Interval
	// Pick returns the listed rows.
	Pick(rows []int) Rows
	// Times multiplies by a whole power from the same [Powers], in the same precision.
	// It panics on anything else.
	Times(square Rows) Rows
	// Step multiplies by P.
	Step() Rows

	// ratios encloses the least and greatest entry divided by the target's, which must be positive.
	ratios() (least, greatest Interval)
	// step is Step for a whole power, which may be multiplied from either side.
	step() Rows
}

const mismatchedRows = "enclose: rows can be multiplied only by a whole power of the same chain and precision"

// Base returns P itself. It is charged to no meter, so mind [Powers.ProductCost] first.
// It panics unless the precision is Double, Exact or a number of bits.
func (p *Powers) Base(level Precision) Rows {
	if err := level.check(); err != nil {
		panic("enclose: " + err.Error())
	}
	if level == Double {
		return p.floatBase()
	}
	return p.integerBase(level)
}

// Stepped returns Pᵗ in double precision, by taking t steps from each of the [Powers.Sources].
func (p *Powers) Stepped(m *Meter, t int64) (Rows, error) {
	if t < 1 {
		return nil, fmt.Errorf("the time is %d, but must be positive", t)
	}
	if err := m.Spend(p.steppingCost(Double, nil)(p.computedRows(Double), float64(t))); err != nil {
		return nil, err
	}
	return p.floatPower(m, t), m.Err()
}

// Distances encloses the distance from the target after t steps from each start.
// It may stop early once a distance is shown to exceed stopAbove, and then
// leaves the interval [0, 1] for the starts that it did not reach.
func (p *Powers) Distances(
	m *Meter, level Precision, t *big.Int, starts []int, stopAbove frac.Frac,
) ([]Interval, error) {
	if err := checkQuestion(t, starts, p.chain.Len()); err != nil {
		return nil, err
	}
	if err := level.check(); err != nil && level != Single {
		return nil, err
	}
	squarings, cost := p.cheapestWay(level, t, len(starts))
	isNext := p.last.precedes(level, t)
	if isNext {
		cost = min(cost, p.ProductCost(level, t))
	}
	if err := m.Spend(cost); err != nil {
		return nil, err
	}
	if !isNext && squarings == 0 {
		return p.steppedDistances(m, level, t, starts, stopAbove)
	}

	var rows Rows
	if isNext {
		rows = p.last.rows.step()
	} else {
		rows = p.squaredPower(m, level, t, squarings)
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	p.last = &wholePower{rows, new(big.Int).Set(t), level}
	return distancesOf(rows, starts), nil
}

// precedes reports whether w is there, and is Pᵗ⁻¹ in that precision.
func (w *wholePower) precedes(level Precision, t *big.Int) bool {
	return w != nil && w.level == level && new(big.Int).Sub(t, w.t).Cmp(big.NewInt(1)) == 0
}

// steppedDistances is [Powers.Distances] by stepping the starts alone.
func (p *Powers) steppedDistances(
	m *Meter, level Precision, t *big.Int, starts []int, stopAbove frac.Frac,
) ([]Interval, error) {
	const maxCachedStates = 100_000 // on fewer, a panel of starts is stepped about as quickly as one
	steps, err := stepCount(t)
	if err != nil {
		return nil, err
	}
	var found []Interval
	switch {
	case level.isFloat() && p.suitsDenseSteps(steps, len(starts)):
		found = distancesOf(p.densePower(m, starts, steps), All(len(starts)))
	case level.isFloat() && len(starts) == 1 && p.chain.Len() > maxCachedStates:
		found = []Interval{p.loneRow(m, starts[0], steps).Distance(0)}
	case level == Single:
		found = sweepDistances[float32](m, p.powersBase, steps, starts, stopAbove)
	case level == Double:
		found = sweepDistances[float64](m, p.powersBase, steps, starts, stopAbove)
	default:
		found = distancesOf(p.integerPower(m, level, starts, steps), All(len(starts)))
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	return found, nil
}

// stepCount returns a number of steps that are to be taken one by one. It is 64 bits on every machine.
func stepCount(t *big.Int) (int64, error) {
	if !t.IsInt64() {
		return 0, fmt.Errorf("taking %v steps one by one is %w", t, chain.ErrTooLarge)
	}
	return t.Int64(), nil
}

// squaredPower returns Pᵗ, by stepping for the leading bits of t and squaring for the others.
// There are at most 40 leading bits. The result means nothing if the context has ended.
func (p *Powers) squaredPower(ctx context.Context, level Precision, t *big.Int, squarings int) Rows {
	leading := new(big.Int).Rsh(t, uint(squarings)).Int64()
	if level == Double {
		return squareUp(ctx, p.floatPower(ctx, leading), t, squarings)
	}
	return squareUp(ctx, p.integerPower(ctx, level, All(p.chain.Len()), leading), t, squarings)
}

// squareUp turns the whole power t>>bits of P into the power t, unless the context ends.
func squareUp(ctx context.Context, rows Rows, t *big.Int, bits int) Rows {
	for k := bits - 1; k >= 0 && ctx.Err() == nil; k-- {
		rows = rows.Times(rows)
		if t.Bit(k) == 1 {
			rows = rows.step()
		}
	}
	return rows
}

func distancesOf(rows Rows, wanted []int) []Interval {
	found := make([]Interval, len(wanted))
	for i, row := range wanted {
		found[i] = rows.Distance(row)
	}
	return found
}

// Ratios encloses the least and greatest Pᵗ(x,y)/target(y), for a positive target, in any precision but Single.
func (p *Powers) Ratios(m *Meter, level Precision, t *big.Int) (least, greatest Interval, err error) {
	if err := errors.Join(level.check(), checkTime(t)); err != nil {
		return least, greatest, err
	}
	lightest := p.target.Min()
	if lightest.Sign() == 0 {
		return least, greatest, errors.New("ratios need a target that is positive at every state")
	}
	if err := m.Spend(p.ratiosCost(level, t)); err != nil {
		return least, greatest, err
	}
	if t.Sign() == 0 { // P⁰ is the identity, which has a zero entry unless there is one state
		if p.chain.Len() == 1 {
			least = Point(frac.One())
		}
		return least, Point(lightest.Inv()), nil
	}
	rows := squareUp(m, p.Base(level), t, t.BitLen()-1)
	if err := m.Err(); err != nil {
		return least, greatest, err
	}
	least, greatest = rows.ratios()
	return least, greatest, nil
}
