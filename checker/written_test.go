package checker_test

import (
	"cmp"
	"testing"

	rp "github.com/mc/mc/internal/randomproto"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// TestWrittenProtocols holds the checker against the naive search on cases that
// random protocols seldom reach. -protocols says in how many ways to run each.
func TestWrittenProtocols(t *testing.T) {
	ways := uint64(cmp.Or(*protocolCount, 2))
	for _, c := range written {
		t.Run(c.name, func(t *testing.T) {
			for way := range ways {
				if err := differ(t.Context(), c.Case, way); err != nil {
					t.Fatalf("seed %d %s: %v", way, c.name, err)
				}
			}
		})
	}
}

const (
	start   = protocols.OnStart
	receive = protocols.OnReceive
	timeout = protocols.OnTimeout
	act     = protocols.OnAct
)

// on returns the rule for every event of one kind, at one node in one phase.
func on(kind protocols.EventKind, label, phase int, ops ...rp.Op) rp.Rule {
	return rp.Rule{On: kind, Label: label, Phase: phase, Memory: rp.Any, Port: rp.Any, Message: rp.Any, Branches: [][]rp.Op{ops}}
}

// twice gives a rule a second, equal branch, so that it is not a node's only step.
func twice(r rp.Rule) rp.Rule {
	r.Branches = append(r.Branches, r.Branches[0])
	return r
}

// of narrows a rule to one message.
func of(message int, r rp.Rule) rp.Rule {
	r.Message = message
	return r
}

func do(verb rp.Verb, a int) rp.Op { return rp.Op{Verb: verb, A: a} }

// post sends a message on the first port.
func post(message int) rp.Op { return rp.Op{Verb: rp.Send, B: message} }

var (
	halt, offer, setTimer = do(rp.Halt, 0), do(rp.Offer, 0), do(rp.SetTimer, 0)
	deafen                = do(rp.Listen, 0)
)

// hurried is a pair of nodes whose leader can halt before the other has decided,
// though no terminal state shows it.
func hurried(rules ...rp.Rule) rp.Case {
	return rp.Case{Topology: protocols.Complete, Halts: true, Model: state.Model{N: 2}, Standard: []string{"leader-last"}, Rules: rules}
}

func quiet(rules ...rp.Rule) rp.Case {
	return rp.Case{Topology: protocols.Complete, Revisable: true, Model: state.Model{N: 2, Timers: protocols.WhenQuiet}, Rules: rules}
}

// racing is a ring of two. What node 1 decides depends on whether it acts before a
// message comes, which node 2 sends only at the end of these rules.
func racing(rules ...rp.Rule) rp.Case {
	return rp.Case{Topology: protocols.Ring, Revisable: true, Model: state.Model{N: 2, Labels: []int{1, 2}, Timers: protocols.WhenQuiet}, Rules: append(rules,
		on(start, 1, 0, offer), on(act, 1, 0, do(rp.Goto, 1), deafen), on(receive, 1, 0, do(rp.Decide, 1), post(1)))}
}

type writtenCase struct {
	name string
	rp.Case
}

var written = []writtenCase{
	{"a restart that is cut off is no way on", rp.Case{
		Topology: protocols.Complete, Standard: []string{"electable"},
		Model: state.Model{N: 2, Down: []int{0}, Faults: state.Faults{Restarts: 1}},
		Rules: []rp.Rule{on(start, 0, 0, do(rp.Within, 0)), on(start, 1, 0, setTimer), on(timeout, 1, 0, setTimer)},
	}},
	{"a loop puts another node off", rp.Case{
		Topology: protocols.Ring, Standard: []string{"termination"}, Model: state.Model{N: 2, Labels: []int{1, 2}},
		Rules: []rp.Rule{
			on(start, 1, 0, deafen, setTimer), on(timeout, 1, 0, do(rp.Goto, 1), setTimer), on(timeout, 1, 1, do(rp.Goto, 0), setTimer),
			on(start, 2, 0, offer),
		},
	}},
	{"a message can be lost after a prefix", rp.Case{
		Topology: protocols.Ring, Model: state.Model{N: 1, Labels: []int{1}, Faults: state.Faults{Drops: 2}},
		Rules: []rp.Rule{on(start, 1, 0, post(9)), on(receive, 1, 0, do(rp.Decay, 0))},
	}},
	{"the leader halts at its start", hurried(
		on(start, 1, 0, post(0), do(rp.Decide, 1), halt), on(receive, 0, 0, do(rp.Decide, 1)))},
	{"the leader halts on its own", hurried(
		on(start, 1, 0, post(0), offer), on(act, 1, 0, do(rp.Decide, 1), halt), on(receive, 0, 0, do(rp.Decide, 1)))},
	{"the leader halts on the later of two messages", hurried(
		on(start, 0, 0, post(0)), on(start, 1, 0, post(0)), on(receive, 0, 0, do(rp.Decide, 0), halt), on(receive, 1, 0, do(rp.Decide, 0)))},
	{"the leader halts after it has answered", hurried(
		on(start, 0, 0, post(0)), on(receive, 1, 0, do(rp.Decide, 1), post(0), offer), on(act, 1, 0, halt), on(receive, 0, 0, do(rp.Decide, 1)))},
	{"an action can forestall another node's quiet timer", quiet(
		on(start, 0, 0, deafen, post(0), offer), on(act, 0, 0, post(1)),
		on(start, 1, 0, setTimer), twice(of(0, on(receive, 1, 0))), of(1, on(receive, 1, 0, do(rp.Cancel, 0))), on(timeout, 1, 0, post(0)))},
	{"a quiet timer can forestall a mute node", quiet(
		on(start, 1, 0, post(0), setTimer), on(timeout, 1, 0, post(0)),
		twice(on(receive, 0, 0, do(rp.Goto, 1), offer)), on(act, 0, 1, do(rp.Goto, 2)), on(receive, 0, 1, do(rp.Decide, 0)))},
	{"a mute node sets a quiet timer", quiet(
		on(start, 1, 0, post(0)), twice(on(receive, 0, 0, do(rp.Goto, 1), offer, setTimer)),
		on(act, 0, 1, do(rp.Goto, 2)), on(timeout, 0, 1, do(rp.Decide, 0)))},
	{"a mute node may fail", quiet(
		on(start, 0, 0, offer), twice(on(act, 0, 0, do(rp.Goto, 1), offer)), twice(on(act, 0, 1, do(rp.Goto, 2), offer)),
		rp.Rule{On: act, Phase: 2, Memory: rp.Any, Port: rp.Any, Branches: [][]rp.Op{nil, {do(rp.Assert, 0)}}})},
	{"a node stops listening to what it ignores", rp.Case{
		Topology: protocols.Complete, Model: state.Model{N: 2},
		Rules:  []rp.Rule{on(start, 1, 0, post(0)), on(start, 0, 0, offer), on(act, 0, 0, do(rp.Goto, 1), deafen)},
		Claims: []rp.Claim{{Kind: rp.NeverAtEnd, Atoms: []rp.Atom{{Fact: rp.Incoming, Value: 1}}}},
	}},
	{"a node sends late", racing(
		on(start, 2, 0, offer), twice(on(act, 2, 0, do(rp.Goto, 1), offer)), twice(on(act, 2, 1, do(rp.Goto, 2), offer)), twice(on(act, 2, 2, post(0))))},
	{"a node sends when all is quiet", racing(
		on(start, 2, 0, offer), twice(on(act, 2, 0, do(rp.Goto, 1), setTimer)), on(timeout, 2, 1, post(0)))},
	{"a message matters late", rp.Case{
		Topology: protocols.Ring, Model: state.Model{N: 2, Labels: []int{1, 2}},
		Rules: []rp.Rule{
			on(start, 2, 0, post(0)), on(start, 1, 0, offer),
			twice(on(act, 1, 0, do(rp.Goto, 1), offer)), twice(on(act, 1, 1, do(rp.Goto, 2), offer)), twice(on(act, 1, 2, do(rp.Goto, 3))),
			on(receive, 1, 3, post(0)),
		},
	}},
	{"a property reads deeper on one ring", rp.Case{
		Topology: protocols.Ring, Model: state.Model{N: 4, Labels: []int{4, 2, 1, 3}},
		Rules:  []rp.Rule{on(start, 4, 0, post(0)), on(receive, 2, 0, do(rp.Decide, 2), post(0))},
		Claims: []rp.Claim{{Kind: rp.Never, Atoms: []rp.Atom{{Fact: rp.Follows, Label: 2, Value: 2}, {Fact: rp.Incoming, Label: 1, Value: 1}}}},
	}},
	{"a node sends late, and none strides", rp.Case{
		Topology: protocols.Complete, Halts: true, Model: state.Model{N: 3},
		Rules: []rp.Rule{
			on(start, 0, 0, offer), on(act, 0, 0, do(rp.Goto, 1), post(0)), on(receive, 0, 0, post(0)), on(start, 1, 0, halt),
			on(start, 2, 0, offer), on(act, 2, 0, do(rp.Goto, 1), offer), on(act, 2, 1, do(rp.Goto, 2), offer), on(act, 2, 2, post(0)),
		},
	}},
	{"a message matters late, and none strides", quiet(
		on(start, 1, 0, post(0)), on(start, 0, 0, offer), twice(on(act, 0, 0, do(rp.Goto, 1), offer)), twice(on(act, 0, 1, do(rp.Goto, 2), offer)),
		twice(on(act, 0, 2, do(rp.Goto, 3), post(0))), on(receive, 0, 3, post(0)))},
	{"a node passes a message on late", rp.Case{
		Topology: protocols.Ring, Model: state.Model{N: 3, Labels: []int{3, 2, 1}},
		Rules: []rp.Rule{
			on(start, 1, 0, offer), on(act, 1, 0, do(rp.Goto, 1), post(0)), on(receive, 1, 0, post(0)),
			on(start, 3, 0, deafen, offer), twice(on(act, 3, 0, post(0), post(0))), on(receive, 2, 0, do(rp.Goto, 1)), on(receive, 2, 1, post(0)),
		},
	}},
	{"a node may ignore a message or answer it", quiet(
		on(start, 1, 0, post(0)), rp.Rule{On: receive, Memory: rp.Any, Port: rp.Any, Branches: [][]rp.Op{nil, {post(0)}}})},
	{"two steps of a node send in either order", rp.Case{
		Topology: protocols.Complete, Model: state.Model{N: 2, Timers: protocols.AnyTime},
		Rules: []rp.Rule{
			on(start, 0, 0, offer, setTimer), on(act, 0, 0, post(0)), on(timeout, 0, 0, post(1)),
			of(0, on(receive, 1, 0, do(rp.Goto, 1))), of(1, on(receive, 1, 0, do(rp.Goto, 2))),
		},
	}},
	{"one branch commutes and the other does not", rp.Case{
		Topology: protocols.Complete, Model: state.Model{N: 2, Timers: protocols.AnyTime},
		Rules: []rp.Rule{
			on(start, 1, 0, offer, setTimer), on(timeout, 1, 0, post(0)), on(receive, 0, 0, post(0)),
			{On: act, Label: 1, Memory: rp.Any, Port: rp.Any, Branches: [][]rp.Op{nil, {do(rp.Goto, 1)}}},
		},
	}},
	{"a state has over 64 steps", rp.Case{
		Topology: protocols.Complete, Model: state.Model{N: 6},
		Rules: []rp.Rule{on(start, rp.Any, 0, offer), {On: act, Label: rp.Any, Memory: rp.Any, Port: rp.Any, Branches: make([][]rp.Op, 14)}},
	}},
	{"a node that is cut off holds nobody up", quiet(
		on(start, 0, 0, deafen, offer), on(act, 0, 0, do(rp.Within, 0)),
		on(start, 1, 0, offer), twice(on(act, 1, 0, do(rp.Goto, 1), offer)), on(act, 1, 1, do(rp.Assert, 0)))},
}
