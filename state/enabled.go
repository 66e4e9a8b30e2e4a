package state

import (
	"iter"
	"slices"

	"github.com/mc/mc/protocols"
)

// Events lists all that can happen in st, node by node, with Choices left out.
// Of equal messages on an unordered channel, only the oldest is listed.
func (s *System) Events(st *State) []Event {
	var events []Event
	for node := range st.Nodes {
		events = slices.AppendSeq(events, s.EventsAt(st, node))
		events = slices.AppendSeq(events, s.CrashesAt(st, node))
	}
	return events
}

// EventsAt yields the events of one node: its own, then the faults. It leaves
// the ways to crash to [System.CrashesAt], since there can be exponentially many.
func (s *System) EventsAt(st *State, node int) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		if s.ownEvents(st, node, yield) && s.channelFaults(st, node, yield) && st.Nodes[node].Down && s.allowed(st, Restart) {
			yield(Event{Kind: Restart, Node: node})
		}
	}
}

// Terminal reports whether nothing but faults can happen in st.
func (s *System) Terminal(st *State) bool {
	for node := range st.Nodes {
		if !s.ownEvents(st, node, func(Event) bool { return false }) {
			return false
		}
	}
	return true
}

// ownEvents, like channelFaults, reports whether yield took them all.
func (s *System) ownEvents(st *State, node int, yield func(Event) bool) bool {
	cell := st.Nodes[node]
	for p, channel := range cell.Inbox {
		port, reachable := protocols.Port(p), channel.Messages
		if len(reachable) == 0 || !cell.Hears(port) {
			continue
		}
		if s.Model.Channels == protocols.FIFO {
			reachable = reachable[:1]
		}
		for i := range s.distinct(reachable) {
			if !yield(Event{Kind: Deliver, Node: node, Port: port, Index: i}) {
				return false
			}
		}
	}
	if cell.Polling && !yield(Event{Kind: Empty, Node: node}) {
		return false
	}
	for _, action := range cell.Offers {
		if !yield(Event{Kind: Act, Node: node, Name: action}) {
			return false
		}
	}
	for _, timer := range cell.Timers {
		if (s.Model.Timers == protocols.AnyTime || st.quiet()) && !yield(Event{Kind: Timeout, Node: node, Name: timer}) {
			return false
		}
	}
	return true
}

// distinct yields a channel's messages with their places. On an unordered
// channel, it leaves out each that has an equal one ahead of it.
func (s *System) distinct(messages []Message) iter.Seq2[int, Message] {
	return func(yield func(int, Message) bool) {
		seen := map[string]bool{}
		for i, m := range messages {
			if s.Model.Channels == protocols.Unordered && len(messages) > 1 {
				key := m.Key()
				if seen[key] {
					continue
				}
				seen[key] = true
			}
			if !yield(i, m) {
				return
			}
		}
	}
}

// quiet reports whether no message can be delivered.
func (st *State) quiet() bool {
	for _, cell := range st.Nodes {
		for p, channel := range cell.Inbox {
			if len(channel.Messages) > 0 && cell.Hears(protocols.Port(p)) {
				return false
			}
		}
	}
	return true
}

// allowed reports whether the budget has room for one more fault of a kind.
func (s *System) allowed(st *State, kind Kind) bool { return *st.Spent.Of(kind) < *s.Model.Of(kind) }

func (s *System) channelFaults(st *State, node int, yield func(Event) bool) bool {
	for p, channel := range st.Nodes[node].Inbox {
		port := protocols.Port(p)
		for _, kind := range []Kind{Drop, Duplicate} {
			if !s.allowed(st, kind) {
				continue
			}
			for i, m := range s.distinct(channel.Messages) {
				if !m.IsNotice() && !yield(Event{Kind: kind, Node: node, Port: port, Index: i}) {
					return false
				}
			}
		}
		if channel.Cut && !yield(Event{Kind: Heal, Node: node, Port: port}) {
			return false
		}
		if !channel.Cut && s.allowed(st, Cut) && s.In[node][p].Exists() && !yield(Event{Kind: Cut, Node: node, Port: port}) {
			return false
		}
	}
	return true
}
