package format

import (
	"fmt"
	"strconv"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// purpose is what a file is being read as. It rules some readings out.
type purpose int

const (
	forChain    purpose = iota
	forRelation         // a graph or a poset, whose entries are 0 and 1
	forCounts           // the moves that were seen between known states
)

// kind is what a file says of its own numbers.
type kind int

const (
	unknownKind kind = iota
	edgeWeights
	moveCounts
	probabilities
)

// repeatPolicy is what becomes of an entry that is given more than once.
type repeatPolicy int

const (
	refuseRepeats repeatPolicy = iota
	countOnce                  // provided that its value is the same
	addUp
)

// A matrix is what every reader fills: the entries of a square table, not yet interpreted.
type matrix struct {
	Options
	purpose purpose
	signed  bool       // a relation has weights, of either sign
	known   stateIndex // for counts

	trustsSpelling bool // labels that look alike are different states

	// Readers set these.
	n        int
	labels   []string
	firstRow int // the number by which messages call the first row, if there are no labels
	kind     kind
	isList   bool // the file lists edges, and is not a matrix
	mirror   bool // each entry stands for its reverse too
	repeats  repeatPolicy
	blocks   []*block
	notes    []string

	allowsRates bool   // the caller can take a continuous-time chain
	statesExit  []bool // which rows of rates have a negative diagonal entry; nil if none has

	// What the headings say.
	ratesHeading   string // words that speak of rates
	dashedDiagonal bool   // as a table of rates is often printed
	targetsHeading string // words that call the rows the states moved to
	ratesByName    bool   // only a column's name made the numbers rates

	// arrange sets these. Row x is entries start[x] to start[x+1], in increasing order of to.
	start []int
	to    []int32
	value []packed
	exact []frac.Frac
}

// A block holds positive entries in the order read. Blocks can be filled side by side.
type block struct {
	entries   []entry
	exact     []frac.Frac
	negatives negatives
}

type entry struct {
	from, to int32
	packed
}

// packed is a number and its line, without a pointer for the collector to follow.
type packed struct {
	digits   uint64 // or an index into a list of fractions, if the exponent is isExact
	exponent int32
	line     int32
}

const isExact = 1 << 30

// pack appends to the list of fractions if n is one.
func pack(n number, line int32, fractions *[]frac.Frac) packed {
	if n.exact == nil {
		return packed{digits: n.digits, exponent: n.exponent, line: line}
	}
	*fractions = append(*fractions, *n.exact)
	return packed{digits: uint64(len(*fractions) - 1), exponent: isExact, line: line}
}

func (p packed) unpack(fractions []frac.Frac) number {
	if p.exponent == isExact {
		return number{exact: &fractions[p.digits]}
	}
	return number{digits: p.digits, exponent: p.exponent}
}

func (b *block) add(from, to int, n number, line int) {
	switch {
	case n.negative:
		b.negatives.add(from, to, n, line)
	case !n.isZero():
		b.entries = append(b.entries, entry{int32(from), int32(to), pack(n, int32(line), &b.exact)})
	}
}

// newBlock returns an empty block, which follows the matrix's others.
func (m *matrix) newBlock() *block {
	b := &block{}
	m.blocks = append(m.blocks, b)
	return b
}

// number returns the value of entry e, once the entries are arranged.
func (m *matrix) number(e int) number { return m.value[e].unpack(m.exact) }

func (m *matrix) line(e int) int { return int(m.value[e].line) }

func (m *matrix) note(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

// name is what messages call a state.
func (m *matrix) name(x int) string {
	if m.labels != nil {
		return fmt.Sprintf("%.40q", m.labels[x])
	}
	return strconv.Itoa(m.firstRow + x)
}

// checkDeclared compares the sizes that a file declares with the limits, and with what its length could hold.
func checkDeclared(line, states, entries, length int) error {
	switch {
	case states == 0:
		return atLine(line, "there are no states")
	case states > chain.MaxStates || entries > chain.MaxEntries:
		return atLine(line, "%d states and %d entries, with limits of %d and %d: %w",
			states, entries, chain.MaxStates, chain.MaxEntries, chain.ErrTooLarge)
	case entries > length || states > maxUnlisted+length:
		return atLine(line, "%d states and %d entries are declared, but the file is far too short for that",
			states, entries)
	}
	return nil
}

// numberedFrom returns n labels that count up from the first.
func numberedFrom(first, n int) []string {
	labels := make([]string, n)
	for x := range labels {
		labels[x] = strconv.Itoa(first + x)
	}
	return labels
}
