package enclose

import (
	"context"
	"math"
	"math/big"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// A Trajectory is the law of the chain from one start, stepped in double precision. It is not safe for concurrent use.
type Trajectory struct {
	powers    *Powers
	start     int
	time      int64
	now, next []float64
}

// From returns the trajectory of a start, at time 0.
func (p *Powers) From(start int) (*Trajectory, error) {
	if err := checkStates([]int{start}, p.chain.Len()); err != nil {
		return nil, err
	}
	return p.trajectory(start), nil
}

func (p *Powers) trajectory(start int) *Trajectory {
	n := p.chain.Len()
	j := &Trajectory{powers: p, start: start, now: make([]float64, n), next: make([]float64, n)}
	j.now[start] = 1
	return j
}

// loneRow returns one start's row of Pᵗ. That stays in the caches where a panel would not.
// The result means nothing if the context has ended.
func (p *Powers) loneRow(ctx context.Context, start int, t int64) *floatRows {
	j := p.trajectory(start)
	for j.time < t && ctx.Err() == nil {
		j.advance()
	}
	return j.row()
}

// TrajectoryCost returns the charge for one step of a [Trajectory]. It belongs to the tariff.
func TrajectoryCost(c *chain.Chain) float64 { return float64(c.Entries()) + 3*float64(c.Len()) + 50 }

// Step takes one step.
func (j *Trajectory) Step(m *Meter) error {
	if err := m.Spend(TrajectoryCost(j.powers.chain)); err != nil {
		return err
	}
	j.advance()
	return nil
}

func (j *Trajectory) advance() {
	j.powers.stepRow(j.now, j.next)
	j.now, j.next = j.next, j.now
	j.time++
}

// Distance encloses the present distance from the target of the [Powers].
func (j *Trajectory) Distance() Interval { return j.row().Distance(0) }

// row returns the present law, which the next steps overwrite.
func (j *Trajectory) row() *floatRows {
	roundings := float64(j.time) * j.powers.stepRoundings()
	return &floatRows{j.powers.powersBase, j.now, roundings}
}

// Exceeds is [Powers.Exceeds] for this start alone. It steps on to the time t if that is the cheapest way there.
func (j *Trajectory) Exceeds(m *Meter, t *big.Int, bound frac.Frac) (Excess, error) {
	if err := checkTime(t); err != nil {
		return Excess{}, err
	}
	starts := []int{j.start}
	steps := toFloat(t) - float64(j.time)
	steppingCost := steps * TrajectoryCost(j.powers.chain)
	if steps < 0 || steppingCost > math.Min(m.Left, j.powers.distancesCost(Double, t, 1)) {
		return j.powers.Exceeds(m, t, starts, bound)
	}
	for j.time < t.Int64() {
		if err := j.Step(m); err != nil {
			return Excess{}, err
		}
	}
	answer, decided := newComparison(starts, bound).record([]Interval{j.Distance()})
	if decided {
		return answer, nil
	}
	return j.powers.Exceeds(m, t, starts, bound)
}

// ConfirmStart proves the bracket for its start alone, given that the target is within the radius of that start's
// long-run law. It returns the distances from the target that show it. A side that fails gives a [*Refutation].
func (p *Powers) ConfirmStart(m *Meter, b Bracket, eps, radius frac.Frac) (slow, fast Interval, err error) {
	trajectory, err := p.From(b.Start)
	if err != nil {
		return slow, fast, err
	}
	targetMargin := radius.Abs()
	if b.Slow != nil {
		found, err := trajectory.Exceeds(m, b.Slow, eps.Add(targetMargin))
		if err != nil {
			return slow, fast, err
		}
		if found.Start == noStart {
			return slow, fast, &Refutation{noStart, b.Slow}
		}
		slow = found.Distance
	}
	if b.Fast != nil {
		found, err := trajectory.Exceeds(m, b.Fast, eps.Sub(targetMargin))
		if err != nil {
			return slow, fast, err
		}
		if found.Start != noStart {
			return slow, fast, &Refutation{found.Start, b.Fast}
		}
		fast = found.Distance
	}
	return slow, fast, nil
}
