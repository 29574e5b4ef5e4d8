package main

import (
	"os"
	"strings"
	"testing"
	"strconv"
)

func TestZProf(t *testing.T) {
	if os.Getenv("ZARGS") == "" {
		t.Skip()
	}
	n, _ := strconv.Atoi(os.Getenv("ZN"))
	for range max(1, n) {
		run(strings.Fields(os.Getenv("ZARGS")))
	}
}
