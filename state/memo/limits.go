package memo

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/mc/mc/protocols"
)

// The limits past which something is taken to grow without end.
const (
	// maxChannel is the most messages on one channel.
	maxChannel = 1000
	// maxDepth is the most new states of one node, or new messages, that may
	// follow one from another.
	maxDepth = 50_000
	// maxValue is the most bytes in one local state or message.
	maxValue = 16 << 10
)

// Estimates of the memory behind each thing, beyond its key or its inbox.
const (
	localBytes    = 700
	eventBytes    = 300
	reactionBytes = 300
	cellBytes     = 240
)

// A Limit says in a sentence what grew too far.
type Limit struct {
	Reason string
	// Memory says that it was the memo as a whole, which more memory would cure.
	Memory bool
}

func (l Limit) Error() string { return l.Reason }

func exceed(format string, args ...any) {
	panic(Limit{Reason: fmt.Sprintf(format, args...)})
}

func (m *Memo) spend(bytes int) {
	if m.bytes.Add(int64(bytes)) <= m.budget {
		return
	}
	node := slices.MaxFunc(m.Nodes, func(a, b *Node) int { return len(a.Cells()) - len(b.Cells()) })
	panic(Limit{Memory: true, Reason: fmt.Sprintf(
		"the nodes' own states and inboxes outgrew their %s of memory: node %d has %d states and %d inboxes with them%s",
		humanize.IBytes(uint64(m.budget)), m.System.Labels[node.Index], len(node.Locals()), len(node.Cells()), node.widest())})
}

func (m *Memo) admitLocal(l *Local, size int) {
	switch label := l.Outline.Label; {
	case size > maxValue:
		exceed("the state of node %d grew past the limit of %d bytes%s", label, maxValue, l.Node.widest())
	case l.depth > maxDepth:
		exceed("the state of node %d keeps growing, past the limit of %d new states in a row%s", label, maxDepth, l.Node.widest())
	}
	m.spend(localBytes + 4*size)
}

func (m *Memo) admitEvent(e *Event) {
	switch {
	case len(e.key) > maxValue:
		exceed("a message grew past the limit of %d bytes: %.60s", maxValue, e.text())
	case e.depth > maxDepth:
		exceed("the messages keep growing, past the limit of %d new ones in a row: the last is %.60s", maxDepth, e.text())
	}
	m.spend(eventBytes + 4*len(e.key))
}

func (e *Event) text() string {
	if e.Message == nil {
		return e.Name
	}
	return e.Message.Show().Text
}

// A Field is a part of a node's state, with the number of values that it took.
type Field struct {
	Name   string
	Values int
}

// Fields counts the values of each field in these local states, most first.
func Fields(locals []*Local) []Field {
	values := map[string]map[string]bool{}
	for _, l := range locals {
		var parts []protocols.Shape
		if l.Value != nil {
			parts = l.Value.Show().Parts
		}
		if len(l.Outputs) > 0 {
			parts = append(parts, protocols.Shape{Name: "(outputs)", Text: fmt.Sprint(l.Outputs)})
		}
		for _, part := range parts {
			if values[part.Name] == nil {
				values[part.Name] = map[string]bool{}
			}
			values[part.Name][part.Text] = true
		}
	}
	var fields []Field
	for name, seen := range values {
		fields = append(fields, Field{name, len(seen)})
	}
	slices.SortFunc(fields, func(a, b Field) int { return cmp.Or(b.Values-a.Values, cmp.Compare(a.Name, b.Name)) })
	return fields
}

// widest names the field that varies most among the node's latest states.
func (n *Node) widest() string {
	const sample = 200
	locals := n.Locals()
	slices.SortFunc(locals, func(a, b *Local) int { return cmp.Or(b.depth-a.depth, cmp.Compare(a.Hash, b.Hash)) })
	fields := Fields(locals[:min(sample, len(locals))])
	if len(fields) == 0 || fields[0].Values < 2 {
		return ""
	}
	return fmt.Sprintf("; the field that varies most is %s", fields[0].Name)
}
