package enclose

import (
	"context"
	"math"
	"slices"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/internal/floating"
	"github.com/rapidmix/rapidmix/chain/internal/kernel"
	"github.com/rapidmix/rapidmix/chain/internal/parallel"
)

// Semigroup computes exp(tQ) for a generator Q = Λ(P − I). That is the mixture of the powers of P by the Poisson law
// with mean Λt. Every term is non-negative, so nothing cancels, and whatever is left out only lowers the result.
//
// Its arithmetic takes laws as rows that lie end to end, and time as the mean Λt, which it calls ticks.
type Semigroup struct {
	chain         *chain.Chain
	rate          frac.Frac
	transpose     *kernel.Sparse[float64] // of P
	longestColumn int                     // the most moves into any state
}

// NewSemigroup prepares for that generator.
func NewSemigroup(g chain.Generator) *Semigroup {
	s := &Semigroup{chain: new(*g.Uniformised), rate: g.Rate, transpose: floating.Transposed(g.Uniformised)}
	for y := range s.chain.Len() {
		s.longestColumn = max(s.longestColumn, s.transpose.Start[y+1]-s.transpose.Start[y])
	}
	return s
}

// seriesBits is how much of the Poisson law a series in floats takes in: all but about 2⁻⁶⁴.
const seriesBits = 64

// Points returns the laws that are sure to be at each of the starts.
func (s *Semigroup) Points(starts []int) []float64 {
	n := s.chain.Len()
	laws := make([]float64, len(starts)*n)
	for i, x := range starts {
		laws[i*n+x] = 1
	}
	return laws
}

// Advance returns the laws after that many ticks, at most [MaxTicks], by the Poisson series. It is charged to no meter,
// so mind [Semigroup.SeriesCost] first. The result means nothing if the context has ended.
func (s *Semigroup) Advance(ctx context.Context, laws []float64, ticks frac.Frac) []float64 {
	return s.mix(ctx, laws, floatWeights(ticks))
}

func floatWeights(ticks frac.Frac) []float64 {
	weights := make([]float64, poissonTerms(ticks.Float(), seriesBits))
	for k, w := range poissonWeights(ticks, len(weights), seriesBits) {
		weight, _ := w.Float64()
		if weight >= negligibleMass {
			weights[k] = weight
		}
	}
	return weights
}

// mix returns the sum over k of weights[k]·laws·Pᵏ.
func (s *Semigroup) mix(ctx context.Context, laws, weights []float64) []float64 {
	const stepsPerCleaning = 16
	n, width := s.chain.Len(), kernel.Width[float64]()
	mixed := make([]float64, len(laws))
	parallel.Ranges(len(laws)/n, width, func(lo, hi int) {
		panel, next, sum := make([]float64, n*width), make([]float64, n*width), make([]float64, n*width)
		for j := range hi - lo {
			for y, v := range laws[(lo+j)*n:][:n] {
				panel[y*width+j] = v
			}
		}
		for k, weight := range weights {
			if ctx.Err() != nil {
				return
			}
			if weight > 0 {
				kernel.Axpy(weight, panel, sum)
			}
			if k == len(weights)-1 {
				break
			}
			s.transpose.Step(panel, next, false)
			panel, next = next, panel
			if (k+1)%stepsPerCleaning == 0 {
				dropNegligible(panel)
			}
		}
		for j := range hi - lo {
			for y := range n {
				mixed[(lo+j)*n+y] = sum[y*width+j]
			}
		}
	})
	return dropNegligible(mixed)
}

// mixRoundings is the most roundings in an entry of a mixture of that many terms, from exact laws. Each step has three
// for a probability and one for each term of its sum. Each term is then added, and its weight was rounded once.
func (s *Semigroup) mixRoundings(terms int) float64 {
	return float64(terms)*float64(s.longestColumn+4) + 1
}

// Times returns the laws times a square matrix. It is charged to no meter, so mind [Semigroup.ProductCost] first.
func (s *Semigroup) Times(laws, square []float64) []float64 {
	product := make([]float64, len(laws))
	addProduct(product, laws, square, s.chain.Len())
	return dropNegligible(product)
}

// floatRoundings is the most roundings in an entry at that moment. Squaring doubles them, and adds one for each term.
func (s *Semigroup) floatRoundings(at Moment) float64 {
	n := float64(s.chain.Len())
	series := s.mixRoundings(poissonTerms(s.seriesTicks(at).Float(), seriesBits))
	return math.Ldexp(series+n, at.Squarings) - n
}

// seriesTicks returns the ticks of the series that is squared to reach the moment.
func (s *Semigroup) seriesTicks(at Moment) frac.Frac {
	return at.Time.Mul(s.rate).Quo(frac.Int(2).Pow(at.Squarings))
}

// eachRow visits, in order, the computed row of exp(tQ) for each start, unless the context ends.
// An entry may be too low by any amount, but is too high only by [Semigroup.roundings].
func (s *Semigroup) eachRow(ctx context.Context, at Moment, starts []int, visit func(start int, row []float64)) {
	n := s.chain.Len()
	if at.isWhole() {
		whole := s.whole(ctx, at)
		for _, x := range starts {
			visit(x, whole[x*n:][:n])
		}
		return
	}
	const panelsPerWorker = 2
	weights := floatWeights(s.seriesTicks(at))
	for batch := range slices.Chunk(starts, panelsPerWorker*kernel.Width[float64]()*parallel.Workers(len(starts))) {
		if ctx.Err() != nil {
			return
		}
		rows := s.mix(ctx, s.Points(batch), weights)
		for i, x := range batch {
			visit(x, rows[i*n:][:n])
		}
	}
}

// roundings is the most roundings in an entry that [Semigroup.eachRow] gives.
func (s *Semigroup) roundings(at Moment) float64 {
	if at.Limbs > 0 {
		return float64(at.Limbs)
	}
	return s.floatRoundings(at)
}

// whole returns every row at the moment, by squaring a short series. It means nothing if the context has ended.
func (s *Semigroup) whole(ctx context.Context, at Moment) []float64 {
	if at.Limbs > 0 {
		return s.wholeInLimbs(ctx, at).floats()
	}
	rows := s.Advance(ctx, s.Points(All(s.chain.Len())), s.seriesTicks(at))
	for k := 0; k < at.Squarings && ctx.Err() == nil; k++ {
		rows = s.Times(rows, rows)
	}
	return rows
}

// wholeInLimbs sums the series by Horner's rule. Each partial sum is at most a mixture of stochastic matrices.
func (s *Semigroup) wholeInLimbs(ctx context.Context, at Moment) limbMatrix {
	ticks, bits := s.seriesTicks(at), LimbBits*at.Limbs
	weights := poissonWeights(ticks, poissonTerms(ticks.Float(), bits), bits)
	step, sum := limbsOf(s.chain, at.Limbs), zeroLimbs(s.chain.Len(), at.Limbs)
	for k := len(weights) - 1; k >= 0 && ctx.Err() == nil; k-- {
		sum = sum.times(ctx, step)
		sum.addToDiagonal(weights[k])
	}
	for k := 0; k < at.Squarings && ctx.Err() == nil; k++ {
		sum = sum.times(ctx, sum)
	}
	return sum
}
