package enclose_test

import (
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/testdata/oracle"
)

// rotation returns the permutation that turns a ring of n states by one place.
func rotation(n int) []int32 {
	g := make([]int32, n)
	for x := range g {
		g[x] = int32((x + 1) % n)
	}
	return g
}

// driftingRing holds with the weight hold(x), and otherwise goes forward with the weight 10⁴⁰.
func driftingRing(t *testing.T, n int, hold func(x int) frac.Frac) *chain.Chain {
	var b chain.Builder
	for x := range n {
		b.Add(x, hold(x))
		b.Add((x+1)%n, frac.MustParse("1e40"))
		b.EndRow()
	}
	c, err := b.Chain()
	require.NoError(t, err)
	return c
}

func TestRejectsWhatIsNotASymmetry(t *testing.T) {
	ring := enclose.NewOrbits(chain.MustParse("1/2 1/2 0; 0 1/2 1/2; 1/2 0 1/2"))
	for reason, permutations := range map[string][][]int32{
		"cannot have":           {nil, {1, 0}, {1, 2, 0, 3}},
		"is not a permutation":  {{0, 0, 0}, {1, 2, -1}, {3, 0, 1}},
		"it is not a symmetry,": {{0, 2, 1}, {1, 0, 2}}, // these reverse the ring
	} {
		for _, g := range permutations {
			_, err := ring.With(enclose.NewMeter(t.Context()), g)
			require.ErrorContains(t, err, reason, g)
		}
	}
	_, err := ring.With(&enclose.Meter{Context: t.Context(), Left: 119}, rotation(3))
	require.ErrorIs(t, err, chain.ErrTooLarge)
	_, err = ring.With(&enclose.Meter{Context: t.Context(), Left: 120}, rotation(3))
	require.NoError(t, err, "the tariff has risen")
}

func TestRejectsASymmetryThatFailsInOneLastDigit(t *testing.T) {
	const n, none = 5000, -1
	for _, flawed := range []int{none, 0, n / 2, n - 1} {
		c := driftingRing(t, n, func(x int) frac.Frac {
			if x == flawed {
				return frac.MustParse("1e40").Add(frac.Int(3))
			}
			return frac.MustParse("1e40").Add(frac.One())
		})
		orbits, err := enclose.NewOrbits(c).With(enclose.NewMeter(t.Context()), rotation(n))
		if flawed != none {
			require.ErrorIs(t, err, enclose.ErrNotSymmetry, flawed)
			continue
		}
		require.NoError(t, err)
		require.Equal(t, []int{0}, orbits.Representatives())
	}
}

func TestRejectsATargetThatASymmetryMoves(t *testing.T) {
	// π is uniform and d(t) = 0.8ᵗ/2, so τ(1/4) = 4.
	c := chain.MustParse("9/10 1/10; 1/10 9/10")
	orbits, err := enclose.NewOrbits(c).With(enclose.NewMeter(t.Context()), rotation(2))
	require.NoError(t, err)
	confirm := func(b enclose.Bracket, masses ...int64) error {
		var weights []frac.Frac
		for _, mass := range masses {
			weights = append(weights, frac.Int(mass))
		}
		target, err := chain.NewMeasure(weights)
		require.NoError(t, err)
		_, _, err = orbits.Confirm(enclose.NewMeter(t.Context()), target, b, frac.New(1, 4))
		return err
	}
	require.NoError(t, confirm(enclose.Bracket{Start: 1, Slow: big.NewInt(3), Fast: big.NewInt(4)}, 1, 1))
	require.ErrorContains(t, confirm(enclose.Bracket{Fast: big.NewInt(3)}, 1, 1), "not shown to be within")
	require.ErrorContains(t, confirm(enclose.Bracket{Slow: big.NewInt(4)}, 1, 1), "not shown to be further")
	// State 0 is within 1/20 of this law at once, and the margin for no steps is zero.
	require.ErrorContains(t, confirm(enclose.Bracket{Fast: big.NewInt(0)}, 19, 1), "the target differs")
	require.ErrorContains(t, confirm(enclose.Bracket{}, 1, 1, 1), "one mass for each state")
	require.ErrorContains(t, confirm(enclose.Bracket{Start: 2}, 1, 1), "does not exist")
	_, err = orbits.Spread([]frac.Frac{frac.One(), frac.One()})
	require.ErrorContains(t, err, "each of the 1 orbits")
}

