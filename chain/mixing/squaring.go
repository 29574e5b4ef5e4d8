package mixing

import (
	"math"
	"math/big"
	"slices"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
)

// maxTimeBits limits the length of a time that squaring looks for.
const maxTimeBits = 8192

// squaringCost guesses the work of finding τ by squaring, before τ is known.
func (s *search) squaringCost() float64 {
	const typicalProducts = 16
	return typicalProducts * s.powers.ProductCost(enclose.Double, nil)
}

// bySquaring finds τ from repeated squares, with more precision if rounding hides it.
func (s *search) bySquaring(confirm func(enclose.Bracket) error) {
	g := guess{confirm: confirm}
	_, hasDeadline := s.ctx.Deadline()
	for arithmetic := enclose.Double; ; {
		b := s.newBisection(arithmetic)
		found := b.run()
		if found {
			g.time, g.start, g.timeOf = b.time, b.start, b.timeOf
		}
		// More bits cannot make up for the error of an estimated π, nor for a lack of time.
		isFutile := b.exhausted || arithmetic != enclose.Double && !s.exactTarget
		if found && b.isSharp() || isFutile || arithmetic >= 2*maxTimeBits {
			break
		}
		if hasDeadline { // which the next arithmetic, being slower, may not meet
			b.offerLowerBound(g)
		}
		g.timeOf = nil // which frees the squares
		arithmetic = s.finerThan(arithmetic, g.time)
	}
	if g.time != nil {
		s.settle(g)
	}
}

// finerThan returns the next arithmetic to try, given a rough value of τ if there is one. Rounding takes about as many
// bits as τ has, and a step near τ changes the distance by about ε/τ.
func (s *search) finerThan(arithmetic enclose.Precision, rough *big.Int) enclose.Precision {
	const leastBits, spareBits = 192, 64
	if rough == nil {
		return min(2*maxTimeBits, max(leastBits, 4*arithmetic))
	}
	needed := 2*rough.BitLen() + s.eps.Inv().Ceil().Bits() + spareBits
	return max(enclose.Precision(needed), arithmetic+arithmetic/2)
}

// A bisection guesses τ in one arithmetic.
type bisection struct {
	*search
	arithmetic enclose.Precision
	rough      *enclose.Powers // whose target is no longer than the arithmetic needs
	widest     frac.Frac       // the width of the widest interval for a distance so far
	exhausted  bool            // the budget or the time has run out

	time   *big.Int
	start  int
	timeOf func(start int) *big.Int // guesses when another start mixes; it may be nil
	slow   enclose.Bracket          // a time at which a start had plainly not mixed
}

// offerLowerBound shows the judge the last square that had plainly not mixed, if there was one.
func (b *bisection) offerLowerBound(g guess) {
	if b.slow.Slow != nil {
		_ = b.offer(g, b.slow) // if it fails, the bounds stay as they are
	}
}

func (s *search) newBisection(arithmetic enclose.Precision) *bisection {
	b := &bisection{search: s, arithmetic: arithmetic, rough: s.powers}
	if arithmetic != enclose.Double && s.target.Total().Bits() > 2*int(arithmetic) {
		b.rough = enclose.NewPowers(s.chain, shortened(s.target, int(arithmetic)))
	}
	return b
}

// shortened returns a law near m whose masses have at most that many bits, which must be 64 or more.
func shortened(m *chain.Measure, bits int) *chain.Measure {
	dropped := uint(m.Total().Num().BitLen() - bits)
	masses := m.Masses()
	for x, mass := range masses {
		whole := mass.Num()
		masses[x] = frac.FromInt(whole.Rsh(whole, dropped))
	}
	short, err := chain.NewMeasure(masses)
	if err != nil {
		panic("mixing: " + err.Error()) // the heaviest state keeps some mass
	}
	return short
}

// run reports whether the precision and the budget lasted until the chain mixed.
func (b *bisection) run() bool {
	kept, front, ok := b.squareUntilMixed()
	if !ok || !b.isResolved() {
		return false
	}
	if front.rows == nil {
		b.time, b.start = big.NewInt(1), b.lightestState()
		return true
	}
	mixedBit := front.within + 1 // every start has mixed by 2^mixedBit
	b.timeOf = func(start int) *big.Int {
		first, starts := kept.squares[0], []int{start}
		alone := frontier{new(big.Int).Lsh(big.NewInt(1), uint(first.bit)), starts, first.rows.Pick(starts), mixedBit}
		return b.descend(&alone, kept)
	}
	b.time = b.descend(&front, kept)
	b.start = front.starts[0]
	return !b.exhausted
}

// descend moves on to the last time at which some start has not mixed, by ever shorter strides, and returns the next.
func (b *bisection) descend(f *frontier, kept ladder) *big.Int {
	for _, square := range slices.Backward(kept.squares) {
		b.advance(f, square.bit, func(rows enclose.Rows) enclose.Rows { return rows.Times(square.rows) })
	}
	b.advance(f, 0, enclose.Rows.Step)
	return plus(f.time, 1)
}

// A frontier is the rows, at one time, of starts that have not mixed by then. The furthest is first.
type frontier struct {
	time   *big.Int
	starts []int
	rows   enclose.Rows
	within int // all of them have mixed 2^within steps later
}

