package format

import (
	"cmp"
	"slices"

	"github.com/rapidmix/rapidmix/chain/internal/parallel"
)

// eachRows calls do on runs of the arranged rows, from several goroutines.
func (m *matrix) eachRows(do func(lo, hi int)) {
	parallel.Ranges(m.n, parallel.Grain(len(m.to)/max(1, m.n)), do)
}

func (m *matrix) transpose() {
	for _, b := range m.blocks {
		for i := range b.entries {
			e := &b.entries[i]
			e.from, e.to = e.to, e.from
		}
	}
}

// arrange moves the entries out of the blocks and into rows, sorts each row, and deals with repeats.
func (m *matrix) arrange() error {
	m.poolFractions()

	// This is a counting sort. next[x+2] counts row x; then next[x+1] is where its next entry goes, and it ends
	// as the start of row x+1.
	next := make([]int, m.n+2)
	m.eachEntry(func(x, _ int32, _ packed) { next[x+2]++ })
	for x := range m.n {
		next[x+2] += next[x+1]
	}
	m.to = make([]int32, next[m.n+1])
	m.value = make([]packed, next[m.n+1])
	m.eachEntry(func(x, y int32, p packed) {
		e := next[x+1]
		m.to[e] = y
		m.value[e] = p
		next[x+1]++
	})
	m.start = next[:m.n+1]
	m.blocks = nil

	m.eachRows(m.sortRows)
	return m.mergeRepeats()
}

// poolFractions joins the blocks' lists of fractions into one.
func (m *matrix) poolFractions() {
	for _, b := range m.blocks {
		if len(b.exact) == 0 {
			continue
		}
		for i := range b.entries {
			if b.entries[i].exponent == isExact {
				b.entries[i].digits += uint64(len(m.exact))
			}
		}
		m.exact = append(m.exact, b.exact...)
	}
}

// eachEntry visits the entries and their mirror images. Each core reads them all, and visits those of its own rows.
func (m *matrix) eachEntry(visit func(x, y int32, p packed)) {
	const mostCores, blocksPerCore = 4, 8 // more cores only compete for memory
	cores := min(mostCores, parallel.Workers(len(m.blocks)/blocksPerCore))
	parallel.Ranges(m.n, (m.n+cores-1)/cores, func(lo, hi int) {
		isOwn := func(x int32) bool { return int(x) >= lo && int(x) < hi }
		for _, b := range m.blocks {
			for _, e := range b.entries {
				if isOwn(e.from) {
					visit(e.from, e.to, e.packed)
				}
				if m.mirror && e.from != e.to && isOwn(e.to) {
					visit(e.to, e.from, e.packed)
				}
			}
		}
	})
}

func (m *matrix) sortRows(lo, hi int) {
	var row []entry
	for x := lo; x < hi; x++ {
		first, end := m.start[x], m.start[x+1]
		if slices.IsSorted(m.to[first:end]) {
			continue
		}
		row = row[:0]
		for e := first; e < end; e++ {
			row = append(row, entry{to: m.to[e], packed: m.value[e]})
		}
		slices.SortFunc(row, func(a, b entry) int {
			return cmp.Or(cmp.Compare(a.to, b.to), cmp.Compare(a.line, b.line))
		})
		for i, e := range row {
			m.to[first+i] = e.to
			m.value[first+i] = e.packed
		}
	}
}

const countedOnceNote = "An edge that is listed more than once, or both ways, counts once."

func (m *matrix) mergeRepeats() error {
	kept := 0
	for x := range m.n {
		first, end := m.start[x], m.start[x+1]
		m.start[x] = kept
		for e := first; e < end; e++ {
			if e > first && m.to[e] == m.to[kept-1] {
				if err := m.merge(x, kept-1, e); err != nil {
					return err
				}
				continue
			}
			if kept < e {
				m.to[kept] = m.to[e]
				m.value[kept] = m.value[e]
			}
			kept++
		}
	}
	if m.repeats == countOnce && kept < len(m.to) && !slices.Contains(m.notes, countedOnceNote) {
		m.note(countedOnceNote)
	}
	m.start[m.n] = kept
	m.to = m.to[:kept]
	m.value = m.value[:kept]
	return nil
}

// merge folds entry e of row x into an earlier one with the same target.
func (m *matrix) merge(x, earlier, e int) error {
	if m.repeats == addUp {
		sum := m.number(earlier).plus(m.number(e))
		m.value[earlier] = pack(sum, m.value[earlier].line, &m.exact)
		return nil
	}
	if m.repeats == countOnce && m.number(earlier).equal(m.number(e)) {
		return nil
	}
	from, to := m.name(x), m.name(int(m.to[e]))
	if m.repeats == countOnce && m.mirror {
		return atLine(m.line(e), "the edge between %s and %s has a different weight on line %d; "+
			"if edges are one-way, give --directed", from, to, m.line(earlier))
	}
	return atLine(m.line(e), "the entry from %s to %s is given twice, first on line %d", from, to, m.line(earlier))
}
