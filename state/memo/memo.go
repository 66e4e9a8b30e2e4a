// Package memo runs each handler once. It interns local states and events,
// remembers what each local state does on each event, and interns a local state
// together with its inbox as a [Cell], so that a global state is one cell for
// each node.
//
// It is safe for concurrent use. IDs depend on which goroutine came first, so
// whatever must be the same in every run is ordered by Hash instead. When a
// limit is passed, its methods panic with a [Limit].
package memo

import (
	"cmp"
	"encoding/binary"
	"sync"
	"sync/atomic"

	"github.com/zeebo/xxh3"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
)

// A Memo holds all that is known of one system's nodes. What a node does never
// depends on who its neighbours are, so every ring of the same labels can share it.
type Memo struct {
	System *state.System
	Nodes  []*Node

	claims  []specs.Property
	budget  int64
	bytes   atomic.Int64
	events  sync.Map // key -> *Event
	cells   [cellShards]cellShard
	lessons atomic.Int64 // calls of Relearn

	mu      sync.Mutex
	journal []*Reaction
	probes  []probe
}

// A Node is the memo of one node.
type Node struct {
	Index int
	// Weights is part of the learnt rank: what a message in the inbox takes off it.
	Weights map[*Event]int64

	mu     sync.Mutex
	locals map[string]*Local
	views  map[string]uint32
	cells  []*Cell
}

// A Local is an interned local state.
type Local struct {
	state.Local
	Node *Node
	Hash uint64
	// Outline is what properties see of it, and View numbers the distinct outlines.
	Outline specs.Node
	View    uint32

	// What follows is learnt from the reactions, between passes of the search.

	// Sends holds the ports that it, or any later state, sends on. Until that
	// is learnt it holds all.
	Sends Ports
	// Rank is its share of the learnt rank.
	Rank int64

	suspect   bool // an invariant that can be mended may be broken in a state that has it
	depth     int  // how many local states led to it, when it was first seen
	mu        sync.Mutex
	reactions map[*Event]*Reaction
	probes    map[*Event]bool
}

// Ports is a set of ports. Past 64, ports share bits, so it may say yes too often.
type Ports uint64

// AllPorts holds every port.
const AllPorts = ^Ports(0)

// PortBit returns the set that holds p.
func PortBit(p protocols.Port) Ports { return 1 << (p & 63) }

// An Event is an interned event: a message with the port that it arrives from,
// or anything else that a node reacts to.
type Event struct {
	protocols.Event
	Hash uint64

	key   string
	depth int // how many messages led to it, when it was first seen
}

// compare orders events in the same way in every run.
func (e *Event) compare(o *Event) int {
	if e.Hash != o.Hash {
		return cmp.Compare(e.Hash, o.Hash)
	}
	return cmp.Compare(e.key, o.key)
}

// Two more kinds of event, which no handler sees.
const (
	// OnCrash is the event that takes a node down.
	OnCrash protocols.EventKind = 100 + iota
	// cutMark, in an inbox, says that the channel behind its port is cut.
	cutMark
)

// A Reaction is what one local state does on one event.
type Reaction struct {
	From     *Local
	Event    *Event
	Outcomes []Outcome
	// Learnt says that the guesses now in force took it into account.
	Learnt bool
	// Inert is the guess that the event changes nothing, now or in any later state.
	Inert bool
}

// An Outcome is one way that a reaction goes.
type Outcome struct {
	Sends []Send
	// Mends says that the step could hide a state that a property is looking for.
	Mends    bool
	Next     *Local // nil if Stop is set
	Reaction *Reaction
	Stop     *state.Stop
	Choices  []int
	Resets   []string
	Coin     int
}

// A Send is a message leaving on a port, as the event that it will be.
type Send struct {
	Port  uint32
	Event *Event
}

// New returns a memo that may take up to budget bytes. It can be saved even once it
// is full: it begins with the unstarted states, which a snapshot would have to add.
func New(system *state.System, claims []specs.Property, budget int64) *Memo {
	m := &Memo{System: system, claims: claims, budget: budget}
	for i := range system.Labels {
		m.Nodes = append(m.Nodes, &Node{Index: i, locals: map[string]*Local{}, views: map[string]uint32{}})
		m.Unstarted(i, false)
		m.Unstarted(i, true)
	}
	return m
}