// advance takes strides of 2^bit steps, for as long as some start is left that has not mixed.
func (b *bisection) advance(f *frontier, bit int, stride func(enclose.Rows) enclose.Rows) {
	const maxGap, spareBits = 62, 8
	blurred := b.widest.Mul(frac.FromInt(f.time)).Quo(b.eps).Floor() // so many steps are lost in rounding
	if b.exhausted || f.within+spareBits < blurred.Bits() {
		return
	}
	length := new(big.Int).Lsh(big.NewInt(1), uint(bit))
	for left := int64(1)<<min(maxGap, f.within-bit) - 1; left > 0; left-- {
		later := stride(f.rows)
		far := b.unmixed(later, enclose.All(len(f.starts)))
		b.exhausted = b.ctx.Err() != nil
		if len(far) == 0 || b.exhausted {
			break
		}
		f.rows = later.Pick(far)
		f.time = new(big.Int).Add(f.time, length)
		for i, row := range far {
			far[i] = f.starts[row]
		}
		f.starts = far
	}
	f.within = bit
}

// squareUntilMixed squares a power of P until it has mixed. It returns some of the squares, and the frontier
// of the last that had not mixed. That has no rows if P itself has mixed.
func (b *bisection) squareUntilMixed() (kept ladder, front frontier, ok bool) {
	meter, cost := enclose.NewMeter(b.ctx), b.rough.ProductCost(b.arithmetic, nil)
	if meter.Spend(2*cost) != nil {
		b.exhausted = true
		return kept, front, false
	}
	starts := b.powers.Sources()
	if b.only != nil {
		starts = []int{*b.only}
	}
	kept = ladder{room: b.roomForSquares(), gap: 1}
	power, bit := b.firstSquare(meter, starts)
	for ; ; bit++ {
		starts = b.unmixed(power, starts)
		if len(starts) == 0 {
			return kept, front, true
		}
		followed := slices.Clone(starts[:min(len(starts), b.mostFollowed())])
		front = frontier{new(big.Int).Lsh(big.NewInt(1), uint(bit)), followed, power.Pick(followed), bit}
		kept.add(square{power, bit})
		if b.isResolved() {
			b.slow = enclose.Bracket{Start: starts[0], Slow: front.time}
		}
		b.exhausted = bit >= maxTimeBits || meter.Spend(cost) != nil
		if b.exhausted {
			return kept, front, false
		}
		power = power.Times(power)
	}
}

// firstSquare returns P^(2^bit). While P is so sparse that stepping is cheaper than squaring, it skips the early
// squares, provided that some start has not mixed by then.
func (b *bisection) firstSquare(meter *enclose.Meter, starts []int) (power enclose.Rows, bit int) {
	const leastSkipped = 16 // steps
	panels := math.Ceil(float64(len(b.powers.Sources())) / 16)
	steps := b.rough.ProductCost(enclose.Double, nil) / (panels * enclose.StepCost(b.chain))
	if b.arithmetic == enclose.Double && steps >= leastSkipped {
		bit = big.NewInt(int64(steps)).BitLen() - 1
		power, err := b.rough.Stepped(meter, 1<<bit)
		if err == nil && len(b.unmixed(power, starts)) > 0 {
			return power, bit
		}
	}
	return b.rough.Base(b.arithmetic), 0
}

// roomForSquares returns how many squares are kept at once.
func (b *bisection) roomForSquares() int {
	const bytes, least = 512 << 20, 4
	n := float64(b.chain.Len())
	entryBytes := 8.0
	if b.arithmetic != enclose.Double {
		entryBytes = 64 + float64(b.arithmetic)/4
	}
	return max(least, int(bytes/(n*n*entryBytes)))
}

// mostFollowed returns how many of the furthest starts are followed between squares. If one that is left out turns out
// to be slower, the judge names it.
func (b *bisection) mostFollowed() int {
	const entries, least = 1 << 17, 32
	return max(least, entries/b.chain.Len())
}

// square is P^(2^bit).
type square struct {
	rows enclose.Rows
	bit  int
}

// A ladder keeps evenly spaced squares. With g squarings from one to the next, each is applied up to 2^g − 1 times,
// but only to the few rows of a frontier.
type ladder struct {
	squares   []square
	room, gap int
}

func (l *ladder) add(s square) {
	l.squares = append(l.squares, s)
	first := l.squares[0].bit
	isBetween := func(s square) bool { return (s.bit-first)%l.gap != 0 }
	if len(l.squares) > l.room && !isBetween(s) {
		l.gap *= 2
	}
	l.squares = slices.DeleteFunc(l.squares, isBetween)
}

// unmixed lists those of the rows that are surely further than ε, the furthest first.
func (b *bisection) unmixed(rows enclose.Rows, candidates []int) []int {
	var far []int
	distances := map[int]frac.Frac{}
	for _, i := range candidates {
		d := rows.Distance(i)
		b.widest = frac.Max(b.widest, d.Hi.Sub(d.Lo))
		if b.eps.Less(d.Lo) {
			far = append(far, i)
			distances[i] = d.Lo
		}
	}
	slices.SortStableFunc(far, func(i, j int) int { return distances[j].Cmp(distances[i]) })
	return far
}

// isResolved reports whether the intervals so far are narrow enough to tell ε from distances near it.
func (b *bisection) isResolved() bool {
	const leastResolution = 50 // ε over the widest interval
	return !b.eps.Less(b.widest.Mul(frac.Int(leastResolution)))
}

// isSharp reports whether rounding was too small to have moved the guess. Near τ, a step lowers the
// distance by about ε/τ.
func (b *bisection) isSharp() bool {
	const safety = 8
	return b.widest.Mul(frac.FromInt(b.time)).Mul(frac.Int(safety)).Less(b.eps)
}

// lightestState returns the start that is furthest from the target at time 0.
func (s *search) lightestState() int {
	lightest := 0
	for x := range s.target.Len() {
		if s.target.Mass(x).Less(s.target.Mass(lightest)) {
			lightest = x
		}
	}
	return lightest
}
