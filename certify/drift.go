package certify

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rapidmix/rapidmix/certify/verify"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/hitting"
	"github.com/rapidmix/rapidmix/chain/mixing"
)

// driftBudget is for some twenty eliminations. The bounds are loose, and so are not worth a long wait.
const driftBudget = 1e10

// isAnchored holds if the time to reach one state bounds the mixing time with no help from π: if the chain is a tree
// that always may hold, or ends in one class that is small enough to follow from each of its states.
func isAnchored(p *prover) bool {
	if p.chain.IsIrreducible() {
		return p.chain.IsTree() && p.chain.Holding().Sign() > 0
	}
	closed := p.chain.ClosedClasses()
	return len(closed) == 1 && len(closed[0].States) <= min(cheaplyListed, p.chain.Len()/2)
}

func isLarge(p *prover) bool { return p.chain.Len() > quicklyPowered }

// isLoose holds if the mixing time has bounds, but they are so far apart that light states may be the cause.
func isLoose(p *prover) bool {
	const width = 9
	return isListed(p) && p.best(verify.MixingTime).Upper != nil && !p.within(verify.MixingTime, width)
}

// hasLightStates holds for a chain that is nearly reversible, but has states so light that they spoil the bounds from
// its gap and from its eigenvectors, and that is too large to square.
func hasLightStates(p *prover) bool {
	const lightRoot = 1e-6 // the root of a mass, relative to the greatest
	if isReversible(p) || p.chain.Len() <= maxSquared || p.chain.Len() > cheaplyDrifted || !hasEigenvalues(p) {
		return false
	}
	roots := p.anyEigenvalues().base.Spectrum().Top()
	return slices.Min(roots) < lightRoot*slices.Max(roots)
}

// maxSquared is more states than a search will square a matrix of.
const maxSquared = 6000

// mayBePowered holds unless there are bounds already, the lower shows that stepping every start is out of reach, and
// neither squaring nor eigenvectors can serve.
func mayBePowered(p *prover) bool {
	b := p.best(verify.MixingTime)
	if b.Lower == nil || b.Upper == nil || p.chain.Len() <= maxSquared {
		return true
	}
	maySweep := b.Lower.Float()*mixing.SweepCost(p.chain, p.chain.Len()) <= p.stretched(defaultBudget)
	return maySweep || hasEigenvalues(p) && !hasLightStates(p)
}

// byAnchor bounds the mixing time on both sides by the times to reach a heavy state. A search that fails leaves the
// bounds to the later strategies.
func byAnchor(p *prover) error {
	p.stage("solving for the times to reach one state")
	pi, _, err := mixing.EstimateStationary(p.ctx, p.chain)
	if err != nil || floats.HasNaN(pi) {
		return p.ctx.Err()
	}
	anchor, err := hitting.NewAnchor(p.meter(), p.chain, floats.MaxIdx(pi))
	if err != nil {
		return p.ctx.Err()
	}
	closed := p.chain.ClosedClasses()[0].States
	switch {
	case p.chain.IsIrreducible():
		centre := anchor.Centre()
		p.offerDrift(centre.System, []int{centre.State}, p.structure)
	case len(closed) == 1:
		p.offerDrift(anchor.System, closed, p.structure)
	default:
		p.boundByClosedClass(closed)
	}
	e, err := anchor.Escape(pi, p.scopes[verify.MixingTime].Start, p.Epsilon)
	if err == nil {
		slow := frac.Ratio(e.Slow, 1)
		p.keep(&verify.Escape{Start: e.Start, Slow: slow, Loss: e.Loss, Values: e.Values, Potential: e.Potential},
			p.structure)
	}
	return p.ctx.Err()
}

// offerDrift looks for a drift towards the set, on the system of the other states, and offers it if there is one.
func (p *prover) offerDrift(system *hitting.System, set []int, base verify.Fact) {
	drift, err := system.Drift(p.Epsilon.Float())
	if err != nil {
		return
	}
	uses := append(p.session.Support(base, verify.Gap, verify.LowerGap), base)
	p.keep(&verify.Drift{Set: set, Loss: drift.Loss, Values: drift.Values}, uses...)
}

// byBulk rids the spectral bound of the light states, by a drift towards the heavy ones.
func byBulk(p *prover) error {
	p.boundByBulk(p.anyEigenvalues().base)
	return p.ctx.Err()
}

// boundByBulk needs steps on that base which bound both ends of the spectrum.
func (p *prover) boundByBulk(base verify.Fact) {
	// A state is heavy if it has this share of the greatest mass. The bound is not worth a search unless the lightest
	// state has far less.
	const heavyShare, lightShare = 1.0 / 16, 1e-6
	masses := base.Spectrum().Top()
	floats.Mul(masses, masses)
	heaviest := slices.Max(masses)
	if slices.Min(masses) > lightShare*heaviest || p.chain.Len() > cheaplyDrifted {
		return
	}
	bulk := slices.DeleteFunc(enclose.All(len(masses)), func(x int) bool { return masses[x] < heavyShare*heaviest })
	meter := &enclose.Meter{Context: p.ctx, Left: driftBudget}
	system := hitting.NewSystem(meter, p.chain, enclose.Outside(p.chain, bulk))
	if system.IsNarrow() {
		p.stage("solving for the times to reach the heavy states")
		p.offerDrift(system, bulk, base)
	}
}

// cheaplyDrifted is the most states on which a drift to the heavy states is sought.
const cheaplyDrifted = 1_000_000
