package mixing

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/internal/kernel"
	"github.com/rapidmix/rapidmix/chain/law"
)

// A ProbePlan is what a rehearsal of [enclose.ScaledProbe] has found, with no proof.
type ProbePlan struct {
	// Steps is a time at which the probe is all but sure to pass, or 0 if none was found.
	Steps int
	// Start is still further than ε from π at time Slow.
	Start, Slow int
}

// PlanProbe finds the starts whose χ² distance from the target falls last, and follows them for up to limit steps.
func PlanProbe(ctx context.Context, c *chain.Chain, target *chain.Measure, eps frac.Frac, limit int) ProbePlan {
	s := &search{ctx: ctx, chain: c, eps: eps, target: target}
	r := rehearsal{panel: s.newPanel(), limit: limit}
	r.scales = enclose.ProbeScales(r.pi)
	stepped := make([]float64, c.Len())
	r.columns.Apply(r.pi, stepped)
	r.drift = floats.Distance(r.pi, stepped, 1) / 2 / (1 - 2*eps.Float())
	return r.followUntilFlat(r.slowStarts())
}

// A rehearsal measures χ distances as the probe does.
type rehearsal struct {
	*panel
	limit  int
	scales []float64
	drift  float64 // the margin that each step adds, since the target is not π
}

// passing returns the χ distance at which the probe is all but sure to pass at time t.
func (r rehearsal) passing(t int) float64 {
	// A uniform number has the variance 1/3. The norm of 64 sums of them passes this multiple of its usual size
	// with a chance of about 10⁻¹³.
	const unevenness = 1.7
	usualNorm := math.Sqrt(enclose.ScaledProbes / 3.0)
	goal := r.eps.Float() - float64(t)*r.drift
	return enclose.ScaledProbeCeiling * 2 * goal / (usualNorm * unevenness)
}

// advance takes a few steps from time t, which are more as t grows, and returns the new time.
func (r rehearsal) advance(t int, step func()) int {
	const lookSpacing = 48
	end := min(r.limit, t+1+t/lookSpacing)
	for ; t < end && r.ctx.Err() == nil; t++ {
		step()
	}
	return t
}

// nearlyFlat is the multiple of the passing distance by which the slowest starts stand out.
const nearlyFlat = 5

// slowStarts steps random functions backward until they are nearly flat, and returns where they are least so.
func (r rehearsal) slowStarts() []int {
	random := law.New(1, 0)
	centres := make([]float64, r.width)
	for x, scale := range r.scales {
		values := r.now[x*r.width:][:r.width]
		for j := range values {
			values[j] = (2*random.Float64() - 1) * scale
		}
		kernel.Axpy(r.pi[x], values, centres)
	}
	squares := make([]float64, len(r.pi)) // each start's estimated χ² distance
	for t := 0; t < r.limit && r.ctx.Err() == nil; {
		t = r.advance(t, func() { r.step(r.rows) })
		for x := range squares {
			sum := 0.0
			for j, value := range r.now[x*r.width:][:r.width] {
				sum += (value - centres[j]) * (value - centres[j])
			}
			squares[x] = 3 * sum / float64(r.width)
		}
		if math.Sqrt(floats.Max(squares)) <= nearlyFlat*r.passing(0) {
			break
		}
	}
	return highest(len(squares), r.width, func(x int) float64 { return squares[x] })
}

// followUntilFlat steps the laws from the starts forward, until the χ distance of each would pass.
func (r rehearsal) followUntilFlat(starts []int) ProbePlan {
	const plainly = 1.01 // times ε, which leaves room for single precision
	clear(r.now)
	for j, x := range starts {
		r.now[x*r.width+j] = 1
	}
	var plan ProbePlan
	mixed := false
	for t := 0; r.mayGoOn(t); {
		t = r.advance(t, func() { r.step(r.columns) })
		if !mixed {
			distances := kernel.Distances(r.now, r.pi)[:len(starts)]
			furthest := slices.Max(distances)
			mixed = furthest/2 <= plainly*r.eps.Float()+float64(t)*r.drift
			if !mixed {
				plan.Start, plan.Slow = starts[slices.Index(distances, furthest)], t
				continue
			}
		}
		distances := r.chiDistances(r.now, r.width)
		slowest := floats.MaxIdx(distances[:len(starts)])
		if distances[slowest] <= nearlyFlat*r.passing(t) {
			plan.Steps = r.followAlone(slowest, t)
			break
		}
	}
	return plan
}

func (r rehearsal) mayGoOn(t int) bool { return t < r.limit && r.ctx.Err() == nil && r.passing(t) > 0 }

// followAlone takes law j out of the panel at time t, and returns when its χ distance would pass, or else 0.
func (r rehearsal) followAlone(j, t int) int {
	now, next := make([]float64, len(r.pi)), make([]float64, len(r.pi))
	for x := range now {
		now[x] = r.now[x*r.width+j]
	}
	step := func() {
		r.columns.Apply(now, next)
		now, next = next, now
	}
	for r.chiDistances(now, 1)[0] > r.passing(t) {
		if !r.mayGoOn(t) {
			return 0
		}
		t = r.advance(t, step)
	}
	return t
}

// chiDistances returns the χ distance from the target of each of some laws, which are stored state by state.
func (r rehearsal) chiDistances(masses []float64, laws int) []float64 {
	distances := make([]float64, laws)
	for x, scale := range r.scales {
		for j, mass := range masses[x*laws:][:laws] {
			scaled := (mass - r.pi[x]) * scale
			distances[j] += scaled * scaled
		}
	}
	for j, square := range distances {
		distances[j] = math.Sqrt(square)
	}
	return distances
}
