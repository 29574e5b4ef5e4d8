package certify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rapidmix/rapidmix/certify/verify"
	"github.com/rapidmix/rapidmix/chain"
)

// A strategy is one way to improve the bounds on a claim.
type strategy struct {
	// name tells strategies apart. Rows with the same name are one strategy, which runs at its first chance only.
	// A row with no name prepares for the later ones.
	name string
	// methods are those that may use it. If there are none, all may.
	methods []Method
	// when holds the conditions for trying it, which are tested in order.
	when []condition
	// cost estimates the least work that could give a bound. It is nil for a search that sizes itself to its budget.
	cost func(*prover) float64
	// budget is the most work that it is given, if that is not defaultBudget. One that would cost more is passed over.
	budget float64
	// run offers steps to the verifier. An error ends the work on the claim.
	run func(*prover) error
	// shortfall, if set, says why the strategy did not answer the claim, after the later ones have not either.
	shortfall func(*prover) string
}

// strategies is the table of strategies. Those of a claim are tried in order, until its bounds are as close as was
// asked. The cheapest useful bound comes first, so that a deadline finds one in hand. To add a strategy, write its
// run function in a new file, its cost in cost.go, and a row here.
func strategies() map[verify.Quantity][]strategy {
	auto := []Method{Auto}
	listing := []Method{Powers, Spectral, Conductance, Paths, Flow, Coupling}
	noUpper := lacksUpper(verify.MixingTime)
	return map[verify.Quantity][]strategy{
		verify.MixingTime: {
			// A model is listed if that is cheap, or if nothing else bounds it.
			{methods: auto, when: all(isModel), run: listIfSmall},
			{name: "local argument", methods: auto, when: all(isModel), run: tryLocal},
			{methods: auto, when: all(needsListing), run: tryListing},
			// The times to reach one state need neither π nor the gap, and may show that powers are out of reach.
			{name: "anchor", methods: auto, when: all(isListed, isLarge, not(isReversible), isAnchored),
				budget: driftBudget, run: byAnchor, shortfall: inexactTime},
			// The gap is quick but loose. It goes first only if the exact time may be cut short, or not be needed.
			{name: "relaxation", methods: auto, when: all(isListed, wantsQuickBound, hasEigenvalues), run: byRoughGap},
			{name: "nearby chain", methods: auto, cost: nearbyCost,
				when: all(noUpper, isListed, wantsQuickBound, not(hasEigenvalues)), run: byNearby},
			{name: "relaxation", methods: auto, when: all(noUpper, isListed, hasLightStates), run: byRoughGap},
			{name: "bulk", methods: auto, when: all(isLoose, hasLightStates), run: byBulk, shortfall: inexactTime},
			{name: "eigenfunction", methods: auto, run: byEigenfunction,
				when: all(isFarFromReversible, wantsQuickBound, isWide, isNarrow)},
			{name: "singular values", methods: auto, run: bySingularValues,
				when: all(isFarFromReversible, wantsQuickBound, isWide, isNarrow)},
			{name: "quick symmetry", methods: auto, when: all(mayGainBySymmetry), run: bySymmetryIfQuick},
			{name: "symmetric squares", methods: auto, when: all(mayGainBySymmetry, isSquarable),
				run: bySymmetricSquares},
			{name: "powers", methods: auto, when: all(isListed, mayBePowered), run: byPowers, shortfall: inexactTime},
			{name: "symmetry", methods: auto, when: all(mayGainBySymmetry, isReversible), run: bySymmetry},
			{name: "relaxation", methods: auto, when: all(noUpper, hasEigenvalues), run: byRoughGap},
			{name: "nearby chain", methods: auto, when: all(noUpper, isListed, not(isReversible)),
				cost: nearbyCost, run: byNearby},
			{name: "anchor", methods: auto, when: all(isReversible, isWide, isAnchored),
				budget: driftBudget, run: byAnchor},
			{name: "relaxation", methods: auto, when: all(isLoose, hasEigenvalues), run: byRoughGap},
			{name: "bulk", methods: auto, when: all(isLoose, hasEigenvalues), run: byBulk},
			{name: "eigenfunction", methods: auto, run: byEigenfunction,
				when: all(isFarFromReversible, isWide, isNarrow)},
			{name: "singular values", methods: auto, run: bySingularValues,
				when: all(isFarFromReversible, isWide, isNarrow)},
			{name: "scaled probe", methods: auto, when: all(isListed, mayRandomise, isWide, isWorthProbing),
				cost: scaledProbeCost, budget: scaledProbeBudget, run: byScaledProbe},
			{name: "singular values", methods: auto, when: all(noUpper, isFarFromReversible), run: bySingularValues},
			{name: "probe", methods: auto, when: all(isListed, mayRandomise, isWideOpen),
				cost: probeCost, budget: probeBudget, run: byProbe},
			{name: "simulation", methods: auto, when: all(mayGainBySimulation), run: bySimulation},

			// One technique alone.
			{name: "simulation", methods: []Method{Simulation}, run: bySimulation},
			{name: "local argument", methods: []Method{Local}, run: byLocal},
			{methods: listing, run: listStates},
			{name: "quick symmetry", methods: []Method{Powers}, when: all(mayGainBySymmetry), run: bySymmetryIfQuick},
			{name: "symmetric squares", methods: []Method{Powers}, when: all(mayGainBySymmetry, isSquarable),
				run: bySymmetricSquares},
			{name: "powers", methods: []Method{Powers}, run: byPowers},
			{name: "relaxation", methods: []Method{Spectral}, run: bySpectrum},
			{name: "path coupling", methods: []Method{Coupling}, run: byCoupling},
			{name: "twin", methods: []Method{Conductance, Paths, Flow}, when: all(needsTwin), run: byTwin},
			{name: "Cheeger's inequality", methods: []Method{Conductance}, when: all(not(needsTwin)), run: byConductance},
			{name: "canonical paths", methods: []Method{Paths, Flow}, when: all(not(needsTwin)),
				budget: pathsBudget, run: routePaths},
			{name: "fractional flow", methods: []Method{Flow}, when: all(hasFlow),
				budget: flowBudget, run: routeForTime},
			{name: "congestion", methods: []Method{Paths, Flow}, when: all(hasFlow), run: byCongestion},
		},
		verify.Gap:         gapStrategies(verify.Gap),
		verify.AbsoluteGap: gapStrategies(verify.AbsoluteGap),
		verify.Conductance: {
			{run: listStates},
			{run: needNetwork("the claim conductance"), shortfall: inexactConductance},
			{name: "cut search", when: all(not(hasFewCuts)), budget: cutBudget, run: searchCuts},
			{name: "every cut", cost: exhaustionCost, run: tryEveryCut},
			{name: "conductance by the gap", methods: auto, when: all(isReversible, hasTime), run: conductanceByGap},
			{name: "conductance by a flow", when: all(isCheaplyRouted), budget: pathsBudget, run: routeForConductance},
		},
		verify.Resistance: {
			{run: listStates},
			{run: needNetwork("the claim resistance")},
			{name: "best flow", run: routeForResistance, shortfall: impreciseResistance},
			{name: "resistance by a cut", when: all(lacksUpper(verify.Resistance)), run: resistanceByCut},
		},
		verify.HittingTime: {
			{name: "mean times", run: boundHitting, shortfall: impreciseHitting},
		},
		verify.Contraction: {
			{name: "local contraction", when: all(isModel, not(hasMetric)), run: contractLocally},
			{name: "best coupling", when: all(lacksUpper(verify.Contraction)), run: contractPairs},
		},
	}
}

