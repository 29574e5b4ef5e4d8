// Bench times the certify command against the fastest known peers, side by side, and prints a
// Markdown table. docs/speed.md has the method, and how to install the peers.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

//go:embed peers.py
var peers []byte

type bench struct {
	Python string         `required:"" help:"A Python that has the peers' packages."`
	Data   string         `required:"" type:"path" help:"A directory for the workloads, which are made if it is new."`
	Seed   int            `default:"11" help:"Of new workloads."`
	Only   *regexp.Regexp `help:"Run only the rows that match."`
	Skip   *regexp.Regexp `help:"Leave out the rows that match."`

	tools string // holds the command and the script
}

func main() {
	var b bench
	const description = "Time certify against its peers. Run it inside the module, on a quiet machine."
	parser := kong.Parse(&b, kong.Description(description))
	parser.FatalIfErrorf(b.run())
}

func (b *bench) run() (err error) {
	if b.tools, err = os.MkdirTemp("", "bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.tools)
	if err := b.prepare(); err != nil {
		return err
	}
	fmt.Println("| Job | Input | Ours | Peak memory | Peer | Peer's time | Ratio | Target |")
	fmt.Println("|---|---|---|---|---|---|---|---|")
	var failures []error
	for _, j := range jobs {
		title := j.name + " " + j.input
		if b.Only != nil && !b.Only.MatchString(title) || b.Skip != nil && b.Skip.MatchString(title) {
			continue
		}
		if err := b.compare(j); err != nil {
			failures = append(failures, fmt.Errorf("%s of %s: %w", j.name, j.input, err))
		}
	}
	return errors.Join(failures...)
}

func (b *bench) prepare() error {
	if err := os.WriteFile(filepath.Join(b.tools, "peers.py"), peers, 0o600); err != nil {
		return err
	}
	const commandPackage = "github.com/rapidmix/rapidmix/cmd/certify"
	if _, err := execute("", "go", "build", "-o", b.tools, commandPackage); err != nil {
		return err
	}
	if _, err := os.Stat(b.Data); err != nil {
		script := filepath.Join(b.tools, "peers.py")
		if _, err := execute("", b.Python, script, "make", b.Data, "--seed", fmt.Sprint(b.Seed)); err != nil {
			return err
		}
	}
	if err := b.writeAwkwardInputs(); err != nil {
		return err
	}
	if err := writeSimulationInputs(b.Data, uint64(b.Seed)); err != nil {
		return err
	}
	return writeModelInputs(b.Data, uint64(b.Seed))
}

// measurement is one run of a process or function.
type measurement struct {
	seconds   float64
	megabytes int64 // 0 if unknown
	output    []byte
}

func execute(dir string, args ...string) (measurement, error) {
	var stdout, stderr bytes.Buffer
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Stdout, command.Stderr = dir, &stdout, &stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return measurement{}, fmt.Errorf("%s: %w: %.500s%.500s", strings.Join(args, " "), err, &stderr, &stdout)
	}
	m := measurement{seconds: time.Since(start).Seconds(), output: stdout.Bytes()}
	if runtime.GOOS == "linux" {
		m.megabytes = reflect.ValueOf(command.ProcessState.SysUsage()).Elem().FieldByName("Maxrss").Int() >> 10
	}
	return m, nil
}

// best returns the quickest of up to three runs, and starts none after three seconds, as the peers do.
func best(run func() (measurement, error)) (quickest measurement, err error) {
	for runs, spent := 0, 0.0; runs < 3 && spent < 3; runs++ {
		m, err := run()
		if err != nil {
			return m, err
		}
		spent += m.seconds
		if runs == 0 || m.seconds < quickest.seconds {
			quickest = m
		}
	}
	return quickest, nil
}

// fileAndScript returns the name of an input's file, and that of the script whose peers read it.
func fileAndScript(input string) (file, script string) {
	switch filepath.Ext(input) {
	case ".npy":
		return input, numpyPeerName
	case ".npz":
		return input, sparsePeerName
	default:
		return input + ".mtx", "peers.py"
	}
}

// compare prints the rows of one job.
func (b *bench) compare(j job) error {
	file, script := fileAndScript(j.input)
	ours, err := best(func() (measurement, error) { return b.runOurs(j, file) })
	if err != nil {
		return err
	}
	name := j.name
	if j.library == nil {
		spread, err := j.accept(ours.output)
		if err != nil {
			return fmt.Errorf("after %.3g s: %w", ours.seconds, err)
		}
		if spread > 0 {
			name += fmt.Sprintf(": got %.3gx", spread)
		}
	}
	memory := ""
	if ours.megabytes > 0 {
		memory = fmt.Sprint(ours.megabytes, " MB")
	}
	row := fmt.Sprintf("| %s | %s | %.3g s | %s |", name, j.input, ours.seconds, memory)
	for _, p := range j.peers {
		if p.command == "" {
			fmt.Printf("%s | | | %s |\n", row, p.target)
			continue
		}
		theirs, err := b.runPeer(p, script, file)
		if err != nil {
			return err
		}
		if j.library != nil {
			theirs.Read = 0
		} else if err := theirs.agrees(ours.output); err != nil {
			return err
		}
		seconds := theirs.Read + theirs.Compute
		fmt.Printf("%s %s | %.3g s | %.3gx | %s |\n", row, p.name, seconds, seconds/ours.seconds, p.target)
		row = "| | | | |"
	}
	return nil
}

func wordsOf(command, file string) []string {
	return strings.Fields(strings.ReplaceAll(command, "FILE", file))
}

func (b *bench) runOurs(j job, file string) (measurement, error) {
	if j.library != nil {
		return j.library(filepath.Join(b.Data, file))
	}
	program := []string{filepath.Join(b.tools, "certify")}
	return execute(b.Data, slices.Concat(program, wordsOf(j.command, file), []string{"--json"})...)
}

func (b *bench) runPeer(p peer, script, file string) (theirs peerResult, err error) {
	program := []string{b.Python, filepath.Join(b.tools, script), "time"}
	run, err := execute(b.Data, append(program, wordsOf(p.command, file)...)...)
	if err != nil {
		return theirs, err
	}
	err = json.Unmarshal(run.output, &theirs)
	return theirs, err
}
