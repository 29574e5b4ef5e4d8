package verify_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rapidmix/rapidmix/certify/verify"
	"github.com/rapidmix/rapidmix/chain/frac"
)

var (
	eightSteps = listed("1/2 1/2 0; 1/4 1/2 1/4; 0 1/2 1/2") // takes 8 and 6 steps to reach state 2
	twoEnds    = listed("1 0 0; 1/4 1/2 1/4; 0 0 1")
	swap       = listed("0 1; 1 0")
	sticky     = listed("0.999999999 1e-9; 1e-9 0.999999999")
	slowLoss   = listed("9/10 1/10; 0 1")                    // τ = 14
	endsInTwo  = listed("3/4 1/4 0; 1/4 3/4 0; 1/10 0 9/10") // whose closed class has d(t) = 2⁻ᵗ/2
)

func hittingStep(fields string) string { return "structure; hitting 1 {" + fields + "}" }
func driftStep(fields string) string   { return "structure; drift 1 {" + fields + "}" }
func startStep(fields string) string   { return "structure; one-start 1 {" + fields + "}" }

func closedStep(steps, target string) string {
	const drift = `"set":[0,1],"loss":0.07,"values":[1,1,4]`
	return driftStep(fmt.Sprintf(`%s,"within":{"steps":%q,"target":[%s]}`, drift, steps, target))
}

func escapeStep(start int, slow string) string {
	return fmt.Sprintf(`structure; escape 1 {"start":%d,"slow":%q,"loss":0.1,"values":[-1,0],"potential":[10,0]}`,
		start, slow)
}

const (
	toTwo      = `"to":[2],"least":"1","most":"1",`
	nearlyOne  = `"to":[2],"least":"0.999","most":"1.001",`
	exactTimes = `structure; hitting 1 {` + toTwo + `"whole":["8","6","0"]}`
	fromZero   = `structure; hitting 1 {"start":0,` + toTwo + `"whole":["8","6","0"]}`
	guessedLaw = `one-start 1,2 {"start":0,"fast":"9","target":["1000","2001","1000"]}`
	lineDrift  = `"set":[1],"loss":0.07,"values":[4,1,4]`
	scaledBulk = `scaling {"mantissas":[0.5,0.5,0.5005],"exponents":[0,1,0]};` +
		`inertia 1 {"threshold":"0.91","count":1,"slack":"1e-9"}; drift 1,2 {"set":[0,1],"loss":0.07,"values":[1,1,4]}`
)

