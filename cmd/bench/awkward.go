package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// This file has the inputs of the jobs on chains of floats, as NumPy and SciPy save them.

var (
	//go:embed awkward.py
	awkward []byte
	//go:embed numpy_peer.py
	numpyPeer []byte
	//go:embed sparse_peer.py
	sparsePeer []byte
)

const (
	numpyPeerName   = "numpy_peer.py"
	sparsePeerName  = "sparse_peer.py"
	tinyEntriesFile = "tiny-entries.csv"
	tinyEntries     = "1,1e-1000,0\n0,1,3e-1000\n7e-1000,1e-1000,1\n"
)

// isNumPyFile reports whether a job's input is a file that awkward.py writes.
func isNumPyFile(input string) bool {
	return strings.HasSuffix(input, ".npy") || strings.HasSuffix(input, ".npz")
}

func (b *bench) writeAwkwardInputs() error {
	script := filepath.Join(b.tools, "awkward.py")
	err := errors.Join(
		os.WriteFile(script, awkward, 0o600),
		os.WriteFile(filepath.Join(b.tools, numpyPeerName), numpyPeer, 0o600),
		os.WriteFile(filepath.Join(b.tools, sparsePeerName), sparsePeer, 0o600),
		os.WriteFile(filepath.Join(b.Data, tinyEntriesFile), []byte(tinyEntries), 0o600),
	)
	if err != nil {
		return err
	}
	command := []string{b.Python, script, b.Data, fmt.Sprint(b.Seed)}
	for _, j := range jobs {
		if isNumPyFile(j.input) {
			command = append(command, strings.TrimSuffix(j.input, filepath.Ext(j.input)))
		}
	}
	_, err = execute("", command...)
	return err
}
