package memo

import (
	"slices"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// A Fault is what one fault does at its own node.
type Fault struct {
	Move
	// On is the message that is dropped or duplicated, or stands for the port
	// that is cut or healed.
	On *Event
	// Index is the message's place on its channel.
	Index int
}

// FaultKinds lists the faults: those with a budget, in the order of
// state.FaultKinds, and then healing.
func FaultKinds() []state.Kind { return append(state.FaultKinds(), state.Heal) }

// Faults lists the faults of FaultKinds()[kind] that can strike at c, budget
// aside. Call it only when the budget allows one.
func (m *Memo) Faults(c *Cell, kind int) []Fault {
	return remember(&c.extras().faults[kind], func() []Fault {
		faults := m.faults(c, FaultKinds()[kind])
		m.spend(100 + 32*len(faults))
		return faults
	})
}

func (m *Memo) faults(c *Cell, kind state.Kind) []Fault {
	var moves []Move
	switch {
	case kind == state.Crash && !c.Local.Down:
		moves = m.moves(nil, c, m.Event(protocols.Event{Kind: OnCrash}), 0, 0)
	case kind == state.Restart && c.Local.Down:
		moves = m.Starts(c)
	}
	var faults []Fault
	for _, move := range moves {
		faults = append(faults, Fault{Move: move})
	}
	for p, link := range m.System.In[c.Local.Node.Index] {
		if link.Exists() {
			faults = append(faults, m.channelFaults(c, kind, protocols.Port(p))...)
		}
	}
	return faults
}

func (m *Memo) channelFaults(c *Cell, kind state.Kind, port protocols.Port) []Fault {
	var faults []Fault
	add := func(on *Event, index, from, to int, with ...*Event) {
		faults = append(faults, Fault{Move{m.splice(c.Local, c.Inbox, from, to, with...), &Outcome{}}, on, index})
	}
	from, to, cut := c.channel(port)
	switch {
	case kind == state.Heal && cut:
		add(c.Inbox[from-1], 0, from-1, from)
	case kind == state.Cut && !cut:
		mark := m.Event(protocols.Event{Kind: cutMark, Port: port})
		notices := slices.DeleteFunc(slices.Clone(c.Inbox[from:to]), func(e *Event) bool { return e.Kind == protocols.OnReceive })
		add(mark, 0, from, to, append([]*Event{mark}, notices...)...)
	}
	for i := from; i < to; i++ {
		switch e := c.Inbox[i]; {
		case e.Kind != protocols.OnReceive || m.unordered() && i > from && c.Inbox[i-1] == e:
		case kind == state.Drop:
			add(e, i-from, i, i+1)
		case kind == state.Duplicate:
			add(e, i-from, i, i, e)
		}
	}
	return faults
}

// A Loss is one way that a channel is left by the crash of its sender.
type Loss struct {
	Next *Cell
	Lost []*Event
}

// Losses lists the ways that a crash at the far end of a port can leave c. If
// notify is set, the notice of the crash is on its way.
func (m *Memo) Losses(c *Cell, port protocols.Port, notify bool) []Loss {
	slots := remember(&c.extras().losses, func() lossSlots { return make(lossSlots, len(m.System.In[c.Local.Node.Index])) })
	slot := &slots[port][0]
	if notify {
		slot = &slots[port][1]
	}
	return remember(slot, func() []Loss { return m.losses(c, port, notify) })
}

func (m *Memo) losses(c *Cell, port protocols.Port, notify bool) []Loss {
	from, to, _ := c.channel(port)
	messages := slices.Clone(c.Inbox[from:to])
	for i, e := range messages {
		if e.Kind != protocols.OnReceive {
			messages[i] = nil
		}
	}
	const maxUnordered = 20
	if m.unordered() && len(slices.Compact(slices.Clone(messages))) > maxUnordered {
		exceed("a crash could lose any of more than %d different messages on one channel to node %d", maxUnordered, c.Local.Outline.Label)
	}
	var losses []Loss
	for places := range state.Losses(m.System.Model.Channels, messages) {
		loss, inbox := Loss{}, slices.Clone(c.Inbox)
		for _, i := range places {
			loss.Lost, inbox = append(loss.Lost, messages[i]), slices.Delete(inbox, from+i, from+i+1)
		}
		if loss.Next = m.Cell(c.Local, inbox); notify {
			loss.Next = m.Push(loss.Next, m.Event(protocols.Event{Kind: protocols.OnPeerDown, Port: port}))
		}
		losses = append(losses, loss)
	}
	m.spend(100 + 64*len(losses))
	return losses
}
