package enclose

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// ErrNotSymmetry reports a permutation of the states that changes some probability.
var ErrNotSymmetry = errors.New("it is not a symmetry")

// Orbits divides a chain's states by symmetries that have been checked exactly. A symmetry is a permutation g of the
// states with P(gx,gy) = P(x,y), and two states share an orbit if a series of them takes one to the other.
// Orbits are numbered in the order of their least states. It is immutable.
type Orbits struct {
	chain      *chain.Chain
	generators [][]int32
	orbit      []int32 // of each state
	least      []int   // state of each orbit
}

// NewOrbits returns the orbits under no symmetry, which have one state each.
func NewOrbits(c *chain.Chain) *Orbits { return orbitsUnder(new(*c), nil) }

// With checks one more symmetry, which takes x to g[x], and returns the orbits under all of them.
func (o *Orbits) With(m *Meter, g []int32) (*Orbits, error) {
	if err := m.Spend(o.symmetryCost()); err != nil {
		return nil, err
	}
	g = slices.Clone(g)
	if err := checkPermutation(g, o.chain.Len()); err != nil {
		return nil, err
	}
	if err := checkSymmetry(o.chain, g); err != nil {
		return nil, err
	}
	return orbitsUnder(o.chain, append(slices.Clip(o.generators), g)), nil
}

// symmetryCost is the charge for [Orbits.With]. It belongs to the tariff of format version 2.
func (o *Orbits) symmetryCost() float64 {
	passes := float64(len(o.generators) + 4)
	return 10*float64(o.chain.Entries()) + 5*passes*float64(o.chain.Len())
}

func checkPermutation(g []int32, n int) error {
	if len(g) != n {
		return fmt.Errorf("a permutation of the %d states cannot have %d entries", n, len(g))
	}
	seen := make([]bool, n)
	for _, y := range g {
		if y < 0 || int(y) >= n || seen[y] {
			return fmt.Errorf("it is not a permutation, as state %d is repeated or does not exist", y)
		}
		seen[y] = true
	}
	return nil
}

// checkSymmetry requires the permutation to take each move to a move of the same weight.
//
// It then takes the moves one to one into themselves, and so onto themselves. Hence the rows of x and gx have the
// same weights and the same total, and so the same probabilities.
func checkSymmetry(c *chain.Chain, g []int32) error {
	const noMove = -1
	moveTo := slices.Repeat([]int32{noMove}, c.Len()) // in the row of gx
	for x := range c.Len() {
		row, image := c.Row(x), c.Row(int(g[x]))
		for j := range image.Len() {
			moveTo[image.To(j)] = int32(j)
		}
		for i := range row.Len() {
			y := row.To(i)
			j := int(moveTo[g[y]])
			if j == noMove || !row.Weight(i).Equal(image.Weight(j)) {
				return fmt.Errorf("%w, as the move from state %d to %d has no like from %d to %d",
					ErrNotSymmetry, x, y, g[x], g[y])
			}
		}
		for j := range image.Len() {
			moveTo[image.To(j)] = noMove
		}
	}
	return nil
}

// orbitsUnder follows the generators from each state that is in no orbit yet. It needs no inverses, since the inverse
// of a permutation is one of its powers.
func orbitsUnder(c *chain.Chain, generators [][]int32) *Orbits {
	const noOrbit = -1
	o := &Orbits{chain: c, generators: generators, orbit: slices.Repeat([]int32{noOrbit}, c.Len())}
	var reached []int32
	for first := range c.Len() {
		if o.orbit[first] != noOrbit {
			continue
		}
		number := int32(len(o.least))
		o.least = append(o.least, first)
		o.orbit[first] = number
		reached = append(reached[:0], int32(first))
		for k := 0; k < len(reached); k++ {
			for _, g := range generators {
				y := g[reached[k]]
				if o.orbit[y] == noOrbit {
					o.orbit[y] = number
					reached = append(reached, y)
				}
			}
		}
	}
	return o
}

