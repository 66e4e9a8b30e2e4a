package checker_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mc/mc/internal/randomproto"
)

var tryMutants = flag.Bool("mutants", false, "see that the tests fail without each side condition of the search")

// A mutant is the checker less one side condition, as in testdata/mutants.txt.
type mutant struct {
	name, file, before, after string
	pin                       string // the protocol that catches it
}

func readMutants(t *testing.T) (mutants []*mutant) {
	text, err := os.ReadFile("testdata/mutants.txt")
	if err != nil {
		t.Fatal(err)
	}
	var m *mutant
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		switch key, rest, _ := strings.Cut(line, " "); key {
		case "", "#":
		case "in":
			m.file = rest
		case "-":
			m.before = rest
		case "+":
			m.after = rest
		case "seed":
			m.pin = rest
		default:
			m = &mutant{name: line}
			mutants = append(mutants, m)
		}
	}
	return mutants
}

// TestPinnedProtocols runs the protocols that are known to need a side condition.
func TestPinnedProtocols(t *testing.T) {
	if testing.Short() {
		t.Skip("the random protocols run the same goroutines")
	}
	done := map[string]bool{"": true}
	for _, m := range readMutants(t) {
		if done[m.pin] {
			continue
		}
		done[m.pin] = true
		t.Run(m.pin, func(t *testing.T) {
			number, name, _ := strings.Cut(m.pin, " ")
			seed, err := strconv.ParseUint(number, 10, 64)
			if err != nil {
				t.Fatal(err)
			}
			c := randomproto.Generate(seed)
			if name != "" {
				c = written[slices.IndexFunc(written, func(c writtenCase) bool { return c.name == name })].Case
			}
			if err := differ(t.Context(), c, seed); err != nil {
				t.Fatal(err)
			}
		})
	}
}

// TestMutants sees that each mutant's pinned protocol catches it. Where it does
// not, as after a change to the generator, -protocols looks for another to pin.
func TestMutants(t *testing.T) {
	mutants := readMutants(t)
	sources := mutate(t, mutants) // even an ordinary run sees that each still has its place
	if !*tryMutants {
		t.Skip("it needs -mutants")
	}
	binary := buildWith(t, sources)
	// passes runs tests on the mutant of this number, counted from 1.
	passes := func(t *testing.T, number int, tests string, flags ...string) (bool, []byte) {
		cmd := exec.CommandContext(t.Context(), binary, append(flags, "-test.run", tests, "-test.failfast", "-minimize=false")...)
		cmd.Env = append(os.Environ(), fmt.Sprint("MUTANT=", number))
		output, err := cmd.CombinedOutput()
		return err == nil, output
	}
	if ok, output := passes(t, 0, "PinnedProtocols"); !ok {
		t.Fatalf("the tests fail with every condition in place:\n%s", output)
	}
	for i, m := range mutants {
		t.Run(m.name, func(t *testing.T) {
			if ok, output := passes(t, i+1, "PinnedProtocols/^"+strings.ReplaceAll(m.pin, " ", "_")+"$"); !ok {
				t.Logf("%s", regexp.MustCompile(`(?m)(with NoReduce|panic).{0,140}`).Find(output))
				return
			}
			if t.Error("it is not caught"); *protocolCount > 0 {
				_, output := passes(t, i+1, "TestRandomProtocols|TestWrittenProtocols", fmt.Sprint("-protocols=", *protocolCount))
				t.Logf("among the others: %s", regexp.MustCompile(`seed \d+.{0,140}|panic.*|PASS`).Find(output))
			}
		})
	}
}

// mutate returns the text of the files that change, with every mutation behind a
// switch that the environment sets.
func mutate(t *testing.T, mutants []*mutant) map[string]string {
	sources := map[string]string{}
	for i, m := range mutants {
		file, err := filepath.Abs(filepath.Join("..", m.file))
		must(t, err)
		if sources[file] == "" {
			text, err := os.ReadFile(file)
			must(t, err)
			sources[file] = string(text)
		}
		if count := strings.Count(sources[file], m.before); count != 1 {
			t.Fatalf("%s: %s has %q %d times", m.name, m.file, m.before, count)
		}
		sources[file] = strings.Replace(sources[file], m.before, strings.ReplaceAll(m.after, "OFF", fmt.Sprintf("(mutant == %d)", i+1)), 1)
		dir := filepath.Dir(file)
		sources[filepath.Join(dir, "mutant.go")] = "package " + filepath.Base(dir) + `
			import ("os"; "strconv")
			var mutant, _ = strconv.Atoi(os.Getenv("MUTANT"))`
	}
	return sources
}

// buildWith builds this package's tests with these files. The tree is left as it is.
func buildWith(t *testing.T, sources map[string]string) (binary string) {
	dir, replace := t.TempDir(), map[string]string{}
	for file, text := range sources {
		replace[file] = filepath.Join(dir, fmt.Sprint(len(replace)))
		must(t, os.WriteFile(replace[file], []byte(text), 0o600))
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, "overlay"), overlay, 0o600))
	binary = filepath.Join(dir, "mutants.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-overlay", filepath.Join(dir, "overlay"), "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}
