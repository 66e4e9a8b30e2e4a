package specs

import (
	"slices"

	"github.com/mc/mc/protocols"
)

// A State is a global state as a property sees it. It is valid only during the
// call, and must not be changed.
//
// The checker watches what a property reads. A property that reads only the
// fields costs almost nothing; one that calls the methods of [Detail] in every
// state leaves the reduction little to skip.
type State struct {
	// Nodes holds every node, up or down, in ascending order of label.
	Nodes []Node
	// Halts and Revisable are the protocol's own.
	Halts, Revisable bool
	Detail
}

// Detail is the rest of a [State].
type Detail interface {
	// Local returns a copy of the own state of the node with this label: for
	// a Go protocol, a pointer to its struct. It is nil for a node that is down
	// with nothing durable.
	Local(label int) any
	// InFlight lists the messages on their way, channel by channel.
	InFlight() []Message
	// Labels lists the labels by node number: on a ring, clockwise.
	Labels() []int
	// Param is the value of one of the protocol's Params.
	Param(name string) int
}

// A Node is what the world can see of a node.
type Node struct {
	Label   int
	Down    bool
	Halted  bool
	Decided bool
	Leader  int // the label that it decided on, if it has
	Outputs []int
}

// IsLeader reports whether the node has decided on itself.
func (n Node) IsLeader() bool { return n.Decided && n.Leader == n.Label }

// Equal reports whether the two look the same.
func (n Node) Equal(o Node) bool {
	return n.Label == o.Label && n.Down == o.Down && n.Halted == o.Halted &&
		n.Decided == o.Decided && n.Leader == o.Leader && slices.Equal(n.Outputs, o.Outputs)
}

// A Message is a message in flight.
type Message struct {
	From, To int            // labels
	Port     protocols.Port // the port that it will arrive from
	Body     any
}

// Up returns the nodes that are up.
func (s State) Up() []Node {
	return s.where(func(n Node) bool { return !n.Down })
}

// Leaders returns the nodes that are up and have decided on themselves.
func (s State) Leaders() []Node {
	return s.where(func(n Node) bool { return !n.Down && n.IsLeader() })
}

func (s State) where(keep func(Node) bool) []Node {
	var nodes []Node
	for _, n := range s.Nodes {
		if keep(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}
