package verify_test

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/rapidmix/rapidmix/certify"
	"github.com/rapidmix/rapidmix/certify/verify"
	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/hitting"
	"github.com/rapidmix/rapidmix/chain/spectral"
)

// holdsWithin reports whether a bound that names a start or a target is true.
func (m *truth) holdsWithin(c verify.Claim, eps frac.Frac) bool {
	if c.Quantity == verify.HittingTime {
		return m.hittingTime(c.Scope).Implies(c.Bound)
	}
	mixed := func(t frac.Frac) bool {
		return t.Sign() >= 0 && !eps.Less(m.exact(fmt.Sprint("d", t, " from ", *c.Start), func() *big.Rat {
			return m.DistancesFrom(m.LongRun(*c.Start), t.Num())[*c.Start]
		}))
	}
	if c.Infinite {
		return !m.Mixes() && !mixed(frac.Int(100))
	}
	return (c.Lower == nil || !mixed(c.Lower.Ceil().Sub(frac.One()))) && (c.Upper == nil || mixed(c.Upper.Floor()))
}

func (m *truth) hittingTime(scope verify.Scope) verify.Bound {
	const infinite = -1
	start := "the worst"
	if scope.Start != nil {
		start = fmt.Sprint(*scope.Start)
	}
	time := m.exact(fmt.Sprint("H", scope.To, start), func() *big.Rat {
		times := m.HittingTimes(scope.To)
		if scope.Start != nil {
			times = times[*scope.Start:][:1]
		}
		if slices.Contains(times, nil) {
			return big.NewRat(infinite, 1)
		}
		return slices.MaxFunc(times, (*big.Rat).Cmp)
	})
	if time.Sign() < 0 {
		return verify.Bound{Infinite: true}
	}
	return verify.Bound{Lower: &time, Upper: &time}
}

// judgeScoped requires each of the bounds that names a start or a target to be true.
func (t *trial) judgeScoped(claims []verify.Claim, eps frac.Frac, text []byte) {
	for _, c := range claims {
		if !c.Scope.IsZero() {
			require.True(t, t.truth.holdsWithin(c, eps), "false %s\n%s", c.Quantity, text)
		}
	}
}

// runScoped asks about one start and a target, and tries the rules that the prover keeps for large chains.
func (t *trial) runScoped(c *chain.Chain, eps frac.Frac) {
	const share, maxStates = 5, 6
	if t.IntN(share) != 0 || c.Len() > maxStates {
		return
	}
	label := func() string { return c.Label(t.IntN(c.Len())) }
	result, err := certify.ProveSubject(t.Context(), t.subject, certify.Options{
		Claims: []verify.Quantity{verify.MixingTime, verify.HittingTime}, Epsilon: eps,
		Start: pick(t, label(), label(), ""), To: []string{label(), label()},
	})
	require.NoError(t, err, "%#v", c)
	require.NotContains(t, fmt.Sprint(result.Shortfalls), "the verifier refused", "%#v", c)
	require.True(t, result.Bound(verify.HittingTime).Exact(), "%#v", c)
	require.True(t, result.Bound(verify.MixingTime).Exact() || !c.Mixes(), "%#v", c)
	t.attack(result.Certificate())
	if len(c.ClosedClasses()) == 1 && c.Len() > 1 {
		t.offerAnchored(c, eps)
	}
}

