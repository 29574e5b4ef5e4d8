package certify

import (
	"fmt"

	"github.com/rapidmix/rapidmix/certify/verify"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/mixing"
	"github.com/rapidmix/rapidmix/chain/model"
	"github.com/rapidmix/rapidmix/chain/symmetry"
)

// symmetries holds what the search for symmetry has found, for both of its turns.
type symmetries struct {
	roughTime float64         // 0 until it is needed
	orbits    *enclose.Orbits // nil until they are sought
	followed  float64         // the budget with which they have been followed
}

// mayGainBySymmetry holds for a chain that mixes, and is too large for its exact mixing time to be quick anyway.
func mayGainBySymmetry(p *prover) bool {
	return isListed(p) && p.chain.Len() > quicklyPowered && p.chain.Mixes()
}

// bySymmetryIfQuick goes before the other ways to the exact mixing time. So it takes no more work than the least that
// those would, which for a slow reversible chain is a few operations for each pair of states.
// On a few thousand states, squaring finds any time, however long.
func bySymmetryIfQuick(p *prover) error {
	n := float64(p.chain.Len())
	if isReversible(p) {
		p.budget = min(p.budget, lowRankPairCost*n*n)
	}
	if n <= surelySquared {
		p.budget = min(p.budget, squaringTripleCost*n*n*n)
	}
	return bySymmetry(p)
}

// bySymmetry looks for the exact mixing time by following one start in each orbit.
func bySymmetry(p *prover) error {
	if p.budget <= p.symmetric.followed || !p.affordsSweep(1) {
		return nil
	}
	orbits, err := p.orbits()
	if err != nil {
		return err
	}
	if isSquarable(p) { // which comes next, and finds any time
		n := float64(p.chain.Len())
		p.budget = min(p.budget, squaringTripleCost*n*n*float64(orbits.Len()+copyingOrbits))
	}
	if !p.gainsBy(orbits) || !p.affordsSweep(orbits.Len()) {
		return nil
	}
	p.stage("following the chain from one start in each orbit")
	p.symmetric.followed = p.budget
	_, err = mixing.SearchOrbits(p.meter(), p.chain, p.Epsilon, orbits, p.orbitJudge(orbits))
	return err
}

// isSquarable holds for a chain whose whole powers can be held, and that has no eigenvectors to take their place.
func isSquarable(p *prover) bool { return p.chain.Len() <= maxSquared && !hasEigenvalues(p) }

// bySymmetricSquares looks for the exact mixing time by squaring, with the arithmetic of one row in each orbit.
func bySymmetricSquares(p *prover) error {
	orbits, err := p.orbits()
	if err != nil || !p.gainsBy(orbits) {
		return err
	}
	p.stage("squaring the chain, by one start in each orbit")
	_, err = mixing.SquareOrbits(p.ctx, p.chain, p.Epsilon, orbits, p.orbitJudge(orbits))
	return err
}

// gainsBy reports whether the orbits are so few as to repay listing the symmetries in the certificate.
func (p *prover) gainsBy(orbits *enclose.Orbits) bool { return orbits.Len() <= p.chain.Len()*2/3 }

// orbitJudge turns each bracket of a search for τ into a step.
func (p *prover) orbitJudge(orbits *enclose.Orbits) mixing.OrbitJudge {
	return func(masses []frac.Frac, b enclose.Bracket) error {
		w := &verify.Symmetry{Times: timesOf(b), Target: masses, Generators: orbits.Generators()}
		// The verifier follows the slowest start once more, and may need a second precision for both.
		const passes = 4
		_, err := p.offer(p.ctx, passes*defaultBudget, w, p.structure)
		return err
	}
}

// affordsSweep reports whether the budget is likely to last until that many starts have mixed.
func (p *prover) affordsSweep(starts int) bool {
	if p.symmetric.roughTime == 0 {
		p.symmetric.roughTime = mixing.RoughTime(p.chain)
	}
	steps := max(p.symmetric.roughTime, p.best(verify.MixingTime).Lower.Float())
	return steps*mixing.SweepCost(p.chain, starts) <= p.stretched(p.budget)
}

// orbits returns the orbits under the model's own symmetries, or else under those that a search finds.
func (p *prover) orbits() (*enclose.Orbits, error) {
	if p.symmetric.orbits != nil {
		return p.symmetric.orbits, nil
	}
	p.stage("looking for symmetry")
	orbits, err := p.modelOrbits()
	if err != nil {
		return nil, err
	}
	if orbits.Len() == p.chain.Len() {
		orbits = symmetry.Find(&enclose.Meter{Context: p.ctx, Left: symmetryBudget(p)}, p.chain)
	}
	p.symmetric.orbits = orbits
	return orbits, nil
}

// modelOrbits keeps those of a model's symmetries that join orbits.
func (p *prover) modelOrbits() (*enclose.Orbits, error) {
	orbits := enclose.NewOrbits(p.chain)
	if !isModel(p) {
		return orbits, nil
	}
	generators, err := p.subject.Model.Symmetries(p.ctx, model.MaxListed)
	if err != nil {
		return nil, err
	}
	meter := enclose.NewMeter(p.ctx)
	for _, g := range generators[:min(len(generators), symmetry.MaxGenerators)] {
		if orbits.Len() == 1 {
			break
		}
		joined, err := orbits.With(meter, g)
		if err != nil {
			return nil, fmt.Errorf("a symmetry of the model: %w", err)
		}
		if joined.Len() < orbits.Len() {
			orbits = joined
		}
	}
	return orbits, nil
}
