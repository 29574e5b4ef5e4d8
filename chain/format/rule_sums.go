package format

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// What the rows of a matrix are meant to sum to.
const (
	anyTotal     = 0.0 // they are weights
	unitTotal    = 1.0
	percentTotal = 100.0
)

// How far a sum may be from its total, as a share of the total.
const (
	alwaysAllowed = 1e-6
	mostAllowed   = 0.02     // however coarsely the numbers are printed
	floatSlack    = 1 + 1e-9 // the sums are in floating point, and one on the boundary should pass
)

// rowTotal is the rule of Sums. It returns what the rows are meant to sum to.
//
// Rows that sum to 1 or 100, but for rounding, are probabilities. If the columns do and the rows do not, it asks.
// Whole numbers are weights, and so is a symmetric table of large numbers. Anything else may hold a typing error.
func (m *matrix) rowTotal() (float64, error) {
	if m.Weights || m.kind == edgeWeights {
		return anyTotal, nil
	}
	if len(m.to) == 0 {
		return unitTotal, nil
	}
	rows := m.rowSums()
	total := rows.total()
	if total != anyTotal {
		return total, nil
	}
	whole := m.allWhole()
	if whole && m.kind == moveCounts {
		return anyTotal, nil
	}

	// Columns that sum exactly are better evidence than rows that need rounding.
	columns := m.columnSums(whole)
	if columns.total() != anyTotal {
		return 0, m.askTransposed()
	}
	m.allowForRounding(&rows, &columns)
	total = rows.total()
	if total != anyTotal {
		return total, nil
	}
	if columns.total() != anyTotal {
		return 0, m.askTransposed()
	}
	if m.kind != probabilities && m.areWeights(rows, whole) {
		return anyTotal, nil
	}
	return 0, m.askAboutRow(rows)
}

func (m *matrix) areWeights(rows sums, whole bool) bool {
	const largeSum = 2 // a row of probabilities with one mistake in it sums to less
	filled := rows.countAbove(0)
	percentages, _ := rows.fitting(percentTotal)
	if 2*percentages >= filled {
		return false
	}
	return whole || 2*rows.countAbove(largeSum) > filled && m.isSymmetric()
}

func (m *matrix) askTransposed() error {
	if m.Transpose {
		return ask(0, "the rows sum to 1 (or 100) and the columns do not", "leave out --transpose, or give --weights")
	}
	return ask(0, "the columns sum to 1 (or 100) and the rows do not",
		"give --transpose if each column is a state moved from, or --weights to divide each row by its sum")
}

func (m *matrix) askAboutRow(rows sums) error {
	total := unitTotal
	ones, x := rows.fitting(unitTotal)
	hundreds, firstNotHundred := rows.fitting(percentTotal)
	if hundreds > ones {
		total, x = percentTotal, firstNotHundred
	}
	doubt := fmt.Sprintf("row %s sums to %.10g, not %g, which rounding does not explain", m.name(x), rows.sum[x], total)
	return ask(m.line(m.start[x]), doubt,
		"mend it, or give --weights to divide each row by its sum, or --rates if the chain runs in continuous time")
}

// sums holds the sum of each row, or of each column. Those of empty ones are 0, and are passed over.
type sums struct {
	sum      []float64
	rounding []float64 // how much of each sum rounding could explain; nil until it is allowed for
}

// roughSums allows each sum the coarsest rounding.
func roughSums(values []float64) sums {
	return sums{sum: values, rounding: slices.Repeat([]float64{math.Inf(1)}, len(values))}
}

func (s sums) countAbove(least float64) int {
	count := 0
	for _, sum := range s.sum {
		if sum > least {
			count++
		}
	}
	return count
}

// fitting returns how many of the sums are near enough to the total, and the first that is not, or −1.
func (s sums) fitting(total float64) (count, misfit int) {
	misfit = -1
	for x, sum := range s.sum {
		allowed := alwaysAllowed * total
		if s.rounding != nil {
			allowed = max(allowed, min(mostAllowed*total, s.rounding[x]))
		}
		if math.Abs(sum-total) <= allowed*floatSlack {
			count++
		} else if misfit < 0 && sum > 0 {
			misfit = x
		}
	}
	return count, misfit
}

// total returns the total that all the sums have, or anyTotal.
func (s sums) total() float64 {
	for _, total := range []float64{unitTotal, percentTotal} {
		count, misfit := s.fitting(total)
		if count > 0 && misfit < 0 {
			return total
		}
	}
	return anyTotal
}

// isRoughly reports whether a sum could be the total, at the coarsest rounding that is ever allowed.
func isRoughly(sum, total float64) bool {
	return math.Abs(sum-total) <= mostAllowed*total*floatSlack
}

// positiveFloat is an entry's value, kept from underflowing so that only an empty row sums to 0.
func (m *matrix) positiveFloat(e int) float64 {
	if m.value[e].exponent == 0 {
		return float64(m.value[e].digits)
	}
	return max(m.number(e).float(), math.SmallestNonzeroFloat64)
}

func (m *matrix) rowSums() sums {
	rows := sums{sum: make([]float64, m.n)}
	m.eachRows(func(lo, hi int) {
		for x := lo; x < hi; x++ {
			for e := m.start[x]; e < m.start[x+1]; e++ {
				rows.sum[x] += m.positiveFloat(e)
			}
		}
	})
	return rows
}

