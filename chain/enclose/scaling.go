package enclose

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/internal/floating"
	"github.com/rapidmix/rapidmix/chain/internal/kernel"
	"github.com/rapidmix/rapidmix/chain/internal/sparse"
)

// ErrUnbalanced reports weights that are not in detailed balance, even roughly.
var ErrUnbalanced = errors.New("the weights are not nearly in detailed balance")

// NewScaledSpectrum is [NewSpectrum] for a chain that is in detailed balance with the weights p only nearly.
// It needs no exact π. The imbalance η is the least number with p(x)P(x,y) ≤ (1 + η)p(y)P(y,x) for every move.
//
// Three matrices stand in for each other. Write D = diag(p).
//
//   - A = D^½·P·D^−½ has the eigenvalues of P, which may be complex.
//   - S(x,y) = √(P(x,y)P(y,x)) is symmetric. Its norm is at most 1, as its entries are the geometric means of those
//     of two matrices with spectral radius 1. Each entry of A is within a factor 1 ± η/2 of S's, so ‖A − S‖ ≤ η/2.
//   - The chain P' keeps the smaller of the two flows between states, and holds with what is left. It is in detailed
//     balance with p, and its rows are within η of P's. Its symmetric matrix S' has the smaller of A(x,y) and A(y,x)
//     off the diagonal, and at most η more than S on it. So ‖S' − S‖ ≤ 3η/2.
//
// [Spectrum.Inertia] is about S. So is [Spectrum.Filter], although √p is not quite an eigenvector: subtracting any
// positive matrix of rank one leaves the top eigenvalue at least λ₁, and the least one at most λ_min.
// [Spectrum.Rayleigh] bounds the gap of P', whose Dirichlet form is no larger than that of P under p.
// [Spectrum.Displacement] says how far the three spectra are apart.
func NewScaledSpectrum(m *Meter, c *chain.Chain, w Weights) (*Spectrum, error) {
	c = new(*c) // the caller may overwrite its own
	if c.Len() == 1 {
		return nil, errors.New("a chain with one state has no second eigenvalue")
	}
	w = Weights{slices.Clone(w.Mantissas), slices.Clone(w.Exponents)}
	if err := w.check(c.Len()); err != nil {
		return nil, err
	}
	if err := m.Spend(scalingCost(c)); err != nil {
		return nil, err
	}
	matrix := floating.Transitions(c)
	imbalance, err := w.symmetrise(matrix)
	if err != nil {
		return nil, err
	}
	law := sync.OnceValue(w.Law)
	return &Spectrum{
		chain:      c,
		longestRow: longestRow(c),
		imbalance:  imbalance,
		law:        law,
		logSpread:  sync.OnceValue(w.logSpread),
		matrix:     func() *kernel.Sparse[float64] { return matrix },
		top:        sync.OnceValue(func() []float64 { return squareRoots(law()) }),
		lastPlan:   new(atomic.Pointer[sparse.Plan]),
	}, nil
}

// scalingCost is the charge for [NewScaledSpectrum], in version 2 of the certificate format.
func scalingCost(c *chain.Chain) float64 { return 20*float64(c.Entries()) + 100*float64(c.Len()) }

var errOneWay = fmt.Errorf("%w: some move cannot be undone", ErrUnbalanced)

// symmetrise turns P into S, each entry within six roundings, and bounds η from above.
//
// It takes the moves up from each state in turn. Rows are in increasing order, so the move back is always the first
// of its row that has not been paired yet.
func (w Weights) symmetrise(p *kernel.Sparse[float64]) (imbalance float64, err error) {
	// With probabilities from here up, their quotients and those of the flows stay in the normal range.
	const probabilityFloor float64 = 0x1p-1000
	const imbalanceCeiling float64 = 0.01
	unpaired := slices.Clone(p.Start)
	least, largest := 1.0, 1.0 // of the ratios of a flow up to the flow back
	for x := range p.Len() {
		for e := unpaired[x]; e < p.Start[x+1]; e++ {
			y := int(p.Index[e])
			if y == x {
				continue
			}
			back := unpaired[y]
			if back == p.Start[y+1] || int(p.Index[back]) != x {
				return 0, errOneWay
			}
			unpaired[y]++
			there, home := p.Value[e], p.Value[back]
			if there < probabilityFloor || home < probabilityFloor {
				return 0, fmt.Errorf("%w: some move has a probability below 2⁻¹⁰⁰⁰", ErrUnbalanced)
			}
			ratio := w.timesRatio(there/home, x, y)
			if ratio < least || ratio > largest {
				least, largest = min(least, ratio), max(largest, ratio)
			}
			p.Value[e] = math.Sqrt(there) * math.Sqrt(home)
			p.Value[back] = p.Value[e]
		}
		unpaired[x] = p.Start[x+1]
		if imbalanceOf(least, largest) > imbalanceCeiling {
			return 0, fmt.Errorf("%w: the two flows between some states differ by over 1%%", ErrUnbalanced)
		}
	}
	return imbalanceOf(least, largest), nil
}

// imbalanceOf bounds η from above, given the least and the largest computed ratio of a flow to the flow back.
func imbalanceOf(least, largest float64) float64 {
	// A ratio has three roundings for each probability, three of its own, and one if it is inverted.
	// Near 1 the subtraction is exact.
	const ratioMargin = 11 * doubleRoundoff
	return (max(largest, 1/least) - 1) + ratioMargin
}

// timesRatio returns v·p(x)/p(y) within two roundings. Out of the normal range it is still far from 1.
func (w Weights) timesRatio(v float64, x, y int) float64 {
	v *= w.Mantissas[x] / w.Mantissas[y]
	if w.Exponents[x] == w.Exponents[y] {
		return v
	}
	return math.Ldexp(v, int(w.Exponents[x]-w.Exponents[y]))
}

// Scaled reports whether s rests on approximate weights, and not on exact detailed balance.
func (s *Spectrum) Scaled() bool { return s.pi == nil }

// Imbalance bounds η of [NewScaledSpectrum] from above. It is 0 unless s is scaled.
func (s *Spectrum) Imbalance() frac.Frac {
	const digits = 2
	return frac.FromFloat(s.imbalance).RoundUp(digits)
}

// Displacement returns κ = (⌈log₂N⌉ + 4)η/2. Once sorted, the real parts of the eigenvalues of P, the eigenvalues of
// S and those of P' are within κ of each other, one by one. No imaginary part is above η/2.
//
// The argument is that of Kahan, "Spectra of nearly Hermitian matrices". Let H and K be the symmetric and the skew part
// of A, so that ‖K‖ and ‖H − S‖ are at most η/2. In a Schur basis A is triangular, so H has the real parts of the
// eigenvalues on its diagonal, K has the imaginary parts on its own, and above the diagonal H equals K. Halve the
// indices again and again. What H has between the two halves of each block, at one level, has norm at most ‖K‖.
// So H is within ⌈log₂N⌉·‖K‖ of its diagonal, and Weyl's inequality matches the sorted eigenvalues.
func (s *Spectrum) Displacement() frac.Frac {
	levelsMargin := int64(bits.Len(uint(s.chain.Len() - 1)))
	const halvesMargin int64 = 4 // one from H to S, and three from S to S'
	return s.Imbalance().Mul(frac.New(levelsMargin+halvesMargin, 2))
}

// LogSpread bounds ln(Σp/min p) from above. It panics unless s is scaled.
func (s *Spectrum) LogSpread() frac.Frac { return s.logSpread() }