// The mirror pairs the states of a path, which leaves few orbits or many. The ends are the slowest.
func TestAcceptsJustTheTrueTimeOnFewOrbitsAndOnMany(t *testing.T) {
	for _, n := range []int{2 * enclose.FewOrbits, 2*enclose.FewOrbits + 1} {
		var b chain.Builder
		mirror := make([]int32, n)
		for x := range n {
			mirror[x] = int32(n - 1 - x)
			b.Add(max(x-1, 0), frac.One())
			b.Add(min(x+1, n-1), frac.One())
			b.EndRow()
		}
		path, err := b.Chain()
		require.NoError(t, err)
		pi, err := path.Balance()
		require.NoError(t, err)
		orbits, err := enclose.NewOrbits(path).With(enclose.NewMeter(t.Context()), mirror)
		require.NoError(t, err)
		eps := frac.New(1, 4)
		for steps := range int64(20) {
			at := big.NewInt(steps)
			exact := frac.FromRat(oracle.Of(path).Distance(at))
			_, fast, err := orbits.Confirm(enclose.NewMeter(t.Context()), pi, enclose.Bracket{Fast: at}, eps)
			require.Equal(t, !eps.Less(exact), err == nil, steps)
			require.True(t, fast.Contains(exact) || err != nil, steps)
			_, _, err = orbits.Confirm(enclose.NewMeter(t.Context()), pi, enclose.Bracket{Start: n - 1, Slow: at}, eps)
			require.Equal(t, eps.Less(exact), err == nil, steps)
		}
	}
}

func TestOrbitsJoinAndKeepToThemselves(t *testing.T) {
	c := chain.MustParse("1 0 0 0 0; 0 1 0 0 0; 0 0 1 0 0; 0 0 0 1 0; 0 0 0 0 1")
	meter, g := enclose.NewMeter(t.Context()), []int32{3, 1, 2, 0, 4}
	first, err := enclose.NewOrbits(c).With(meter, g)
	require.NoError(t, err)
	clear(g)
	clear(first.Generators()[0])
	clear(first.Representatives())
	second, err := first.With(meter, []int32{0, 1, 3, 2, 4})
	require.NoError(t, err)
	require.Equal(t, []int{0, 1, 2, 4}, first.Representatives())
	require.Equal(t, []int{0, 1, 4}, second.Representatives())
	require.Equal(t, []int{0, 1, 0, 0, 2}, []int{second.Of(0), second.Of(1), second.Of(2), second.Of(3), second.Of(4)})
}

// The symmetries of this chain are the rotations by two places, so it has two orbits, whose rows differ.
func TestSymmetricSquaresEncloseEveryRow(t *testing.T) {
	const n, time = 12, 21
	for name, otherMoves := range map[string]int64{"sparse": 0, "dense": 1} {
		var b chain.Builder
		twice := make([]int32, n)
		for x := range n {
			twice[x] = int32((x + 2) % n)
			for y := range n {
				b.Add(y, frac.Int(otherMoves))
			}
			b.Add(x, frac.Int(int64(100+900*(x%2))))
			b.Add((x+1)%n, frac.Int(300))
			b.EndRow()
		}
		c, err := b.Chain()
		require.NoError(t, err)
		orbits, err := enclose.NewOrbits(c).With(enclose.NewMeter(t.Context()), twice)
		require.NoError(t, err)
		// Against a target with no symmetry, a row that was copied wrongly has another distance.
		var masses []frac.Frac
		for x := range n {
			masses = append(masses, frac.Int(int64(1+x*x)))
		}
		target, err := chain.NewMeasure(masses)
		require.NoError(t, err)
		fifth, err := orbits.Powers(target).Stepped(enclose.NewMeter(t.Context()), 5)
		require.NoError(t, err)
		tenth := fifth.Times(fifth)
		rows := tenth.Times(tenth).Step()
		for x := range n {
			var l1 frac.Frac
			for y, p := range c.After(x, time) {
				l1 = l1.Add(p.Sub(target.Prob(y)).Abs())
			}
			d := rows.Distance(x)
			require.True(t, d.Contains(l1.Quo(frac.Int(2))), "%s, row %d", name, x)
			require.Less(t, d.Hi.Sub(d.Lo).Float(), 1e-12)
		}
	}
}

func TestOnlySmallChainsAreSquaredByCopying(t *testing.T) {
	for n, sources := range map[int]int{6000: 1, 6001: 6001} {
		c := driftingRing(t, n, func(int) frac.Frac { return frac.One() })
		orbits, err := enclose.NewOrbits(c).With(enclose.NewMeter(t.Context()), rotation(n))
		require.NoError(t, err)
		uniform, err := chain.NewMeasure(slices.Repeat([]frac.Frac{frac.One()}, n))
		require.NoError(t, err)
		require.Len(t, orbits.Powers(uniform).Sources(), sources)
	}
}