// columnSums returns no sums where they would say nothing about a transpose.
func (m *matrix) columnSums(whole bool) sums {
	if m.mirror {
		return sums{}
	}
	columns := sums{sum: make([]float64, m.n)}
	for e, y := range m.to {
		columns.sum[y] += m.positiveFloat(e)
	}
	// A tree has one edge into each vertex but its root.
	if whole && slices.Contains(columns.sum, 0) {
		return sums{}
	}
	return columns
}

// allowForRounding gives each entry half a unit in its last place. That place is set by the file's most decimals,
// as %.3f prints, or by its most significant digits, as %.3g does, whichever is coarser. Fractions are exact.
func (m *matrix) allowForRounding(rows, columns *sums) {
	nearHundred := func(sum float64) bool { return isRoughly(sum, percentTotal) }
	if m.allPlainIntegers() && !slices.ContainsFunc(slices.Concat(rows.sum, columns.sum), nearHundred) {
		return // rounding can explain nothing, and large graphs should not wait for it
	}
	rows.rounding = make([]float64, len(rows.sum))
	columns.rounding = make([]float64, len(columns.sum))
	finestPlace, mostDigits := 0, 0
	for _, p := range m.value {
		if p.exponent != isExact {
			digits, place := printedPrecision(p)
			finestPlace = min(finestPlace, place)
			mostDigits = max(mostDigits, digits)
		}
	}
	for x := range m.n {
		for e := m.start[x]; e < m.start[x+1]; e++ {
			if m.value[e].exponent == isExact {
				continue
			}
			digits, place := printedPrecision(m.value[e])
			half := math.Pow10(max(finestPlace, place+digits-mostDigits)) / 2
			rows.rounding[x] += half
			if columns.sum != nil {
				columns.rounding[m.to[e]] += half
			}
		}
	}
}

// printedPrecision returns a decimal's significant digits, and the power of ten of the last. Digits past the
// fifteenth only spell out a float's binary error, so 7.0000000000000007E-2 counts as 0.07.
func printedPrecision(p packed) (digits, place int) {
	const floatDigits = 15
	value, place := p.digits, int(p.exponent)
	digits = countDigits(value)
	if digits <= floatDigits {
		return digits, place
	}
	excess := uint64(math.Pow10(digits - floatDigits))
	value = (value/(excess/2) + 1) / 2 // rounded to the nearest, without overflow
	place += digits - floatDigits
	for value%10 == 0 {
		value /= 10
		place++
	}
	return countDigits(value), place
}

func countDigits(value uint64) int {
	count := 0
	for ; value > 0; value /= 10 {
		count++
	}
	return count
}

func (m *matrix) allWhole() bool {
	for e, p := range m.value {
		if p.exponent != 0 && !m.number(e).isWhole() {
			return false
		}
	}
	return true
}

func (m *matrix) isSymmetric() bool {
	for x := range m.n {
		for e := m.start[x]; e < m.start[x+1]; e++ {
			y := m.to[e]
			i, found := slices.BinarySearch(m.to[m.start[y]:m.start[y+1]], int32(x))
			if !found || !m.number(e).equal(m.number(m.start[y]+i)) {
				return false
			}
		}
	}
	return true
}

// floatNoise is how far below 0 an entry may fall when it is found as one less the rest of its row.
const floatNoise = 1e-14

// negatives records the negative entries of a block.
type negatives struct {
	all         []negativeEntry
	noise       int
	onDiagonal  *negativeEntry // the first
	offDiagonal *negativeEntry // the first
}

type negativeEntry struct {
	from, to, line int
	value          number
}

func (s *negatives) add(from, to int, value number, line int) {
	s.all = append(s.all, negativeEntry{from, to, line, value})
	switch {
	case value.float() < floatNoise:
		s.noise++
	case from == to && s.onDiagonal == nil:
		s.onDiagonal = &negativeEntry{from, to, line, value}
	case from != to && s.offDiagonal == nil:
		s.offDiagonal = &negativeEntry{from, to, line, value}
	}
}

// checkSigns reads float noise as 0, and refuses any other negative entry off the diagonal.
func (m *matrix) checkSigns() error {
	describe := func(e *negativeEntry) string {
		return fmt.Sprintf("the entry from %s to %s is negative (%s)",
			m.name(e.from), m.name(e.to), e.value.size().Neg().Approx())
	}
	noise := 0
	for _, b := range m.blocks {
		noise += b.negatives.noise
		if b.negatives.offDiagonal != nil {
			return atLine(b.negatives.offDiagonal.line, "%s", describe(b.negatives.offDiagonal))
		}
	}
	for _, b := range m.blocks {
		if b.negatives.onDiagonal != nil {
			return m.continuousTime(b.negatives.onDiagonal.line, describe(b.negatives.onDiagonal))
		}
	}
	if noise > 0 && !m.Rates {
		m.note("Negative entries above -%g were read as 0: %d.", floatNoise, noise)
	}
	return nil
}

// decisionProcess is where every file with choices ends up.
func decisionProcess(line int, evidence string) error {
	return atLine(line, "%s, so this is an MDP or another model with choices; "+
		"fix a policy and export the DTMC that it induces", evidence)
}

// checkModelType reads the type that a model checker's file declares.
func (m *matrix) checkModelType(line int, name string) error {
	name = strings.ToUpper(name)
	evidence := fmt.Sprintf("the type is %.20s", name)
	switch name {
	case "DTMC":
		return nil
	case "CTMC":
		return m.continuousTime(line, evidence)
	}
	return decisionProcess(line, evidence)
}
