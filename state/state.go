package state

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/mc/mc/protocols"
)

// A State is a global state. It never changes: a step makes a new one, which
// shares what it can with the old.
type State struct {
	Nodes []*Cell
	// Spent counts the faults so far.
	Spent Faults
	// Sent counts the messages so far. Like a message's ID, it belongs to the
	// execution, and is no part of the state's identity.
	Sent int

	lastID int
}

// A Cell is a node together with the channels that lead to it.
type Cell struct {
	Local
	// Inbox holds the channel behind each port.
	Inbox []Channel
}

// A Channel is one directed link.
type Channel struct {
	Messages []Message // oldest first
	Cut      bool
}

// A Message is a message on its way.
type Message struct {
	// ID tells equal messages apart within one execution. It counts from 1.
	ID       int
	From, To int            // node numbers
	Port     protocols.Port // the port that it arrives from
	// Body is nil for the notice that From went down.
	Body protocols.Value
}

// IsNotice reports whether m is the notice that its sender went down.
func (m Message) IsNotice() bool { return m.Body == nil }

// Event returns what the receiver's program is called with when m is delivered.
func (m Message) Event() protocols.Event {
	if m.IsNotice() {
		return protocols.Event{Kind: protocols.OnPeerDown, Port: m.Port}
	}
	return protocols.Event{Kind: protocols.OnReceive, Port: m.Port, Message: m.Body}
}

// Key is equal exactly for messages with equal bodies.
func (m Message) Key() string {
	if m.IsNotice() {
		return ""
	}
	return "m" + m.Body.Key()
}

// SameBody reports whether the two have the same [Message.Key].
func (m Message) SameBody(o Message) bool { return compareBodies(m, o) == 0 }

// Alike reports whether the two have the same channel and the same body.
func (m Message) Alike(o Message) bool { return m.To == o.To && m.Port == o.Port && m.SameBody(o) }

// compareBodies orders messages as their keys do, without making the keys.
func compareBodies(a, b Message) int {
	if a.IsNotice() || b.IsNotice() {
		return cmp.Compare(a.Key(), b.Key())
	}
	return cmp.Compare(a.Body.Key(), b.Body.Key())
}

// Text returns the message on one line.
func (m Message) Text() string {
	if m.IsNotice() {
		return "(went down)"
	}
	return m.Body.Show().Text
}

// At returns the message in a slot.
func (st *State) At(slot Slot) Message {
	return st.Nodes[slot.Node].Inbox[slot.Port].Messages[slot.Index]
}

// InFlight lists the messages on their way, by receiver, port and age.
func (st *State) InFlight() []Message {
	var all []Message
	for _, cell := range st.Nodes {
		for _, channel := range cell.Inbox {
			all = append(all, channel.Messages...)
		}
	}
	return all
}

// Key returns a string that is equal exactly for equal states.
func (s *System) Key(st *State) string {
	var key []byte
	for _, kind := range FaultKinds() {
		key = binary.AppendUvarint(key, uint64(*st.Spent.Of(kind)))
	}
	for _, cell := range st.Nodes {
		key = s.AppendCellKey(key, cell)
	}
	return string(key)
}

// AppendCellKey appends bytes that are equal exactly for equal cells of one node.
func (s *System) AppendCellKey(key []byte, cell *Cell) []byte {
	key = cell.AppendKey(key)
	for _, channel := range cell.Inbox {
		var bodies []string
		for _, m := range s.canonical(channel) {
			bodies = append(bodies, m.Key())
		}
		if channel.Cut {
			bodies = append(bodies, "cut")
		}
		key = appendStrings(key, bodies)
	}
	return key
}

// canonical returns a channel's messages in an order that is the same for
// equal channels.
func (s *System) canonical(channel Channel) []Message {
	if s.Model.Channels == protocols.FIFO || len(channel.Messages) < 2 {
		return channel.Messages
	}
	return slices.SortedFunc(slices.Values(channel.Messages), compareBodies)
}