// Len returns the number of orbits.
func (o *Orbits) Len() int { return len(o.least) }

// Of returns the number of the orbit that holds state x.
func (o *Orbits) Of(x int) int { return int(o.orbit[x]) }

// Representatives returns the least state of each orbit.
func (o *Orbits) Representatives() []int { return slices.Clone(o.least) }

// Generators returns the symmetries, in the order in which they were given.
func (o *Orbits) Generators() [][]int32 {
	copies := make([][]int32, len(o.generators))
	for i, g := range o.generators {
		copies[i] = slices.Clone(g)
	}
	return copies
}

// Spread takes a value for each orbit, and returns the value for each state.
func (o *Orbits) Spread(values []frac.Frac) ([]frac.Frac, error) {
	if len(values) != o.Len() {
		return nil, fmt.Errorf("there must be one mass for each of the %d orbits", o.Len())
	}
	spread := make([]frac.Frac, len(o.orbit))
	for x, orbit := range o.orbit {
		spread[x] = values[orbit]
	}
	return spread, nil
}

// Confirm is [Powers.Confirm], for a target that is constant on each orbit. It needs only one row for each orbit.
//
// A symmetry g has Pᵗ(gx,gy) = Pᵗ(x,y), and the target has p(gy) = p(y). So the row of gx is exactly as far from p as
// that of x. That would fail for any other target, however near to π.
func (o *Orbits) Confirm(
	m *Meter, target *chain.Measure, b Bracket, eps frac.Frac,
) (slow, fast Interval, err error) {
	if err := errors.Join(b.check(o.chain.Len(), eps), o.checkTarget(target)); err != nil {
		return slow, fast, err
	}
	powers := o.Powers(target)
	rows, err := o.rows(powers)
	if err != nil {
		return slow, fast, err
	}
	b.Start = o.Of(b.Start)
	return powers.confirmRows(m, b, rows, o.Len(), eps)
}

func (o *Orbits) checkTarget(target *chain.Measure) error {
	if target.Len() != o.chain.Len() {
		return errors.New("the target must have one mass for each state")
	}
	for x, orbit := range o.orbit {
		if !target.Mass(x).Equal(target.Mass(o.least[orbit])) {
			return fmt.Errorf("the target differs between the states %d and %d of one orbit", o.least[orbit], x)
		}
	}
	return nil
}

// FewOrbits is the most orbits that are each followed by a [Trajectory], and not side by side in a panel. On a large
// chain a single vector stays in the cache, where a panel does not. It belongs to the tariff of format version 2.
const FewOrbits = 2

// orbitRows is asked about orbits, and answers about their least states.
type orbitRows struct {
	powers       *Powers
	least        []int
	trajectories []*Trajectory // one for each orbit, if those are few
}

func (o *Orbits) rows(powers *Powers) (orbitRows, error) {
	r := orbitRows{powers: powers, least: o.least}
	if o.Len() > FewOrbits {
		return r, nil
	}
	for _, x := range o.least {
		trajectory, err := powers.From(x)
		if err != nil {
			return r, err
		}
		r.trajectories = append(r.trajectories, trajectory)
	}
	return r, nil
}

func (r orbitRows) Exceeds(m *Meter, t *big.Int, orbits []int, bound frac.Frac) (Excess, error) {
	if r.trajectories == nil {
		starts := make([]int, len(orbits))
		for i, orbit := range orbits {
			starts[i] = r.least[orbit]
		}
		return r.powers.Exceeds(m, t, starts, bound)
	}
	var furthest Interval
	for _, orbit := range orbits {
		found, err := r.trajectories[orbit].Exceeds(m, t, bound)
		if err != nil || found.Start != noStart {
			return found, err
		}
		furthest = furthest.Max(found.Distance)
	}
	return Excess{noStart, furthest}, nil
}
