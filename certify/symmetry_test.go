package certify_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/rapidmix/rapidmix/certify"
	"github.com/rapidmix/rapidmix/certify/verify"
	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/law"
	"github.com/rapidmix/rapidmix/chain/mixing"
	"github.com/rapidmix/rapidmix/chain/model"
)

// renumbered returns the chain with its states in random order.
func renumbered(t *testing.T, c *chain.Chain) *chain.Chain {
	shuffled, err := c.Restrict(law.New(3, 0).Perm(c.Len()))
	require.NoError(t, err)
	return shuffled
}

func TestSymmetryGivesTheTimeThatEveryStartDoes(t *testing.T) {
	for _, spec := range []model.Spec{
		{Name: model.Shuffle, N: 7, Words: []string{"kind=top-to-random"}},
		{Name: model.Switch, Words: []string{"rows=4,3,3,2,1", "columns=3,3,2,2,2,1"}},
		{Name: model.BernoulliLaplace, N: 14, K: 7}, // which offers no symmetries of its own
	} {
		m := model.Must(spec)
		listed, err := m.List(t.Context(), model.MaxListed)
		require.NoError(t, err)
		want, err := mixing.Time(t.Context(), listed.Chain, frac.New(1, 4))
		require.NoError(t, err)
		require.True(t, want.Exact())
		for _, subject := range []verify.Subject{{Model: m}, {Chain: renumbered(t, listed.Chain)}} {
			result, rules := prove(t, subject, certify.Options{})
			require.Equal(t, []string{"structure", "symmetry"}, rules, m)
			require.Equal(t, want, result.Bound(verify.MixingTime), m)
			require.Equal(t, 2, result.Certificate().Version)
		}
	}
}

// Four copies of a random chain, whose weights differ, are joined in a ring. So π is far from uniform, there is no
// detailed balance, and the orbits are many.
func TestSymmetryServesAChainWithManyOrbits(t *testing.T) {
	const copies, size = 4, 1200
	var b chain.Builder
	for k := range copies {
		r := law.New(1, 0)
		for x := range size {
			b.Add(k*size+(x+1)%size, frac.Int(1+r.Int64N(20)))
			b.Add(k*size+r.IntN(size), frac.Int(1+r.Int64N(20)))
			b.Add((k+1)%copies*size+r.IntN(size), frac.One())
			b.EndRow()
		}
	}
	c, err := b.Chain()
	require.NoError(t, err)
	want, err := mixing.Time(t.Context(), c, frac.New(1, 4))
	require.NoError(t, err)
	result, rules := prove(t, verify.Subject{Chain: renumbered(t, c)}, certify.Options{})
	require.Contains(t, rules, "symmetry")
	require.Equal(t, want, result.Bound(verify.MixingTime))
}

// The lazy walk one way round a cycle is at a binomial place, which gives its distance with no matrix.
func TestSymmetryServesASlowChain(t *testing.T) {
	const n = 1100
	var b chain.Builder
	for x := range n {
		b.Add(x, frac.One())
		b.Add((x+1)%n, frac.One())
		b.EndRow()
	}
	c, err := b.Chain()
	require.NoError(t, err)
	result, rules := prove(t, verify.Subject{Chain: renumbered(t, c)}, certify.Options{})
	require.Equal(t, []string{"structure", "symmetry"}, rules)
	require.True(t, result.Bound(verify.MixingTime).Exact())

	distance := func(steps float64) float64 {
		places := make([]float64, n)
		for k := range int(steps) + 1 {
			places[k%n] += distuv.Binomial{N: steps, P: 0.5}.Prob(float64(k))
		}
		floats.AddConst(-1.0/n, places)
		return floats.Norm(places, 1) / 2
	}
	tau := result.Bound(verify.MixingTime).Upper.Float()
	require.Greater(t, distance(tau-1), 0.25)
	require.LessOrEqual(t, distance(tau), 0.25)
}
