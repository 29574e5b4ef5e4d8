package certify

import (
	"github.com/rapidmix/rapidmix/certify/verify"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/mixing"
)

// This file holds the numbers by which the prover chooses among strategies. Work is in units of roughly a nanosecond
// of one core, and nothing is timed, so a slow machine gives the same answers. All of them may be retuned: what the
// verifier accepts does not depend on any.
//
// BenchmarkCosts measures each formula: it checks the strategy's step, and reports the nanoseconds for each unit
// estimated. The figures below are from -cpu 1 on an AMD EPYC. Anything from 1/5 to 5 is good enough.

// Budgets are choices of how long a user will wait, and not measurements.
const (
	defaultBudget  = enclose.Budget // about a minute
	negligibleWork = 1e8
	cutBudget      = 1e9
	pathsBudget    = 5e9
	flowBudget     = 1e10
	probeBudget    = defaultBudget / 3 // the prover probes once, and the verifier again
)

// Sizes, in states, up to which a job is begun without a closer estimate. These too are choices.
const (
	cheaplyListed   = 20_000  // listing a model, and then finding its exact mixing time
	listedToCompare = 200_000 // listing a model once for every technique of a comparison
	quicklyPowered  = 1000    // finding the exact mixing time, however slow the chain
	cheaplyRouted   = 1000    // routing a flow between all pairs
	cheaplySolved   = 1000    // solving exactly for π, without detailed balance
)

// nearbyCost is that of building the reversible chain, which takes a few operations on fractions for each entry.
// On a 100×100 torus whose weights have 17 digits, a unit took 0.4 ns.
func nearbyCost(p *prover) float64 {
	const perEntry = 1500
	return perEntry * float64(p.chain.Entries())
}

// probeCost is that of stepping a panel of functions until they could be flat. That takes several times τ, and so
// at least some four times its lower bound. On a 50×50 torus, a unit took 0.5 ns.
func probeCost(p *prover) float64 {
	const overshoot = 4
	return overshoot * p.best(verify.MixingTime).Lower.Float() * probeStepCost(p)
}

func probeStepCost(p *prover) float64 { return enclose.StepCost(p.chain) }

// exhaustionCost is that of visiting every cut. On a 4×5 torus, a unit took 1.4 ns.
func exhaustionCost(p *prover) float64 { return p.graph.ExhaustionCost() }

// lowRankPairCost is the least work for each pair of states that the low-rank rule takes to find τ. On a 50×80
// grid, the whole search took about 10 ns for each pair.
const lowRankPairCost = 4

// symmetryBudget is for the search in a bare matrix. It is a share of what following every start would cost, as far as
// that can be told before τ is known. A chain with no symmetry seldom uses more than a few passes of it.
func symmetryBudget(p *prover) float64 {
	const leastSteps, share = 10, 0.25
	steps := max(leastSteps, p.symmetric.roughTime)
	return min(defaultBudget, share*steps*mixing.SweepCost(p.chain, p.chain.Len()))
}

// Up to surelySquared states, squaring finds the exact mixing time within the budget. That takes about as long as
// following a few starts three times over, if one pass costs squaringTripleCost for each triple of states. Under
// symmetry the first of a triple is an orbit, and copying the other rows costs as much as copyingOrbits more.
const (
	surelySquared      = 4500
	copyingOrbits      = 250
	squaringTripleCost = 0.05
)
