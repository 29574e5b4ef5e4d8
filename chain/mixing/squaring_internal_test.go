package mixing

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
)

func TestALadderKeepsFewSquaresEvenlySpaced(t *testing.T) {
	l := ladder{room: 4, gap: 1}
	for bit := 9; bit < 200; bit++ {
		l.add(square{bit: bit})
		require.LessOrEqual(t, len(l.squares), l.room)
		for k, kept := range l.squares {
			require.Equal(t, 9+k*l.gap, kept.bit)
		}
		require.Less(t, bit-l.squares[len(l.squares)-1].bit, l.gap)
	}
}

// The cycle is sparse enough for the early squares to be skipped. Stepping finds the same time in another way.
func TestSquaringGuessesWhatSteppingDoes(t *testing.T) {
	const n = 400
	var b chain.Builder
	for x := range n {
		b.Add(x, frac.Int(int64(2+x%3)))
		b.Add((x+1)%n, frac.One())
		b.EndRow()
	}
	c, err := b.Chain()
	require.NoError(t, err)
	s := &search{ctx: context.Background(), chain: c, eps: frac.New(1, 4)}
	require.NoError(t, s.chooseTarget())

	squaring := s.newBisection(enclose.Double)
	_, skipped := squaring.firstSquare(enclose.NewMeter(s.ctx), enclose.All(n))
	require.Positive(t, skipped)
	require.True(t, squaring.run())
	want, _, mixed := s.newPanel().follow([]int{0, 1, 2, n - 1, squaring.start}, 1e6)
	require.True(t, mixed)
	require.EqualValues(t, want, squaring.time.Int64())
	want, _, _ = s.newPanel().follow([]int{7}, 1e6)
	require.EqualValues(t, want, squaring.timeOf(7).Int64())
}
