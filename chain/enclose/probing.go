package enclose

import (
	"math"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/internal/floating"
	"github.com/rapidmix/rapidmix/chain/internal/kernel"
)

// probing holds the values of Pᵗf for the functions f of a [ScaledProbe], in one precision.
type probing[F kernel.Float] struct {
	transitions *kernel.Sparse[F]
	longestRow  float64
	time        int
	panels      [][]F // each stored state by state
	spare       []F
	centres     [ScaledProbes]float64 // what each function is measured from
}

// scaledFunctions takes over panels of values in [−1, 1], and scales them. Their centres are their means pf.
func scaledFunctions(c *chain.Chain, p []float64, panels [][]float64) *probing[float64] {
	probe := &probing[float64]{transitions: floating.Transitions(c), longestRow: longestRow(c), panels: panels}
	for x, scale := range ProbeScales(p) {
		for i, panel := range panels {
			values := panel[x*Probes:][:Probes]
			for j := range values {
				values[j] *= scale
			}
			kernel.Axpy(p[x], values, probe.centres[i*Probes:])
		}
	}
	return probe
}

// flattenScaled steps the functions until they show that every start is within the goal of p, up to the last time.
//
// A step in single precision reads half the memory. Its errors are relative to the functions, which start large and
// soon shrink. So it takes over once the errors of all the steps that are left would be a small share of the goal.
func flattenScaled(m *Meter, p *probing[float64], last int, goal float64) error {
	const singleShare = 0.01
	flat := ScaledProbeCeiling*2*goal - probingMargin(last, p.transitions.Len(), p.longestRow)
	for p.time < last {
		if err := p.advance(m, last); err != nil {
			return err
		}
		singleError := singleStepsError(last-p.time, p.longestRow)
		small := singleShare * flat / singleError
		norm := p.largestNorm(max(flat, small))
		if norm <= flat {
			return nil
		}
		if norm <= small {
			singleMargin := singleError * norm
			return inSingle(p).flattenTo(m, last, flat-singleMargin)
		}
	}
	return errImprecise
}

// flattenTo steps the functions until the computed norm is at most flat at every start, up to the last time.
func (p *probing[F]) flattenTo(m *Meter, last int, flat float64) error {
	for p.time < last {
		if err := p.advance(m, last); err != nil {
			return err
		}
		if p.largestNorm(flat) <= flat {
			return nil
		}
	}
	return errImprecise
}

// advance steps on to the next time at which to look at the functions, which is the last at the latest.
func (p *probing[F]) advance(m *Meter, last int) error {
	const lookSpacing = 32 // a look may cost as much as a step, so they come a 32nd of the time apart
	if p.spare == nil {
		p.spare = make([]F, len(p.panels[0]))
	}
	steps := min(1+p.time/lookSpacing, last-p.time)
	for range steps {
		if err := m.Err(); err != nil {
			return err
		}
		for i, panel := range p.panels {
			p.transitions.Step(panel, p.spare, true)
			p.panels[i], p.spare = p.spare, panel
		}
		p.time++
	}
	return nil
}

// largestNorm bounds the largest norm, over the starts, of the computed values less their centres.
// It returns +Inf as soon as it finds one above the limit.
func (p *probing[F]) largestNorm(limit float64) float64 {
	width := kernel.Width[F]()
	largest := 0.0
	for x := range p.transitions.Len() {
		squares := 0.0
		for i, panel := range p.panels {
			centres := p.centres[i*width:][:width]
			for j, value := range panel[x*width:][:width] {
				difference := float64(value) - centres[j]
				squares += difference * difference
			}
		}
		largest = max(largest, squares)
		if largest > limit*limit {
			return math.Inf(1)
		}
	}
	return normBound(largest)
}

// inSingle returns the functions less their centres, in single precision, and uses them up.
// A step keeps a constant as it is, so the new centres are zero.
func inSingle(p *probing[float64]) *probing[float32] {
	width := kernel.Width[float32]()
	single := &probing[float32]{
		transitions: kernel.Convert[float32](p.transitions),
		longestRow:  p.longestRow,
		time:        p.time,
	}
	p.spare = nil
	for i, panel := range p.panels {
		first := i * Probes // the number of the panel's first function
		if first%width == 0 {
			single.panels = append(single.panels, make([]float32, width*p.transitions.Len()))
		}
		values := single.panels[first/width][first%width:]
		for x := range p.transitions.Len() {
			for j, value := range panel[x*Probes:][:Probes] {
				values[x*width+j] = float32(value - p.centres[first+j])
			}
		}
		p.panels[i] = nil
	}
	return single
}

// probingMargin bounds how far a norm that is computed in double precision may be from that for truly uniform
// functions, at any time up to t.
//
// No value is above 8√N in size. Relative to that, a value has the roundings of [powersBase.stepRoundings], by rows,
// at each step, and a centre has one for each state. The grid of the random numbers, the scaling and the target add
// under 16. The norm of 64 errors is at most 8 times the largest.
func probingMargin(t, states int, longestRow float64) float64 {
	n := float64(states)
	return 8 * 8 * math.Sqrt(n) * gamma(float64(t)*(longestRow+5)+n+16)
}

// singleStepsError bounds the norm of a start's errors after k steps in single precision, relative to the largest norm
// before them.
//
// A value h has two roundings when its centre is taken off and it is made single, and a step adds those of
// [powersBase.stepRoundings], by rows. So each error is at most γ·Pᵏ|h|. Those make an average of the vectors |h| over
// the states, and the norm of an average is at most the largest norm.
//
// Underflow loses at most 2⁻¹²⁶, or that times a value below 2¹⁸, in each of under 2²⁴ operations. That is far less
// than what [probingMargin] allows for one step that is no longer taken in double precision.
func singleStepsError(k int, longestRow float64) float64 {
	const conversionRoundings float64 = 2
	steppingRoundings := float64(k) * (longestRow + 5)
	return gammaAt(conversionRoundings+steppingRoundings, singleRoundoff)
}