// offerAnchored offers each witness that comes from the times to reach one state, with a guess at π that may be poor.
func (t *trial) offerAnchored(c *chain.Chain, eps frac.Frac) {
	z, start := pick(t, c.ClosedClasses()[0].States...), t.IntN(c.Len())
	anchor, err := hitting.NewAnchor(enclose.NewMeter(t.Context()), c, z)
	if err != nil {
		return
	}
	session, structure := startAt(t, eps)
	offer := func(w verify.Witness, uses ...verify.Fact) verify.Fact {
		f, err := session.Add(t.Context(), verify.Limits{}, w, uses...)
		if err == nil {
			t.judgeFact(f, eps, fmt.Appendf(nil, "%#v\n%+v", c, w))
		}
		return f
	}
	var pi []float64
	var masses []frac.Frac
	for _, p := range t.truth.Stationary() {
		pi = append(pi, frac.FromRat(p).Float()*(1-pick(t, 0, 1e-3, 0.2)*t.Float64()))
		masses = append(masses, frac.Int(int64(1+1e6*pi[len(pi)-1])))
	}
	drift, err := anchor.Drift(eps.Float())
	if err == nil {
		offer(&verify.Drift{Set: []int{z}, Loss: drift.Loss, Values: drift.Values}, structure)
	}
	e, err := anchor.Escape(pi, &start, eps)
	if err == nil {
		slow := frac.Ratio(e.Slow, 1)
		offer(&verify.Escape{Start: start, Slow: slow, Loss: e.Loss, Values: e.Values, Potential: e.Potential},
			structure)
	}
	times, err := anchor.Times()
	require.NoError(t, err)
	scope := verify.Scope{To: []int{z}}
	returns := offer(&verify.Hitting{Scope: scope, Least: new(frac.New(999, 1000)), Most: new(frac.New(1001, 1000)),
		Values: times}, structure)
	for time := int64(0); time < 60; time += 1 + time/3 {
		at := new(frac.Int(time))
		offer(&verify.OneStart{Start: start, Slow: at, Target: masses}, structure, returns)
		offer(&verify.OneStart{Start: start, Fast: at, Target: masses}, structure, returns)
	}
	t.offerBulk(session, structure, offer)
	t.offerClosedClass(masses, structure, offer)
	t.attackBest(session, verify.Scope{}, scope)
}

func startAt(t *trial, eps frac.Frac) (*verify.Session, verify.Fact) {
	session, err := verify.NewSession(t.subject, eps)
	require.NoError(t, err)
	structure, err := session.Add(t.Context(), verify.Limits{}, &verify.Structure{})
	require.NoError(t, err)
	return session, structure
}

// offerBulk offers a drift to the first few states, with the boldest of some bounds on the gap.
func (t *trial) offerBulk(
	session *verify.Session, structure verify.Fact, offer func(verify.Witness, ...verify.Fact) verify.Fact,
) {
	if structure.Spectrum() == nil {
		return
	}
	c, base := session.Chain(), structure
	weights, balanced := spectral.Weights(c)
	if balanced && t.IntN(2) == 0 {
		weights.Mantissas[0] = min(0.999, weights.Mantissas[0]*pick(t, 1, 1.001))
		base, _ = session.Add(t.Context(), verify.Limits{}, new(verify.Scaling(weights)))
	}
	if base.Rule() == "" {
		return
	}
	set := enclose.All(1 + t.IntN(c.Len()-1))
	drift, err := hitting.NewSystem(enclose.NewMeter(t.Context()), c, enclose.Outside(c, set)).Drift(0.1)
	if err != nil {
		return
	}
	for tenths := range int64(10) {
		gap := offer(&verify.Inertia{Threshold: frac.New(tenths, 10), Count: 1, Slack: frac.New(1, 1e9)}, base)
		if gap.Rule() != "" {
			offer(&verify.Drift{Set: set, Loss: drift.Loss, Values: drift.Values}, base, gap)
			return
		}
	}
}

// offerClosedClass offers a drift to the closed class, with ever later times for mixing there, until one passes.
func (t *trial) offerClosedClass(
	masses []frac.Frac, structure verify.Fact, offer func(verify.Witness, ...verify.Fact) verify.Fact,
) {
	c := t.subject.Chain
	if c.IsIrreducible() {
		return
	}
	class := c.ClosedClasses()[0].States
	drift, err := hitting.NewSystem(enclose.NewMeter(t.Context()), c, enclose.Outside(c, class)).Drift(0.1)
	if err != nil {
		return
	}
	w := &verify.Drift{Set: class, Loss: drift.Loss, Values: drift.Values, Within: &verify.Settled{}}
	for _, x := range class {
		w.Within.Target = append(w.Within.Target, masses[x])
	}
	for steps := int64(0); steps < 200; steps += 1 + steps/8 {
		w.Within.Steps = frac.Int(steps)
		if offer(w, structure).Rule() != "" {
			return
		}
	}
}

// attackBest attacks the certificate of the session's best bounds on the two times.
func (t *trial) attackBest(session *verify.Session, mixing, reaching verify.Scope) {
	proof, err := session.Finish([]verify.Claim{
		{Quantity: verify.MixingTime, Scope: mixing, Bound: session.BestWithin(mixing, verify.MixingTime)},
		{Quantity: verify.HittingTime, Scope: reaching, Bound: session.BestWithin(reaching, verify.HittingTime)},
	})
	require.NoError(t, err)
	t.attack(proof.Certificate())
}
