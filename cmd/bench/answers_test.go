package main

import "testing"

func TestPeerAgainstBounds(t *testing.T) {
	const output = `{"bounds": {"mixing-time": {"lower": "100", "upper": "200"}}}`
	for _, c := range []struct {
		key    string
		value  float64
		agrees bool
	}{
		{"tmix", 99, false},
		{"tmix", 100, true},
		{"tmix", 200, true},
		{"tmix", 201, false},
		{"tmix", 1.8e19, false}, // printed with an exponent, and still compared
		{mixingTimeAtLeast, 99, true},
		{mixingTimeAtLeast, 200, true},
		{mixingTimeAtLeast, 201, false},
	} {
		theirs := peerResult{Answer: map[string]any{c.key: c.value}}
		err := theirs.agrees([]byte(output))
		if (err == nil) != c.agrees {
			t.Errorf("%s = %g against the bounds 100 and 200: got the error %v", c.key, c.value, err)
		}
	}
}