func TestRejectsFalseStepsAboutStartsAndTargets(t *testing.T) {
	for _, c := range []struct {
		subject       verify.Subject
		steps, reason string
	}{
		{eightSteps, `hitting {"to":[2]}`, "earlier structure step"},
		{eightSteps, hittingStep(`"least":"1"`), "needs states to reach"},
		{eightSteps, hittingStep(`"to":[3]`), "state 3 does not exist"},
		{eightSteps, hittingStep(`"to":[2,2]`), "increasing order"},
		{eightSteps, hittingStep(`"start":-1,"to":[2]`), "state -1 does not exist"},
		{eightSteps, hittingStep(`"start":3,"to":[2]`), "state 3 does not exist"},
		{eightSteps, hittingStep(`"to":[2],"most":"1","whole":["8","6","0"]`), "both bounds"},
		{eightSteps, hittingStep(`"to":[2],"least":"1","whole":["8","6","0"]`), "both bounds"},
		{eightSteps, hittingStep(`"to":[2],"least":"0","most":"0","whole":["0","0","0"]`), "must be positive"},
		{eightSteps, hittingStep(toTwo + `"whole":["9","7","1"]`), "0 on the target"},
		{eightSteps, hittingStep(`"to":[2],"least":"1.001","most":"2","whole":["8","6","0"]`), "only known to lie"},
		{eightSteps, hittingStep(`"to":[2],"least":"0.5","most":"0.999","whole":["8","6","0"]`), "only known to lie"},
		{eightSteps, hittingStep(toTwo + `"values":[8,6,0]`), "only known to lie"},
		{eightSteps, hittingStep(nearlyOne + `"values":[8,6]`), "needs 3 values"},
		{eightSteps, hittingStep(nearlyOne + `"values":[8,6,0],"whole":["8","6","0"]`), "only one way"},
		{twoEnds, hittingStep(`"to":[2],"least":"1"`), "must have no function"},
		{twoEnds, hittingStep(`"to":[2],"most":"1"`), "must have no function"},
		{twoEnds, hittingStep(`"start":1,"to":[2],"whole":["0","2","0"]`), "must have no function"},

		{line, `drift {` + lineDrift + `}`, "earlier structure step"},
		{line, driftStep(`"set":[1,0],"loss":0.01,"values":[1,1,4]`), "increasing order"},
		{line, driftStep(`"set":[],"loss":0.07,"values":[4,1,4]`), "some of the states"},
		{line, driftStep(`"set":[0,1,2],"loss":0.07,"values":[4,1,4]`), "some of the states"},
		{line, driftStep(`"set":[1],"loss":0,"values":[4,1,4]`), "strictly between"},
		{line, driftStep(`"set":[1],"loss":1,"values":[4,1,4]`), "strictly between"},
		{line, driftStep(`"set":[1],"loss":0.07,"values":[4,0.99,4]`), "below 1"},
		{line, driftStep(`"set":[1],"loss":0.0751,"values":[4,1,4]`), "may be as large as"},
		{line, driftStep(`"set":[0,1],"loss":0.07,"values":[1,1,4]`), "nothing shows"},
		{twoEnds, driftStep(`"set":[0,2],"loss":0.1,"values":[1,2,1]`), "nothing shows"},
		{cycle, driftStep(`"set":[0],"loss":0.1,"values":[1,4,2]`), "nothing shows"},
		{swap, driftStep(`"set":[0],"loss":0.4,"values":[1,2]`), "nothing shows"},
		{endsInTwo, closedStep("3", `"1","1"`), "not shown to be within"},
		{endsInTwo, closedStep("9", `"3","2"`), "not shown to be within"},
		{endsInTwo, closedStep("9/2", `"1","1"`), "whole number"},
		{endsInTwo, closedStep("9", `"1","1","0"`), "one mass for each state"},
		{line, closedStep("99", `"1","2"`), "outside the set"},
		{listed("1 0 0; 0 1 0; 1/10 0 9/10"), closedStep("99", `"1","1"`), "not shown to be within"},
		{listed("0 1 0; 1 0 0; 1/10 0 9/10"), closedStep("99", `"1","1"`), "not shown to be within"},

		{slowLoss, `escape {"start":0,"slow":"1","loss":0.1,"values":[-1,0],"potential":[10,0]}`, "structure step"},
		{slowLoss, escapeStep(0, "1/2"), "whole number"},
		{slowLoss, escapeStep(0, "-1"), "whole number"},
		{slowLoss, escapeStep(0, "18446744073709551616"), "whole number"},
		{slowLoss, escapeStep(0, "14"), "may be as small as"},
		{slowLoss, escapeStep(1, "0"), "may be as small as"},

		{line, `one-start {"start":0,"fast":"9"}`, "structure step"},
		{line, startStep(`"start":3,"fast":"9"`), "state 3 does not exist"},
		{line, startStep(`"start":0,"fast":"8"`), "not shown to be within"},
		{line, startStep(`"start":0,"slow":"9"`), "not shown to be further"},
		{swap, startStep(`"start":0,"slow":"9"`), "must have nothing else"},
		{swap, startStep(`"start":0,"fast":"9"`), "must have nothing else"},
		{swap, startStep(`"start":0,"target":["1","1"]`), "must have nothing else"},
		{twoEnds, startStep(`"start":1,"fast":"9"`), "one mass for each"},
		{twoEnds, startStep(`"start":1,"fast":"9","target":["2","0","3"]`), "the chance that the start ends"},
		{sticky, startStep(`"start":0,"fast":"1","target":["1","0"]`), "not exactly stationary"},
		{sticky, hittingStep(`"to":[1],"least":"1","most":"1","whole":["1000000000","0"]`) +
			`; one-start 1,2 {"start":0,"fast":"1","target":["1","0"]}`, "not shown to be within"},
		{eightSteps, fromZero + "; " + guessedLaw, "not exactly stationary"},
		{eightSteps, hittingStep(`"to":[1,2],"least":"1","most":"1","whole":["2","0","0"]`) + "; " + guessedLaw,
			"not exactly stationary"},
	} {
		_, err := verify.Verify(t.Context(), draft(t, c.subject, c.steps, ""), verify.Subject{})
		assert.ErrorIs(t, err, verify.ErrRejected, c.steps)
		assert.ErrorContains(t, err, c.reason, c.steps)
	}
}

