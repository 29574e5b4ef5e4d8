package main

import "fmt"

// job is a row of the table. FILE in a command stands for the input's file.
type job struct {
	name, input, command string
	// spread is the most that the upper bound may exceed the lower by, as a ratio, or 0 if one will do.
	spread  float64
	peers   []peer
	library func(file string) (measurement, error) // instead of a command
}

type peer struct{ name, command, target string }

func exactTime(input string, peers ...peer) job {
	return job{"exact τ", input, "prove FILE", 1, peers, nil}
}

// symmetric is the exact τ of a chain with few orbits, from a file in which its states have a random order.
func symmetric(input, target string) job {
	return exactTime(input, peer{"SciPy, symmetry assumed", "tmix FILE --method classes", target})
}

// symmetricModel is the same job, from the words of a model. The peer still reads the file.
func symmetricModel(input, words, target string) job {
	j := symmetric(input, target)
	j.name, j.command = "exact τ, from the model", "prove "+words
	return j
}

func gap(name, input string, precision float64, peers ...peer) job {
	command := fmt.Sprint("prove FILE --claim gap --precision ", precision)
	return job{"gap to " + name, input, command, 1 + precision, peers, nil}
}

func stationary(name, input string, p peer) job {
	return job{name, input, "analyze FILE --only stationary", 0, []peer{p}, nil}
}

func conductance(input string, p peer) job {
	return job{"exact Φ", input, "analyze FILE --only conductance", 1, []peer{p}, nil}
}

func resistance(name, input string, precision float64, p peer) job {
	command := fmt.Sprint("prove FILE --claim resistance --precision ", precision)
	return job{"R to " + name, input, command, 1 + precision, []peer{p}, nil}
}

func alone(name, input, command string, spread float64, target string) job {
	return job{name, input, command, spread, []peer{{target: target}}, nil}
}

// within is a pair of bounds on τ that are at most spread apart, as a ratio.
func within(spread float64, input string, p peer, target string) job {
	p.target = target
	return job{fmt.Sprintf("τ within %gx", spread), input, "prove FILE", spread, []peer{p}, nil}
}

// realTime is τ to six digits, for the continuous-time chain whose rates are the input's weights.
func realTime(input string) job {
	return job{"τ in continuous time", input, "prove FILE --rates", 1 + 1e-6,
		[]peer{{"bisection over expm", "real-tmix FILE", "2x"}}, nil}
}

var (
	stepping = peer{"SciPy stepping", "tmix FILE --method stepping", "4x"}
	loose    = peer{"ARPACK at 3e-3", "gap FILE --method arpack --tolerance 3e-3", ""}
	milp     = peer{"HiGHS", "conductance FILE", "5x"}
	balanced = peer{"SciPy, balance assumed", "gap FILE --method balanced", "1 s"}
	lp       = peer{"HiGHS", "resistance FILE", "5x"}
)

// The peers for slow chains. Each row sets its own target.
var (
	squaring          = peer{name: "NumPy squaring", command: "tmix FILE --method squaring"}
	absorbing         = peer{name: "Arnoldi over SuperLU", command: "tmix FILE --method absorbing"}
	arnoldi           = peer{name: "Arnoldi over SuperLU, a few starts", command: "tmix FILE --method arnoldi"}
	fourier           = peer{name: "Fourier inversion, one start", command: "tmix FILE --method fourier"}
	twoStarts         = peer{name: "SciPy stepping, two starts", command: "tmix FILE --method two-starts"}
	twoStartsDirected = peer{name: "SciPy stepping, two starts", command: "tmix FILE --method two-starts-directed"}
)