// prove works on one claim. It fails only if the claim or method does not apply, or the context is cancelled.
// A limit or a deadline leaves the bounds as they are, with the reason among the shortfalls.
func (p *prover) prove(q verify.Quantity) error {
	p.setbacks = nil
	ran, err := p.pursue(q)
	switch {
	case errors.Is(p.ctx.Err(), context.Canceled):
		return p.ctx.Err()
	case errors.Is(err, chain.ErrTooLarge):
		p.fallShort(err.Error())
	case err != nil && !p.ranOutOfTime(err):
		return err
	}
	if p.answered(q) {
		return nil
	}
	for _, s := range ran {
		if s.shortfall != nil && err == nil {
			p.fallShort(s.shortfall(p))
		}
	}
	for _, reason := range p.setbacks {
		p.fallShort(reason)
	}
	return nil
}

// pursue tries the claim's strategies in order, and returns those that ran.
func (p *prover) pursue(q verify.Quantity) ([]strategy, error) {
	var ran []strategy
	for _, s := range p.strategiesFor(q) {
		if p.answered(q) {
			break
		}
		if !s.suits(p) {
			continue
		}
		ran = append(ran, s)
		p.tried[s.name] = true
		p.budget = s.allowance()
		if err := s.run(p); err != nil {
			return ran, err
		}
	}
	return ran, nil
}

func (s strategy) allowance() float64 { return cmp.Or(s.budget, defaultBudget) }

// suits reports whether the strategy is to be tried now.
func (s strategy) suits(p *prover) bool {
	if s.name != "" && p.tried[s.name] {
		return false
	}
	if s.methods != nil && !slices.Contains(s.methods, p.Method) {
		return false
	}
	for _, holds := range s.when {
		if !holds(p) {
			return false
		}
	}
	return s.cost == nil || s.cost(p) <= s.allowance()
}
