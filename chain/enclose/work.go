package enclose

import (
	"math"
	"math/big"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/internal/sparse"
)

// This file is the tariff of version 1 of the certificate format: what each calculation is charged.
//
// A certificate is rejected if its charges pass the format's limit on work. The charges also choose
// how [Powers] reaches a power, and which precisions it tries. So they decide what is accepted, and
// are NOT estimates to be retuned: a test pins them. A search may read them, to learn what its
// witness will cost. If it needs a better guess at real time, it keeps one of its own.
//
// The numbers were once fitted to nanoseconds, which is all the meaning that they have.
// [sparse.Plan.Cost] belongs to the tariff too.

// Limits on memory, past which a calculation is charged +Inf.
const (
	maxDenseStates  = 14_000  // of a dense matrix of floats
	maxIntegerBytes = 2 << 30 // of a matrix of long numbers
	maxExactBits    = 1 << 22 // of a number in an exact power
)

// StepCost returns the charge for one step of one panel of vectors: 16 in double precision, or 32 in single.
func StepCost(c *chain.Chain) float64 {
	n := float64(c.Len())
	perEntry := min(5, 0.8+n/15000) // rises as the panel outgrows the caches
	return (float64(c.Entries())+2*n)*perEntry + 100
}

// ProductCost returns the charge for the square of a whole power, Pᵗ at most.
// The time matters only for [Exact], and may otherwise be nil.
func (p *Powers) ProductCost(level Precision, t *big.Int) float64 {
	n := float64(p.chain.Len())
	if level.isFloat() {
		if n > maxDenseStates {
			return math.Inf(1)
		}
		return n*n*(float64(p.computedRows(level))/25+10) + 500
	}
	words := p.words(level, t)
	if integerBytes(n*n, words) > maxIntegerBytes {
		return math.Inf(1)
	}
	return n * n * n * (30 + math.Pow(words, 1.6))
}

// computedRows returns how many rows of a whole power are computed. Under symmetries, which came with version 2 of the
// format, the other rows of a power in floats are copies.
func (p *Powers) computedRows(level Precision) int {
	if p.orbits != nil && level.isFloat() {
		return p.orbits.Len()
	}
	return p.chain.Len()
}

// integerBytes returns the memory of that many numbers of that many 64-bit words.
func integerBytes(numbers, words float64) float64 { return numbers * (32 + 8*words) }

// words returns the length in 64-bit words of the whole numbers that stand for Pᵗ, or +Inf.
func (p *Powers) words(level Precision, t *big.Int) float64 {
	if level != Exact {
		return float64(level) / 64
	}
	denominator := p.chain.Denominator(maxExactBits / 16)
	if denominator == nil {
		return math.Inf(1)
	}
	bits := (toFloat(t) + 1) * float64(denominator.BitLen())
	if bits > maxExactBits {
		return math.Inf(1)
	}
	return bits / 64
}

// steppingCost returns a function that gives the charge for stepping some rows, on the way to Pᵗ.
func (p *Powers) steppingCost(level Precision, t *big.Int) func(rows int, steps float64) float64 {
	n := float64(p.chain.Len())
	if level.isFloat() {
		const panelBits = 1024
		return func(rows int, steps float64) float64 {
			panels := math.Ceil(float64(rows) * float64(-level) / panelBits)
			return panels * (steps*StepCost(p.chain) + 60*n)
		}
	}
	words := p.words(level, t)
	return func(rows int, steps float64) float64 {
		if math.IsInf(words, 1) || integerBytes(float64(rows)*n, words) > maxIntegerBytes {
			return math.Inf(1)
		}
		perEntry := 40 + words*(1+words/(steps+1))
		return float64(rows) * (steps + 2) * (float64(p.chain.Entries()) + 2*n) * perEntry
	}
}

// cheapestWay returns the way to that many rows of Pᵗ that is charged least. If squarings is 0, it is to
// step those rows t times. Otherwise it is to step every row t>>squarings times, and then to square.
func (p *Powers) cheapestWay(level Precision, t *big.Int, rows int) (squarings int, cost float64) {
	const maxSteppedBits = 40
	stepping := p.steppingCost(level, t)
	cost = stepping(rows, toFloat(t))
	if level == Single {
		return 0, cost
	}
	product := p.ProductCost(level, t)
	for k := max(1, t.BitLen()-maxSteppedBits); k < t.BitLen(); k++ {
		stepped := toFloat(new(big.Int).Rsh(t, uint(k)))
		total := stepping(p.computedRows(level), stepped+float64(k)) + float64(k)*product
		if total < cost {
			squarings, cost = k, total
		}
	}
	return squarings, cost
}

