package render

import (
	"strconv"
	"strings"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// State returns a line for each node, then one for each channel that holds
// messages or is cut.
func State(sys *state.System, st *state.State) string {
	var nodes [][]string
	for i, cell := range st.Nodes {
		nodes = append(nodes, []string{Node(sys, i), Status(sys, i, cell.Local), Fields(cell.Local)})
	}
	return Table("  ", nodes) + Channels(sys, st)
}

// Channels returns a line for each channel that holds messages or is cut.
func Channels(sys *state.System, st *state.State) string {
	var channels [][]string
	empty := true
	for i, cell := range st.Nodes {
		for p, channel := range cell.Inbox {
			link := func() string { return Link(sys, i, protocols.Port(p)) }
			if channel.Cut {
				channels = append(channels, []string{"cut " + link()})
			}
			if len(channel.Messages) > 0 {
				empty = false
				channels = append(channels, []string{"in flight " + link() + ":", strings.Join(each(channel.Messages, text), ", ")})
			}
		}
	}
	if empty {
		channels = append(channels, []string{"no message is in flight"})
	}
	return Table("  ", channels)
}

// Status words what the world can see of a node: "follows 3, halted".
func Status(sys *state.System, node int, l state.Local) string {
	var words []string
	switch {
	case l.Down:
		return "down"
	case !l.Decided:
		words = append(words, "undecided")
	case l.Leader == sys.Labels[node]:
		words = append(words, "leader")
	default:
		words = append(words, "follows "+strconv.Itoa(l.Leader))
	}
	if len(l.Outputs) > 0 {
		words = append(words, "has output "+Ints(l.Outputs))
	}
	if l.Halted {
		words = append(words, "halted")
	}
	if l.Polling {
		words = append(words, "polling")
	}
	for _, port := range l.Deaf {
		words = append(words, "not listening to "+Node(sys, sys.In[node][port].Node)+direction(sys, port))
	}
	words = append(words, added("timer ", nil, l.Timers)...)
	return strings.Join(append(words, added("offers ", nil, l.Offers)...), ", ")
}

// Fields returns a node's own state on one line: "max = 3, phase = running".
func Fields(l state.Local) string { return strings.Join(Diff(protocols.Shape{}, shape(l)), ", ") }