var jobs = []job{
	exactTime("knapsack-4000", stepping),
	exactTime("knapsack-10000", stepping),
	exactTime("random-4000", stepping),
	exactTime("grid-50x80", peer{"LAPACK", "tmix FILE --method eigh", "8x"},
		peer{"ARPACK low rank", "tmix FILE --method low-rank", ""}),
	symmetric("transposition-8", "3 s"),
	symmetricModel("transposition-8", "shuffle n=8 kind=transposition", "3 s"),
	symmetric("adjacent-8", "3 s"),
	symmetricModel("adjacent-8", "shuffle n=8 kind=adjacent", "3 s"),
	symmetric("top-to-random-8", "3 s"),
	symmetricModel("top-to-random-8", "shuffle n=8 kind=top-to-random", "3 s"),
	symmetric("transposition-9", "20 s"),
	symmetricModel("transposition-9", "shuffle n=9 kind=transposition", "20 s"),
	symmetric("adjacent-9", "20 s"),
	symmetricModel("adjacent-9", "shuffle n=9 kind=adjacent", "20 s"),
	symmetric("top-to-random-9", "20 s"),
	symmetricModel("top-to-random-9", "shuffle n=9 kind=top-to-random", "20 s"),
	symmetric("switch-6", "5 s"),
	symmetricModel("switch-6", "switch rows=2,2,2,2,2,2 columns=2,2,2,2,2,2", "5 s"),
	realTime("knapsack-1000"),
	realTime("directed-1000"),
	exactTime("dense-2000.npy", peer{"NumPy", "tmix FILE", "0.5x"}),
	{"exact τ at 1e-12", "dense-300.npy", "prove FILE --eps 1e-12", 1,
		[]peer{{"NumPy", "tmix FILE --eps 1e-12", "0.1 s"}}, nil},
	{"10,000 samples", "dense-300.npy", "sample FILE -n 10000", 0,
		[]peer{{"NumPy", "sample FILE --eps 0.01 --number 10000", "0.1 s"}}, nil},
	exactTime("metropolis-1000.npz", peer{"SciPy stepping", "tmix FILE --method stepping", "10 s, 2 GB"}),
	within(10, "cycle-4000.npz", arnoldi, "30 s, 2 GB"),
	within(10, "cold-200.npz", squaring, "30 s, 2 GB"),
	alone("exact τ", "three states, entries of 1e-1000", "prove "+tinyEntriesFile, 1, ""),
	gap("six digits", "knapsack-4000", 1e-6, peer{"FLINT", "rigorous-gap FILE", "100x"}),
	gap("10%", "knapsack-1000000", 0.1, peer{"ARPACK", "gap FILE --method arpack", "3x"}, loose),
	gap("10%", "cubic-100000", 0.1, peer{"ARPACK", "gap FILE --method arpack", "5x"}, loose),
	gap("1%", "grid-300x300", 0.01, peer{"ARPACK over CHOLMOD", "gap FILE --method shift-invert", "0.5x"}),
	gap("1%", "metropolis-1000.npz", 0.01, balanced),
	gap("1%", "well-100000.npz", 0.01, balanced),
	gap("1%", "queue-100000.npz", 0.01, balanced),
	stationary("π estimate", "directed-100000", peer{"power iteration", "stationary FILE --method power", "2x"}),
	stationary("π estimate", "directedgrid-316x316", peer{"SuperLU", "stationary FILE --method sparse-lu", "1x"}),
	stationary("exact π", "directed-300", peer{"FLINT", "exact-stationary FILE", "0.5x"}),
	conductance("random-100", milp),
	conductance("knapsack-64", milp),
	conductance("hypercube-64", milp),
	conductance("grid-10x10", milp),
	conductance("knapsack-100", peer{target: "60 s"}),
	resistance("1%", "random-128", 0.01, lp),
	resistance("1%", "knapsack-128", 0.01, lp),
	resistance("5%", "knapsack-1000", 0.05, peer{target: "60 s"}),
	{"exact β", "knapsack-10000", "prove FILE --claim contraction", 1, []peer{{"POT", "curvature FILE", "2x"}}, nil},
	{"H to six digits", "grid-1000x1000", "prove FILE --to 0", 1 + 1e-6,
		[]peer{{"SuperLU", "hitting FILE", "1x"}}, nil},
	within(2, "path-100000.npz", arnoldi, "10 s, 2 GB"),
	within(2, "tree-100000.npz", arnoldi, "10 s, 2 GB"),
	within(10, "torus-150.npz", arnoldi, "10 s, 2 GB"),
	within(20, "torus-316.npz", arnoldi, "15 s, 2 GB"),
	within(4, "blocks-1000000", twoStarts, "180 s"),
	within(4, "directedblocks-1000000", twoStartsDirected, "180 s"),
	within(3, "ruin-10000.npz", absorbing, "10 s, 2 GB"),
	within(10, "queue-100000.npz", fourier, "10 s, 2 GB"),
	within(10, "well-10000.npz", arnoldi, "10 s, 2 GB"),
	within(10, "well-100000.npz", arnoldi, "10 s, 2 GB"),
	alone("τ within 50x", "knapsack model, 10.2 million states",
		"prove knapsack sizes=1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24 capacity=159",
		50, "300 s, 12 GB"),
	alone("τ, 7 colours", "cubic graph, a million vertices", "prove colorings graph=cubic.col k=7", 0, "10 s, 2 GB"),
	alone("τ, hard-core at 2/5", "the same", "prove hard-core graph=cubic.col fugacity=2/5", 0, "10 s, 2 GB"),
	alone("τ, Ising at 6/5", "the same", "prove ising graph=cubic.col weight=6/5", 0, "10 s, 2 GB"),
	alone("τ, linear extensions", "10,000 elements", "prove linear-extensions poset=poset.edges", 0, "1 s"),
	alone("τ within 6x, Ising at 2", "100×100 grid", "prove ising graph=grid.col weight=2", 6, "20 s"),
	alone("τ within 6x, Ising at 2.2", "100×100 grid", "prove ising graph=grid.col weight=2.2", 6, "90 s"),
	alone("τ within 6x, hard-core at 1", "100×100 grid", "prove hard-core graph=grid.col fugacity=1", 6, "20 s"),
	alone("τ within 6x, hard-core at 2", "100×100 grid", "prove hard-core graph=grid.col fugacity=2", 6, "60 s"),
	alone("τ within 15x, ±1 spin glass", "100×100 grid", "prove ising graph=glass.edges beta=0.3", 15, ""),
	alone("τ within 30x, 7 colours", "cubic graph, 1,000 vertices", "prove colorings graph=cubic-1000.col k=7", 30, ""),
	// These run in this process. They come last, since a child's peak memory is never below its parent's.
	{"dense product", "dense-2000", "", 0, []peer{{"OpenBLAS", "product FILE", "0.8x"}}, product},
	{"τ above 10⁷, Ising at 3", "100×100 grid", "", 0, []peer{{}}, coldIsing},
	{"every theorem", "1,000 lazy chains", "", 0, []peer{{target: "1 s"}}, theorems},
}
