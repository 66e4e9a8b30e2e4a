package replay_test

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/internal/replay"
	"github.com/mc/mc/internal/tracefile"
	"github.com/mc/mc/protocols/catalog"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
)

func drive(t *testing.T, commands string, properties ...specs.Property) replay.Judgement {
	t.Helper()
	spec := catalog.LeLann()
	spec.Properties = properties
	system, err := state.NewSystem(spec.Protocol, state.Model{Labels: []int{2, 1}})
	if err != nil {
		t.Fatal(err)
	}
	console := replay.Console{In: strings.NewReader(strings.ReplaceAll(commands, " ", "\n")), Out: io.Discard}
	j, err := replay.Drive(t.Context(), spec, &state.Trace{System: system}, console)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func TestDrivingJudgesEachStateOnce(t *testing.T) {
	var inFlight []int
	drive(t, "1 1 1 1", specs.Always("watch", func(s specs.State) error {
		inFlight = append(inFlight, len(s.InFlight()))
		return nil
	}))
	if want := []int{2, 2, 2, 1, 0}; !slices.Equal(inFlight, want) {
		t.Errorf("the property saw %v messages in flight, want %v", inFlight, want)
	}
}

func TestUndoTakesBackAViolation(t *testing.T) {
	undecided := specs.Always("undecided", func(s specs.State) error {
		if slices.ContainsFunc(s.Nodes, func(n specs.Node) bool { return n.Decided }) {
			return errors.New("a node has decided")
		}
		return nil
	})
	for commands, want := range map[string][]int{
		"1 1 1 1": {3}, "1 1 1 1 u": {3}, "1 1 1 1 u u": nil, "1 1 1 u 1": {3}, "1 1 1 u u u u 1 1": nil,
	} {
		var got []int
		for _, v := range drive(t, commands, undecided).Violations {
			got = append(got, v.Step)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: it is violated after the steps %v, want %v", commands, got, want)
		}
	}
}

// Node 0 of 40 begins by writing to all the others, so it can crash in 2³⁹ ways.
func TestCrashWithManyMessagesInFlight(t *testing.T) {
	spec := catalog.Bully()
	system, err := state.NewSystem(spec.Protocol, state.Model{N: 40, Faults: state.Faults{Crashes: 1}})
	if err != nil {
		t.Fatal(err)
	}
	trace := &state.Trace{System: system}
	obey := func(commands string) string {
		var out strings.Builder
		if _, err := replay.Drive(t.Context(), spec, trace, replay.Console{In: strings.NewReader(commands), Out: &out}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	menu := obey("")
	crashes := regexp.MustCompile(`(\d+)  node 0 crashes`).FindAllStringSubmatch(menu, -1)
	if len(crashes) != 2 || !strings.Contains(menu, "can also lose only some") {
		t.Fatalf("the menu has %d ways to crash node 0, want 2 and a note", len(crashes))
	}
	obey(crashes[1][1])
	again, err := tracefile.Encode(trace).Trace(spec.Protocol)
	if err != nil {
		t.Fatal(err)
	}
	if lost := len(again.Steps[0].Lost); lost != 39 {
		t.Errorf("the crash loses %d messages, want 39", lost)
	}
}
