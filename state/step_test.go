package state_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

type env = protocols.Env[int]

// A script is a program that calls one function for every event.
type script struct {
	protocols.Program
	handle func(h protocols.Host, e protocols.Event)
}

type blank struct{}

func (*blank) Start(env)                        {}
func (*blank) Receive(env, protocols.Port, int) {}

func (script) Handles(protocols.EventKind) bool { return true }

func (s script) Run(v protocols.Value, e protocols.Event, h protocols.Host) (protocols.Value, error) {
	s.handle(h, e)
	return v, nil
}

type word string

func (w word) Key() string           { return string(w) }
func (w word) Show() protocols.Shape { return protocols.Shape{Text: string(w)} }
func (w word) Native() any           { return string(w) }

func pair(handle func(protocols.Host, protocols.Event)) protocols.Protocol {
	return protocols.Protocol{Name: "pair", Topology: protocols.Complete, DefaultSize: 2, Halts: true, Program: script{protocols.Handlers[blank, int](), handle}}
}

// A run is two nodes, where node 0 begins by sending each letter to node 1.
type run struct {
	*testing.T
	*state.Trace
}

func begin(t *testing.T, m state.Model, letters string, receiver func(protocols.Host, protocols.Event)) run {
	t.Helper()
	system, err := state.NewSystem(pair(func(h protocols.Host, e protocols.Event) {
		if h.Label() == 1 && receiver != nil {
			receiver(h, e)
		} else if h.Label() == 0 && e.Kind == protocols.OnStart {
			for _, letter := range letters {
				h.Send(1, word(letter))
			}
		}
	}), m)
	if err != nil {
		t.Fatal(err)
	}
	r := run{t, &state.Trace{System: system}}
	for events := r.Events(); len(events) > 0 && events[0].Kind == state.Start; events = r.Events() {
		r.Append(system.Steps(r.Last(), events[0])[0])
	}
	return r
}

func (r run) do(e state.Event) run {
	r.Helper()
	if err := r.Apply(e); err != nil {
		r.Fatalf("%+v: %v", e, err)
	}
	return r
}

// channel spells what is on the way to node 1, with ! for a notice.
func channel(st *state.State) (letters string) {
	for _, m := range st.Nodes[1].Inbox[0].Messages {
		letters += strings.Replace(m.Text(), "(went down)", "!", 1)
	}
	return letters
}