// distancesCost returns the charge for [Powers.Distances] from that many starts.
func (p *Powers) distancesCost(level Precision, t *big.Int, starts int) float64 {
	_, cost := p.cheapestWay(level, t, starts)
	return cost
}

// ratiosCost returns the charge for [Powers.Ratios]: two products for each bit of t.
func (p *Powers) ratiosCost(level Precision, t *big.Int) float64 {
	return 2 * float64(t.BitLen()+1) * p.ProductCost(level, t)
}

// FilterCost returns the charge for one step of [Spectrum.Filter].
func (s *Spectrum) FilterCost() float64 {
	n := float64(s.chain.Len())
	perEntry := min(2, 0.6+n/1e6) // rises as the vectors outgrow the caches
	return (float64(s.chain.Entries())+5*n)*perEntry + 1000
}

// fixedPointCost returns the charge for one elimination in whole numbers of that many bits.
func (s *Spectrum) fixedPointCost(plan *sparse.Plan, bits int) float64 {
	operations := plan.Work + 20*float64(s.chain.Entries())
	return operations * (150 + 5*math.Pow(float64(bits)/64, 1.7))
}

// eigenpairsCost returns the charge for checking that many eigenpairs in [Spectrum.LowRank].
func (s *Spectrum) eigenpairsCost(pairs int) float64 {
	k := float64(pairs)
	return (k + 1) * (float64(s.chain.Len())*(k+10) + 2*float64(s.chain.Entries()))
}

// rowsCost returns the charge for summing the rows of that many starts.
func (l *LowRank) rowsCost(starts int) float64 {
	return float64(starts) * float64(len(l.top)) * (0.6 + float64(len(l.values))/20)
}

// MaxExhaustion is the most states whose cuts are all tried.
const MaxExhaustion = 26

// ExhaustionCost returns the charge for [Network.Exhaust].
func (n *Network) ExhaustionCost() float64 {
	if n.chain.Len() > MaxExhaustion {
		return math.Inf(1)
	}
	const smallBits = 60 // sums of masses up to this length need no big numbers
	perCut, bits := 40.0, float64(n.pi.Total().Bits())
	if bits > smallBits {
		perCut = 1000 + bits*(1+bits/600)
	}
	return math.Ldexp(perCut, n.chain.Len()-1)
}

// congestionCost returns the charge for [Network.Congestion].
func (n *Network) congestionCost(trees int) float64 {
	return 40 * float64(trees) * float64(n.chain.Len())
}

// RouterCost returns the charge for one [Router.Route]. [Network.Separation] makes one for each state.
func (n *Network) RouterCost() float64 {
	states := float64(n.chain.Len())
	return 5*float64(n.chain.Entries()) + 8*states*math.Log2(states)
}

// tableCost returns the charge for finding all the distances of a metric on that many states.
func tableCost(states int) float64 {
	n := float64(states)
	return n * n * n
}

// greedyCost returns the charge for a greedy coupling of every pair of neighbours.
func (d *Metric) greedyCost(c *chain.Chain) float64 {
	meanRow := float64(c.Entries()) / float64(c.Len())
	cost := 0.0
	for x, neighbours := range d.neighbours {
		moves := float64(c.Row(x).Len())
		cost += float64(len(neighbours)) * moves * (40 + min(moves, meanRow*4))
	}
	return cost
}

// costMatrixCost returns the charge for the distances from each of some states to each of some others.
func costMatrixCost(sources, sinks int) float64 { return 100 * float64(sources) * float64(sinks) }

// augmentationCost returns the charge for one path of [Transport] that scanned some of the vertices.
func augmentationCost(scanned, vertices int) float64 {
	return 4*float64(scanned+2)*float64(vertices) + 100
}

// toFloat returns the nearest float, which may be infinite.
func toFloat(t *big.Int) float64 {
	f, _ := t.Float64()
	return f
}
