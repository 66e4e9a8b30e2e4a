package state

import (
	"slices"

	"github.com/mc/mc/protocols"
)

// Unstarted returns the state before any start handler has run. The initial
// states follow from it by a Start event at each node that is not down.
func (s *System) Unstarted() *State {
	st := &State{Nodes: make([]*Cell, s.Model.N)}
	for i := range st.Nodes {
		st.Nodes[i] = &Cell{Local: Local{Down: slices.Contains(s.Model.Down, i)}, Inbox: make([]Channel, len(s.In[i]))}
	}
	return st
}

// Steps takes an event that can happen in st, and returns a step for each way
// of answering its handler's choices. It does not read e.Choices.
func (s *System) Steps(st *State, e Event) []Step {
	event, handled := st.HandlerEvent(e)
	if !handled {
		b := s.begin(st, e)
		b.fault()
		return []Step{b.Step}
	}
	var steps []Step
	for _, outcome := range s.Outcomes(e.Node, st.Nodes[e.Node].Local, event) {
		e.Choices = outcome.Choices
		b := s.begin(st, e)
		if outcome.Stop != nil {
			b.Stop, b.After = outcome.Stop, st
		} else {
			b.complete(outcome)
		}
		steps = append(steps, b.Step)
	}
	return steps
}

// HandlerEvent returns what e calls the node's program with, if it calls it.
func (st *State) HandlerEvent(e Event) (protocols.Event, bool) {
	switch e.Kind {
	case Start, Restart:
		return protocols.Event{Kind: protocols.OnStart}, true
	case Deliver:
		return st.At(e.Slot()).Event(), true
	case Empty:
		return protocols.Event{Kind: protocols.OnEmpty}, true
	case Timeout:
		return protocols.Event{Kind: protocols.OnTimeout, Name: e.Name}, true
	case Act:
		return protocols.Event{Kind: protocols.OnAct, Name: e.Name}, true
	default:
		return protocols.Event{}, false
	}
}

// A builder makes one step, copying the cells that it changes.
type builder struct {
	Step
	system *System
	before *State
}

func (s *System) begin(st *State, e Event) *builder {
	after := *st
	after.Nodes = slices.Clone(st.Nodes)
	if spent := after.Spent.Of(e.Kind); spent != nil {
		*spent++
	}
	b := &builder{Step{Event: e, After: &after}, s, st}
	if e.Kind == Deliver || e.Kind == Drop || e.Kind == Duplicate {
		b.Message = &st.Nodes[e.Node].Inbox[e.Port].Messages[e.Index]
	}
	return b
}

func (b *builder) cell(node int) *Cell {
	if old := b.before.Nodes[node]; b.After.Nodes[node] == old {
		b.After.Nodes[node] = &Cell{old.Local, slices.Clone(old.Inbox)}
	}
	return b.After.Nodes[node]
}

func (b *builder) remove(slot Slot) Message {
	channel := &b.cell(slot.Node).Inbox[slot.Port]
	m := channel.Messages[slot.Index]
	if slot.Index == 0 { // the usual case needs no copy
		channel.Messages = channel.Messages[1:]
	} else {
		channel.Messages = slices.Concat(channel.Messages[:slot.Index], channel.Messages[slot.Index+1:])
	}
	return m
}

// insert puts m on its channel, ahead of the last `ahead` messages.
func (b *builder) insert(m Message, ahead int) {
	channel := &b.cell(m.To).Inbox[m.Port]
	channel.Messages = slices.Insert(slices.Clip(channel.Messages), len(channel.Messages)-ahead, m)
}

func (b *builder) message(from int, link Link, body protocols.Value) Message {
	b.After.lastID++
	return Message{b.After.lastID, from, link.Node, link.Port, body}
}

func (b *builder) complete(outcome Outcome) {
	if b.Kind == Deliver {
		b.remove(b.Slot())
	}
	b.cell(b.Node).Local, b.Resets = outcome.Next, outcome.Resets
	for _, send := range outcome.Sends {
		m := b.message(b.Node, b.system.Out[b.Node][send.Port], send.Message)
		b.Sent = append(b.Sent, m)
		if b.After.Nodes[m.To].Inbox[m.Port].Cut {
			b.Removed = append(b.Removed, m)
		} else {
			b.insert(m, 0)
		}
	}
	b.After.Sent += len(b.Sent)
}

func (b *builder) fault() {
	switch b.Kind {
	case Drop:
		b.remove(b.Slot())
	case Duplicate:
		twin := b.message(b.Message.From, Link{Node: b.Node, Port: b.Port}, b.Message.Body)
		b.insert(twin, len(b.before.Nodes[b.Node].Inbox[b.Port].Messages)-b.Index-1)
		b.Added = []Message{twin}
	case Cut:
		for i, m := range slices.Backward(b.before.Nodes[b.Node].Inbox[b.Port].Messages) {
			if !m.IsNotice() {
				b.Removed = append(b.Removed, b.remove(Slot{b.Node, b.Port, i}))
			}
		}
		b.cell(b.Node).Inbox[b.Port].Cut = true
	case Heal:
		b.cell(b.Node).Inbox[b.Port].Cut = false
	default:
		b.crash()
	}
}

func (b *builder) crash() {
	for _, slot := range b.Lost { // newest first on each channel, so the places stay right
		b.Removed = append(b.Removed, b.remove(slot))
	}
	cell := b.cell(b.Node)
	cell.Local = b.system.Crashed(cell.Local)
	if !b.system.Protocol.Program.Handles(protocols.OnPeerDown) {
		return
	}
	for _, link := range b.system.Out[b.Node] {
		if link.Exists() && link.Node != b.Node {
			notice := b.message(b.Node, link, nil)
			b.insert(notice, 0)
			b.Added = append(b.Added, notice)
		}
	}
}
