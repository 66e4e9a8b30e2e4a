package bounds

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// maxRun limits the messages on one ring, and the steps that a node takes
// between two messages. Le Lann's algorithm sends 100 on the largest ring.
const maxRun = 4096

// A machine runs the nodes of a one-way ring protocol in the selected
// executions, and remembers each step.
//
// The appendix asks for one execution per ring, selected so that they agree on
// common segments. Here messages arrive in order, and a node gets its next one
// only when it has done all that it can without: its polls come back empty and
// it takes the steps that it offers, until it waits or begins to repeat itself.
// What a node does then depends on its label and its messages alone, so the
// selections agree. For a protocol that only blocks there is nothing to select.
type machine struct {
	protocol protocols.Protocol
	params   map[string]int
	systems  map[int]*state.System // by label: a ring of that node alone, for a handler sees no more
	starts   map[int]*reaction
	nodes    map[string]*node
	messages map[string]*message
}

type node struct {
	state.Local
	system    *state.System
	reactions map[*message]*reaction
}

type message struct{ protocols.Value }

type reaction struct {
	next    *node
	sends   []*message
	outputs []int
}

func newMachine(p protocols.Protocol, params map[string]int) *machine {
	p.Validate = nil // it speaks of whole rings
	return &machine{
		protocol: p, params: params,
		systems: map[int]*state.System{}, starts: map[int]*reaction{}, nodes: map[string]*node{}, messages: map[string]*message{},
	}
}

func (m *machine) start(label int) (r *reaction, err error) {
	if r = m.starts[label]; r != nil {
		return r, nil
	}
	if m.systems[label] == nil {
		if m.systems[label], err = state.NewSystem(m.protocol, state.Model{Labels: []int{label}, Params: m.params}); err != nil {
			return nil, err
		}
	}
	m.starts[label], err = m.react(m.systems[label], state.Local{}, protocols.Event{Kind: protocols.OnStart})
	return m.starts[label], err
}

func (m *machine) deliver(to *node, msg *message) (r *reaction, err error) {
	if r = to.reactions[msg]; r != nil {
		return r, nil
	}
	r = &reaction{next: to}
	if to.Hears(protocols.Prev) { // or else it never will: it has nothing left to do
		r, err = m.react(to.system, to.Local, protocols.Event{Kind: protocols.OnReceive, Port: protocols.Prev, Message: msg.Value})
	}
	to.reactions[msg] = r
	return r, err
}

// react handles an event, and then all that the node does of its own accord.
func (m *machine) react(system *state.System, l state.Local, event protocols.Event) (*reaction, error) {
	var r reaction
	seen := map[*node]bool{}
	for range maxRun {
		outcome, err := only(system.React(0, l, event))
		if err != nil {
			return nil, fmt.Errorf("node %d: %w", system.Labels[0], err)
		}
		for _, send := range outcome.Sends {
			r.sends = append(r.sends, m.message(send.Message))
		}
		r.outputs = append(r.outputs, outcome.Next.Outputs[len(l.Outputs):]...)
		l = outcome.Next
		r.next = m.node(system, l)
		switch {
		case seen[r.next] && l.Hears(protocols.Prev), !l.Polling && len(l.Offers) == 0:
			return &r, nil
		case len(l.Offers) > 0:
			event = protocols.Event{Kind: protocols.OnAct, Name: l.Offers[0]}
		default:
			event = protocols.Event{Kind: protocols.OnEmpty}
		}
		seen[r.next] = true
	}
	return nil, fmt.Errorf("node %d takes %d steps without waiting for a message, so no execution can be selected", system.Labels[0], maxRun)
}

// only returns the one outcome of a step that the report's model allows.
func only(outcomes []state.Outcome) (state.Outcome, error) {
	o := outcomes[0]
	switch {
	case len(outcomes) > 1:
		return o, errors.New("it tosses a coin or makes a choice, but the report covers deterministic algorithms only")
	case len(o.Next.Timers) > 0:
		return o, errors.New("it sets a timer, but the report's nodes have no clock")
	case o.Stop != nil:
		return o, fmt.Errorf("%s: %s", o.Stop.Kind, o.Stop.Text)
	}
	return o, nil
}

func (m *machine) node(system *state.System, l state.Local) *node {
	key := string(l.AppendKey([]byte(strconv.Itoa(system.Labels[0]) + ":")))
	if m.nodes[key] == nil {
		m.nodes[key] = &node{l, system, map[*message]*reaction{}}
	}
	return m.nodes[key]
}

func (m *machine) message(v protocols.Value) *message {
	key := v.Key()
	if m.messages[key] == nil {
		m.messages[key] = &message{v}
	}
	return m.messages[key]
}

// trim forgets every step once there are very many. Call it between rings.
func (m *machine) trim() {
	const most = 1 << 16
	if len(m.nodes)+len(m.messages) > most {
		clear(m.starts)
		clear(m.nodes)
		clear(m.messages)
	}
}
