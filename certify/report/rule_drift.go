package report

import (
	"strings"

	"github.com/rapidmix/rapidmix/certify/verify"
)

func init() {
	// The verifier tries several arguments for what happens once the set is reached, and names the one that it took.
	argues := func(words string) func(verify.Fact) bool {
		return func(f verify.Fact) bool { return strings.Contains(f.Says(), words) }
	}
	settles := func(scaled bool) func(verify.Fact) bool {
		return func(f verify.Fact) bool {
			return argues("From a start in the set")(f) && f.Spectrum().Scaled() == scaled
		}
	}
	arguments["drift"] = argument{
		title: "Drift towards a set",
		reads: []verify.Quantity{verify.Gap, verify.LowerGap},
		theorems: []theorem{{
			name:   "Geometric drift",
			source: elementary,
			statement: "Let T be the number of steps until the chain is in a set B. Let a function v have 1 ≤ v ≤ V, " +
				"and Pv ≤ λv outside B, where 0 < λ < 1. Then from any start λ^{−T} has a mean of at most V, and T > " +
				"t has a chance of at most Vλᵗ. For until T, the mean of λ^{−t} times v at step t never grows.",
		}, {
			name:   "A closed set",
			source: elementary,
			when:   argues("No move leaves B"),
			statement: "Under a geometric drift, let no move leave B. Then π is the stationary law of the chain on B " +
				"alone. Let p be any law on B, and 0 < δ < 1/2. If every row of that chain is within " +
				"δ − u‖pP − p‖/(1 − 2δ) of p after u steps, then every row is within δ of π. Indeed, u steps then " +
				"shrink distances by the factor 2δ, so ‖π − p‖ ≤ 2δ‖π − p‖ + u‖pP − p‖. The distance never grows, " +
				"so d(t) is at most δ plus the chance that T > t − u.",
		}, {
			name:   "Returns to one state",
			source: elementary,
			when:   argues("The chain is reversible"),
			statement: "Under a geometric drift, let B be one state z of a reversible chain that has no eigenvalue " +
				"below −s, where 0 ≤ s < λ. Let w ≥ λ/(2(1 − λ)) have 2(s/λ)^{2w} ≤ 1 − λ. Then d(t) ≤ CVλᵗ, where C " +
				"is the greater of λ^{−w} and ½√(ln V). To see this, let μ range over the eigenvalues but the top " +
				"one, each with the weight c, the square at z of its normalised eigenfunction. By interlacing μ ≤ λ. " +
				"The sum of c/(1 − μ) is the mean of T from π, which by Jensen's inequality is at most (ln V)/(1 − " +
				"λ). After u ≥ w steps from z, four times the squared distance is at most the sum of cμ^{2u}, and (1 " +
				"− μ)μ^{2u} ≤ (1 − λ)λ^{2u}. So that distance is at most Cλ^{u}, a bound that is at least 1 for each " +
				"earlier u. Put u = t − T and take the mean.",
		}, {
			name:   "Spectral bound from a heavy start",
			source: levinPeres + ", Chapter 12",
			when:   settles(false),
			statement: "After u steps from x, a reversible chain is within ½√((1 − π(x))/π(x))·λ*^{u} of π. The " +
				"distance never grows. So if that is at most δ for each x in B, then d(t) is at most δ and the " +
				"chance that T > t − u.",
		}, {
			name:   "Spectral bound from a heavy start, under weights",
			source: elementary,
			when:   settles(true),
			statement: "Let weights p, which sum to 1, balance each move to within a factor 1 + η, where Nη ≤ 1/2. " +
				"Let a step shrink the difference of two laws, divided by √p, by a factor s in the Euclidean norm. " +
				"By the Markov chain tree theorem π is within a factor √e of p, so the difference of π and a start x " +
				"has a norm of at most √(2/p(x)). By Cauchy and Schwarz, the distance after u steps from x is at " +
				"most ½√(2/p(x))·s^{u}. If that is at most δ for each x in B, then d(t) is at most δ plus the chance " +
				"that T > t − u.",
		}},
	}
}