// Reactions lists the reactions so far. Each one's local state and event come
// from earlier ones, or from nothing.
func (m *Memo) Reactions() []*Reaction {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.journal
}

// Event interns an event.
func (m *Memo) Event(e protocols.Event) *Event { return m.event(e, 0) }

func (m *Memo) event(e protocols.Event, depth int) *Event {
	key := string(binary.AppendUvarint([]byte{byte(e.Kind)}, uint64(e.Port))) + e.Name
	if e.Message != nil {
		key += e.Message.Key()
	}
	known, ok := m.events.Load(key)
	if !ok {
		event := &Event{Event: e, Hash: xxh3.HashString(key), key: key, depth: depth}
		m.admitEvent(event)
		known, _ = m.events.LoadOrStore(key, event)
	}
	return known.(*Event) //nolint:forcetypeassert // the map holds nothing else
}

// Unstarted returns a node's local state before it has run.
func (m *Memo) Unstarted(node int, down bool) *Local {
	return m.local(m.Nodes[node], state.Local{Down: down}, 0)
}

func (m *Memo) local(node *Node, plain state.Local, depth int) *Local {
	var buf [128]byte
	key := plain.AppendKey(buf[:0])
	node.mu.Lock()
	l := node.locals[string(key)]
	node.mu.Unlock()
	if l != nil {
		return l
	}
	label := m.System.Labels[node.Index]
	l = &Local{Local: plain, Node: node, Hash: xxh3.HashSeed(key, uint64(label)), Outline: plain.Outline(label), Sends: AllPorts, depth: depth}
	for _, p := range m.claims {
		l.suspect = l.suspect || p.Suspects(l.Outline)
	}
	m.admitLocal(l, len(key))
	outline := state.Local{Down: l.Down, Halted: l.Halted, Decided: l.Decided, Leader: l.Leader, Outputs: l.Outputs}
	view := string(outline.AppendKey(nil))

	node.mu.Lock()
	defer node.mu.Unlock()
	if first := node.locals[string(key)]; first != nil {
		return first
	}
	if _, ok := node.views[view]; !ok {
		node.views[view] = uint32(len(node.views))
	}
	l.View, node.locals[string(key)] = node.views[view], l
	return l
}

// Locals lists the node's local states, in no order.
func (n *Node) Locals() []*Local {
	n.mu.Lock()
	defer n.mu.Unlock()
	locals := make([]*Local, 0, len(n.locals))
	for _, l := range n.locals {
		locals = append(locals, l)
	}
	return locals
}

// React returns what l does on e, running the handler if that is not known yet.
// Call it only for what can really happen: results are read off the reactions.
func (m *Memo) React(l *Local, e *Event) *Reaction {
	l.mu.Lock()
	defer l.mu.Unlock()
	if r := l.reactions[e]; r != nil {
		return r
	}
	r := &Reaction{From: l, Event: e}
	if e.Kind == OnCrash {
		r.Outcomes = []Outcome{m.outcome(r, state.Outcome{Next: m.System.Crashed(l.Local)})}
	} else {
		for _, plain := range m.System.React(l.Node.Index, l.Local, e.Event) {
			r.Outcomes = append(r.Outcomes, m.outcome(r, plain))
		}
	}
	m.spend(reactionBytes * len(r.Outcomes))
	if l.reactions == nil {
		l.reactions = map[*Event]*Reaction{}
	}
	l.reactions[e] = r
	m.mu.Lock()
	defer m.mu.Unlock()
	m.journal = append(m.journal, r)
	return r
}

func (m *Memo) outcome(r *Reaction, plain state.Outcome) Outcome {
	o := Outcome{Reaction: r, Stop: plain.Stop, Choices: plain.Choices, Resets: plain.Resets, Coin: plain.Coin}
	if o.Stop != nil {
		return o
	}
	node := r.From.Node
	o.Next = m.local(node, plain.Next, r.From.depth+1)
	for _, send := range plain.Sends {
		arrival := protocols.Event{Kind: protocols.OnReceive, Port: m.System.Out[node.Index][send.Port].Port, Message: send.Message}
		e := m.event(arrival, r.Event.depth+1)
		o.Sends = append(o.Sends, Send{uint32(send.Port), e})
	}
	for _, p := range m.claims {
		o.Mends = o.Mends || o.Next.View != r.From.View && p.Mends(r.From.Outline, o.Next.Outline)
	}
	return o
}