func TestAcceptsJustTheClaimsThatAScopeAllows(t *testing.T) {
	const (
		tau, hit = `"quantity":"mixing-time",`, `"quantity":"hitting-time",`
		worst    = `structure; powers 1 {"start":0,"slow":"8","fast":"9"}`
		unproven = "do not prove"
	)
	middle := startStep(`"start":1,"slow":"3","fast":"4"`)
	for _, c := range []struct {
		subject              verify.Subject
		steps, claim, reason string
	}{
		{line, worst, tau + `"start":1,"upper":"9"`, ""},
		{line, worst, tau + `"start":1,"lower":"1"`, unproven},
		{apart, "structure", tau + `"start":1,"infinite":true`, unproven},
		{line, middle, tau + `"start":1,"lower":"4","upper":"4"`, ""},
		{line, middle, tau + `"lower":"4"`, ""},
		{line, middle, tau + `"upper":"9"`, unproven},
		{line, middle, tau + `"start":0,"upper":"9"`, unproven},
		{line, middle, tau + `"start":0,"lower":"1"`, unproven},
		{swap, startStep(`"start":1`), tau + `"start":1,"infinite":true`, ""},
		{twoEnds, startStep(`"start":1,"slow":"1","fast":"2","target":["1","0","1"]`),
			tau + `"start":1,"lower":"2","upper":"2"`, ""},
		{eightSteps, exactTimes + "; " + guessedLaw, tau + `"start":0,"upper":"9"`, ""},
		{eightSteps, exactTimes, hit + `"to":[2],"lower":"8","upper":"8"`, ""},
		{eightSteps, exactTimes, hit + `"to":[1],"upper":"8"`, unproven},
		{eightSteps, exactTimes, hit + `"start":1,"to":[2],"lower":"7"`, unproven},
		{eightSteps, fromZero, hit + `"to":[2],"upper":"8"`, unproven},
		{eightSteps, hittingStep(nearlyOne + `"values":[8,6,0]`), hit + `"to":[2],"lower":"7.992","upper":"8.009"`, ""},
		{eightSteps, hittingStep(nearlyOne + `"values":[8,6,0]`), hit + `"to":[2],"lower":"7.993"`, unproven},
		{eightSteps, hittingStep(nearlyOne + `"values":[8,6,0]`), hit + `"to":[2],"upper":"8.008"`, unproven},
		{eightSteps, hittingStep(`"to":[2],"least":"-1","most":"1","whole":["8","6","0"]`),
			hit + `"to":[2],"upper":"1000"`, unproven},
		{twoEnds, hittingStep(`"start":1,"to":[2]`), hit + `"start":1,"to":[2],"infinite":true`, ""},
		{twoEnds, hittingStep(`"to":[2]`), hit + `"start":2,"to":[2],"infinite":true`, unproven},
		{slowLoss, escapeStep(0, "13"), tau + `"lower":"14"`, ""},
		// With V = 4 and λ = 0.93, the first t with Vλᵗ ≤ 1/4 is 39, and w is 7.
		{slowLoss, driftStep(`"set":[1],"loss":0.07,"values":[4,1]`), tau + `"upper":"39"`, ""},
		{slowLoss, driftStep(`"set":[1],"loss":0.07,"values":[4,1]`), tau + `"upper":"38"`, unproven},
		// The first t with Vλᵗ ≤ 7/32 is 41.
		{endsInTwo, closedStep("4", `"1","1"`), tau + `"upper":"45"`, ""},
		{endsInTwo, closedStep("4", `"1","1"`), tau + `"upper":"44"`, unproven},
		{line, driftStep(lineDrift), tau + `"upper":"46"`, ""},
		{line, driftStep(lineDrift), tau + `"upper":"45"`, unproven},
		// The weights have κ = 0.0033, so u is 23 at the rate 0.91 + 3κ, and the first t with Vλᵗ ≤ 1/32 is 67.
		{line, scaledBulk, tau + `"upper":"90"`, ""},
		{line, scaledBulk, tau + `"upper":"89"`, unproven},
		{line, "structure", `"quantity":"gap","start":0`, "has no start"},
		{line, "structure", tau + `"to":[0]`, "needs states to reach"},
		{line, "structure", tau + `"start":3`, "does not exist"},
		{urn, "closed-form", tau + `"start":0`, "does not exist"},
	} {
		_, err := verify.Verify(t.Context(), draft(t, c.subject, c.steps, "[{"+c.claim+"}]"), verify.Subject{})
		if c.reason == "" {
			assert.NoError(t, err, c.claim)
		} else {
			assert.ErrorContains(t, err, c.reason, c.claim)
		}
	}
}

func TestABoundFromOneStartIsNotTakenForTheWorst(t *testing.T) {
	c := draft(t, line, startStep(`"start":1,"slow":"3","fast":"4"`),
		`[{"quantity":"mixing-time","start":1,"lower":"4","upper":"4"}]`)
	proof, err := verify.Verify(t.Context(), c, verify.Subject{})
	require.NoError(t, err)
	require.Equal(t, verify.Bound{Lower: new(frac.Int(4))}, proof.Bound(verify.MixingTime))
	require.True(t, proof.Claim(verify.MixingTime).Exact())
}

func TestAcceptsStepsAboutStartsAndTargetsAtTheirOldCharge(t *testing.T) {
	for rule, want := range map[string]float64{"hitting": 2186, "drift": 70, "escape": 60, "one-start": 1014} {
		c, err := verify.Decode(bytes.NewReader(saved(t, rule)))
		require.NoError(t, err, rule)
		proof, err := verify.Verify(t.Context(), c, verify.Subject{})
		require.NoError(t, err, rule)
		assert.InDelta(t, want, proof.Work(), 0.1, rule)
	}
}
