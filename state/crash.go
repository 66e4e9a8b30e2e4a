package state

import (
	"iter"
	"slices"

	"github.com/mc/mc/protocols"
)

// CrashesAt yields the ways in which a node can crash, beginning with the one that
// loses nothing.
func (s *System) CrashesAt(st *State, node int) iter.Seq[Event] {
	return func(yield func(Event) bool) {
		if s.canCrash(st, node) {
			s.losses(st, s.Out[node], nil, func(lost []Slot) bool { return yield(Event{Kind: Crash, Node: node, Lost: lost}) })
		}
	}
}

func (s *System) canCrash(st *State, node int) bool {
	return !st.Nodes[node].Down && s.allowed(st, Crash)
}

// CrashLosing returns the crash of node that loses as many of these messages as
// it can, and no other, unless the node cannot crash in st. It knows a message
// by its channel and body. The event is one that [System.CrashesAt] yields, found
// without going through the exponentially many others.
func (s *System) CrashLosing(st *State, node int, messages []Message) (e Event, ok bool) {
	if !s.canCrash(st, node) {
		return e, false
	}
	e, left := Event{Kind: Crash, Node: node}, slices.Clone(messages)
	for _, link := range s.Out[node] {
		for i, m := range slices.Backward(st.sentOn(link)) {
			if m.IsNotice() {
				continue
			}
			if j := slices.IndexFunc(left, m.Alike); j >= 0 {
				e.Lost, left = append(e.Lost, Slot{link.Node, link.Port, i}), slices.Delete(left, j, j+1)
			} else if s.Model.Channels == protocols.FIFO {
				break
			}
		}
	}
	return e, true
}

// sentOn returns the messages on an outgoing link, which need not exist.
func (st *State) sentOn(link Link) []Message {
	if !link.Exists() {
		return nil
	}
	return st.Nodes[link.Node].Inbox[link.Port].Messages
}

// losses yields each set of messages that a crash may take from these outgoing
// links, followed by later, and reports whether yield took them all.
func (s *System) losses(st *State, links []Link, later []Slot, yield func([]Slot) bool) bool {
	if len(links) == 0 {
		return yield(later)
	}
	earlier, link := links[:len(links)-1], links[len(links)-1]
	var keys []string
	for _, m := range st.sentOn(link) {
		keys = append(keys, m.Key())
	}
	for places := range Losses(s.Model.Channels, keys) {
		var lost []Slot
		for _, i := range places {
			lost = append(lost, Slot{link.Node, link.Port, i})
		}
		if !s.losses(st, earlier, append(lost, later...), yield) {
			return false
		}
	}
	return true
}

// Losses yields the ways in which a crash may lose messages from one outgoing
// channel, each as the places of the lost ones, newest first. On a FIFO channel
// it loses the newest, and on an unordered one any. The zero value of M stands
// for a notice, which is never lost.
func Losses[M comparable](channels protocols.Channels, messages []M) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if !yield(nil) {
			return
		}
		var notice M
		ways := [][]int{nil}
		for i, message := range slices.Backward(messages) {
			if message == notice {
				continue
			}
			from := ways[len(ways)-1:]
			if channels == protocols.Unordered {
				from = ways
			}
			// Of equal messages, lose the newer first: the other order is no different.
			twin := slices.Index(messages[i+1:], message)
			for _, way := range from {
				if twin >= 0 && !slices.Contains(way, i+1+twin) {
					continue
				}
				way = append(slices.Clip(way), i)
				if ways = append(ways, way); !yield(way) {
					return
				}
			}
		}
	}
}
