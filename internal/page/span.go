package page

import (
	"slices"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// A span is the steps that something holds for: From, and up to but not Until.
type span struct{ From, Until int }

// nodeSpans divides the steps of t, for each node, into the longest spans in
// which neither the node nor its inbox is touched.
func nodeSpans(t *state.Trace) [][]span {
	all := make([][]span, t.System.Model.N)
	for node := range all {
		all[node] = []span{{0, len(t.Steps) + 1}}
	}
	for i, step := range t.Steps {
		for node, was := range t.Before(i).Nodes {
			if step.After.Nodes[node] != was {
				all[node] = split(all[node], i+1)
			}
		}
	}
	return all
}

// channelSpans returns the longest spans in which one channel of a node stays
// the same, given the node's own.
func channelSpans(t *state.Trace, node int, port protocols.Port, own []span) []span {
	at := func(step int) state.Channel { return t.Before(step).Nodes[node].Inbox[port] }
	all := []span{{0, len(t.Steps) + 1}}
	for _, s := range own[1:] {
		if !sameChannel(at(s.From-1), at(s.From)) {
			all = split(all, s.From)
		}
	}
	return all
}

// split cuts the last span in two, at a step.
func split(spans []span, step int) []span {
	last := spans[len(spans)-1]
	return append(spans[:len(spans)-1], span{last.From, step}, span{step, last.Until})
}

func sameChannel(a, b state.Channel) bool {
	return a.Cut == b.Cut && slices.EqualFunc(a.Messages, b.Messages, func(m, n state.Message) bool { return m.ID == n.ID })
}