// leads checks what the channel holds after each event of a kind at a node.
func (r run) leads(kind state.Kind, node int, want ...string) run {
	r.Helper()
	var got []string
	for _, e := range r.System.Events(r.Last()) {
		if e.Node == node && e.Kind == kind {
			got = append(got, channel(r.System.Steps(r.Last(), e)[0].After))
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		r.Errorf("%s at node %d of %q leaves %q, want %q", kind, node, channel(r.Last()), got, want)
	}
	return r
}

func (r run) is(sent int, terminal bool) run {
	r.Helper()
	if r.Last().Sent != sent || r.System.Terminal(r.Last()) != terminal {
		r.Errorf("sent %d, terminal %t; want %d, %t", r.Last().Sent, r.System.Terminal(r.Last()), sent, terminal)
	}
	return r
}

func at(node int, kind state.Kind) state.Event { return state.Event{Kind: kind, Node: node} }

func TestChannelsAndTheirFaults(t *testing.T) {
	m := state.Model{Faults: state.Faults{Drops: 1, Duplicates: 1, Crashes: 1}}
	begin(t, m, "aba", nil).leads(state.Deliver, 1, "ba").
		leads(state.Drop, 1, "aa", "ab", "ba").leads(state.Duplicate, 1, "aaba", "abaa", "abba").
		leads(state.Crash, 0, "!", "a!", "ab!", "aba!").leads(state.Crash, 1, "aba").
		do(at(1, state.Duplicate)).is(3, false).leads(state.Duplicate, 1)
	m.Channels = protocols.Unordered
	begin(t, m, "aba", nil).leads(state.Deliver, 1, "aa", "ba").
		leads(state.Drop, 1, "aa", "ba").leads(state.Duplicate, 1, "aaba", "abba").
		leads(state.Crash, 0, "!", "a!", "aa!", "ab!", "aba!", "b!").
		do(state.Event{Kind: state.Deliver, Node: 1, Index: 2}).leads(state.Deliver, 1, "a", "b")
}

func TestACutLosesAllButNoticesUntilItHeals(t *testing.T) {
	begin(t, state.Model{Faults: state.Faults{Cuts: 1, Crashes: 2, Restarts: 2, Drops: 1}}, "a", nil).
		do(at(1, state.Cut)).is(1, true).leads(state.Cut, 0).
		do(at(0, state.Crash)).leads(state.Drop, 1).leads(state.Restart, 0, "!").
		do(at(0, state.Restart)).is(2, false).leads(state.Crash, 0, "!!").
		do(at(1, state.Heal)).do(at(0, state.Crash)).leads(state.Restart, 0, "!!a")
}

func TestIdleNodesIgnoreDeliveries(t *testing.T) {
	halt := func(h protocols.Host, e protocols.Event) {
		h.Assert(e.Kind == protocols.OnStart, "a handler ran")
		h.SetTimer("t")
		h.Offer("o")
		h.Poll()
		h.Listen()
		h.Halt()
	}
	begin(t, state.Model{}, "a", halt).is(1, false).do(at(1, state.Deliver)).is(1, true)
	begin(t, state.Model{Down: []int{1}}, "a", halt).is(1, false).do(at(1, state.Deliver)).is(1, true)
}

func TestTimersPollsAndOffers(t *testing.T) {
	onStart := func(effect func(protocols.Host)) func(protocols.Host, protocols.Event) {
		return func(h protocols.Host, e protocols.Event) {
			if e.Kind == protocols.OnStart {
				effect(h)
			}
		}
	}
	all := onStart(func(h protocols.Host) { h.SetTimer("t"); h.Offer("o"); h.Poll() })
	quiet := state.Model{Timers: protocols.WhenQuiet}
	begin(t, state.Model{}, "a", all).leads(state.Timeout, 1, "a").leads(state.Empty, 1, "a")
	begin(t, state.Model{Receive: state.Blocking}, "a", all).leads(state.Empty, 1)
	begin(t, quiet, "a", all).leads(state.Timeout, 1).leads(state.Act, 1, "a").
		do(at(1, state.Deliver)).leads(state.Empty, 1).
		do(state.Event{Kind: state.Timeout, Node: 1, Name: "t"}).is(1, false).
		do(state.Event{Kind: state.Act, Node: 1, Name: "o"}).is(1, true)
	begin(t, quiet, "a", onStart(func(h protocols.Host) { h.SetTimer("t"); h.Listen() })).
		leads(state.Deliver, 1).leads(state.Timeout, 1, "a")
	begin(t, quiet, "", onStart(func(h protocols.Host) { h.SetTimer("t"); h.Offer("o"); h.CancelTimer("t"); h.Withdraw("o") })).is(0, true)
}

func TestACrashWipesTheNode(t *testing.T) {
	r := begin(t, state.Model{Faults: state.Faults{Crashes: 1}}, "", func(h protocols.Host, _ protocols.Event) {
		h.Decide(1)
		h.Output(1)
		h.SetTimer("t")
		h.Listen()
	}).do(at(1, state.Crash))
	if got := r.Last().Nodes[1].Local; fmt.Sprint(got) != fmt.Sprint(state.Local{Down: true}) {
		t.Errorf("left %+v", got)
	}
}

func TestKeyIgnoresOrderOnlyOnUnorderedChannels(t *testing.T) {
	for channels, want := range map[protocols.Channels]bool{protocols.FIFO: false, protocols.Unordered: true} {
		m := state.Model{Channels: channels}
		a, b := begin(t, m, "ab", nil), begin(t, m, "cba", nil).do(at(1, state.Deliver))
		if same := a.System.Key(a.Last()) == a.System.Key(b.Last()); same != want {
			t.Errorf("%s: equal keys is %t", channels, same)
		}
	}
}

func TestEveryChoiceIsAStep(t *testing.T) {
	r := begin(t, state.Model{}, "a", func(h protocols.Host, _ protocols.Event) { h.Choose(1 + h.Choose(3)) })
	var got [][]int
	for _, step := range r.System.Steps(r.Last(), at(1, state.Deliver)) {
		got = append(got, step.Choices)
	}
	if fmt.Sprint(got) != "[[0 0] [1 0] [1 1] [2 0] [2 1] [2 2]]" {
		t.Errorf("got %v", got)
	}
	for _, e := range []state.Event{
		{Kind: state.Deliver, Node: 1, Choices: []int{0, 1}}, {Kind: state.Deliver, Node: 1, Index: 1, Choices: []int{0, 0}},
		{Kind: state.Deliver, Node: 1, Port: -1}, at(2, state.Deliver), at(-1, state.Empty), at(1, state.Drop), at(0, state.Start), at(1, "nonsense"),
	} {
		if r.Apply(e) == nil {
			t.Errorf("took %+v", e)
		}
	}
}

func TestStops(t *testing.T) {
	calls := 0
	for want, handle := range map[string]func(protocols.Host){
		"assertion: no": func(h protocols.Host) { h.Assert(false, "no") },
		"assertion: it decides on 1 after deciding on 0": func(h protocols.Host) { h.Decide(0); h.Decide(0); h.Decide(1) },
		"bound: term <= 2": func(h protocols.Host) { h.Send(0, word("x")); h.Within(false, "term <= 2") },
		"error: blank.Receive panicked at step_test.go":      func(protocols.Host) { panic("oops") },
		"error: blank.Receive sends on port 1":               func(h protocols.Host) { h.Send(1, word("x")) },
		"error: blank.Receive listens to port 5":             func(h protocols.Host) { h.Listen(5) },
		"error: blank.Receive chooses among 0":               func(h protocols.Host) { h.Choose(0) },
		"error: blank.Receive tosses the coin":               func(h protocols.Host) { h.Coin() },
		"error: blank.Receive reads an unknown parameter":    func(h protocols.Host) { h.Param("x") },
		"error: blank.Receive is not pure":                   func(h protocols.Host) { calls++; h.Output(calls) },
		"error: blank.Empty polls without end":               func(h protocols.Host) { h.Poll() },
		"error: blank.Receive has more than 65536 ways to c": func(h protocols.Host) { h.Choose(1 << 20) },
	} {
		system, err := state.NewSystem(pair(func(h protocols.Host, _ protocols.Event) { handle(h) }), state.Model{Receive: state.Blocking})
		if err != nil {
			t.Fatal(err)
		}
		got := system.React(1, state.Local{}, protocols.Event{Kind: protocols.OnReceive})
		if len(got) != 1 || got[0].Stop == nil || len(got[0].Sends) > 0 || !strings.HasPrefix(string(got[0].Stop.Kind)+": "+got[0].Stop.Text, want) {
			t.Errorf("got %+v, want %s", got[0].Stop, want)
		}
	}
}
