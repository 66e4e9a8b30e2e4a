package state_test

import (
	"slices"
	"testing"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// bodies spells the messages that an event loses, in alphabetical order.
func bodies(st *state.State, lost []state.Slot) string {
	var letters []byte
	for _, slot := range lost {
		letters = append(letters, st.At(slot).Text()...)
	}
	slices.Sort(letters)
	return string(letters)
}

func within(some, all string) bool {
	for _, letter := range []byte(all) {
		if some != "" && some[0] == letter {
			some = some[1:]
		}
	}
	return some == ""
}

// Every set of messages is held against the list of all the ways to crash.
func TestCrashLosingAgreesWithTheList(t *testing.T) {
	for _, channels := range []protocols.Channels{protocols.FIFO, protocols.Unordered} {
		r := begin(t, state.Model{Channels: channels, Faults: state.Faults{Crashes: 1}}, "abacba", nil)
		st := r.Last()
		listed := slices.DeleteFunc(r.Events(), func(e state.Event) bool { return e.Kind != state.Crash || e.Node != 0 })
		for set := range 1 << 6 {
			asked := at(0, state.Crash)
			var messages []state.Message
			for i, m := range slices.Backward(st.InFlight()) {
				if set>>i&1 == 1 {
					asked.Lost, messages = append(asked.Lost, state.Slot{Node: 1, Index: i}), append(messages, m)
				}
			}
			want := listed[0]
			for _, e := range listed {
				if len(e.Lost) > len(want.Lost) && within(bodies(st, e.Lost), bodies(st, asked.Lost)) {
					want = e
				}
			}
			if got, ok := r.System.CrashLosing(st, 0, messages); !ok || !got.Equal(want) {
				t.Errorf("%s, asked to lose %v: got %v, want %v", channels, asked.Lost, got.Lost, want.Lost)
			}
			trace := *r.Trace
			if err := trace.Apply(asked); (err == nil) != slices.ContainsFunc(listed, asked.Equal) {
				t.Errorf("%s: applying the loss of %v gives %v", channels, asked.Lost, err)
			}
		}
		if _, ok := r.System.CrashLosing(r.do(at(1, state.Crash)).Last(), 0, nil); ok {
			t.Error("a node can crash with the budget spent")
		}
	}
}
