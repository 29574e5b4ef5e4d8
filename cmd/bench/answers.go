package main

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/rapidmix/rapidmix/chain/frac"
)

// result is the part of the command's output that is checked, so that no wrong answer is timed.
type result struct {
	Bounds   map[string]struct{ Lower, Upper *frac.Frac }
	Residual float64
}

// parseResult reads the first value of the output, since sample prints one for each state.
func parseResult(output []byte) (result, error) {
	var r result
	err := json.NewDecoder(bytes.NewReader(output)).Decode(&r)
	return r, err
}

// accept fails unless the output answers the job. It returns how far apart the bounds on τ are, as a ratio, or 0.
func (j job) accept(output []byte) (spread float64, err error) {
	const largestResidual = 1e-14
	r, err := parseResult(output)
	if err != nil {
		return 0, err
	}
	if r.Residual > largestResidual {
		return 0, fmt.Errorf("the residual %g is too large", r.Residual)
	}
	if j.spread == 0 {
		return 0, nil
	}
	for claim, b := range r.Bounds {
		if b.Lower == nil || b.Upper == nil || b.Lower.Mul(frac.FromFloat(j.spread)).Less(*b.Upper) {
			return 0, fmt.Errorf("the bounds %v and %v are too far apart", b.Lower, b.Upper)
		}
		if claim == "mixing-time" && j.spread >= 2 {
			spread = b.Upper.Over(*b.Lower)
		}
	}
	return spread, nil
}

type peerResult struct {
	Read    float64 `json:"read_s"`
	Compute float64 `json:"compute_s"`
	Answer  map[string]any
}

// mixingTimeAtLeast is the answer of a peer that follows only some of the starts.
const mixingTimeAtLeast = "tmix_at_least"

// claims names our claim for each of the peers' answers.
var claims = map[string]string{
	"tmix":            "mixing-time",
	mixingTimeAtLeast: "mixing-time",
	"gap":             "gap",
	"phi":             "conductance",
	"resistance":      "resistance",
	"max_w1":          "contraction",
	"hitting":         "hitting-time",
}

// agrees checks that the peer's answer lies within our bounds, but for its own error.
// A peer that follows only some starts may miss the slowest, so it can contradict only our upper bound.
func (p peerResult) agrees(output []byte) error {
	const (
		peerError    = 1e-6
		lanczosError = 0.1 // which can only overestimate a gap
	)
	r, err := parseResult(output)
	if err != nil {
		return err
	}
	for key, claim := range claims {
		theirs, err := frac.Parse(fmt.Sprint(p.Answer[key]))
		if err != nil { // the peer has no such answer
			continue
		}
		above := peerError
		if key == "gap" {
			above = lanczosError
		}
		b := r.Bounds[claim]
		if b.Lower == nil || b.Upper == nil {
			return fmt.Errorf("the peer has a %s, and we lack a bound on it", claim)
		}
		tooLow := key != mixingTimeAtLeast && theirs.Float() < b.Lower.Float()*(1-peerError)
		tooHigh := theirs.Float() > b.Upper.Float()*(1+above)
		if tooLow || tooHigh {
			return fmt.Errorf("the peer's %s is %s, outside our bounds %s and %s",
				claim, theirs.Approx(), b.Lower.Approx(), b.Upper.Approx())
		}
	}
	return nil
}
