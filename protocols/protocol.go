// Package protocols is the API that a protocol is written against.
//
// A node is a plain struct with two handlers (see [Node]). A handler changes
// its own struct in place and acts on the world only through its [Env].
// Handlers must be pure: no globals, clocks, random numbers, I/O or dependence
// on the order of a map. The checker runs each one once per local state and
// event, and remembers what it did.
package protocols

import (
	"cmp"
	"strconv"
)

// A Protocol is a program that every node runs, and what it assumes.
type Protocol struct {
	Name    string
	Summary string // one line, for listings
	Program Program

	Topology Topology
	Channels Channels // what it assumes; empty means FIFO
	Timers   Timers   // what it assumes; empty means AnyTime

	// Weighted says that the nodes read the weights of a Graph's edges. Only such
	// a protocol may call Weight. A check of every graph of a size then varies the
	// order of the weights, in place of the numbering of the nodes.
	Weighted bool
	// DistinctWeights refuses a Graph in which two edges weigh the same.
	DistinctWeights bool

	// Halts says that every node is meant to halt, so one that is left
	// waiting breaks termination. Only such a protocol may call Halt.
	Halts bool
	// Revisable lets a node change its decision. Without it, deciding on a
	// second node fails like an assertion.
	Revisable bool

	Params []Param
	// DefaultSize is the number of nodes when none is given; 0 means 3.
	DefaultSize int
	// Validate, if set, refuses a size or parameters that make no sense.
	Validate func(size int, params map[string]int) error
}

// Size returns the number of nodes when none is given.
func (p Protocol) Size() int { return cmp.Or(p.DefaultSize, 3) }

// A Param is a number that the user may set and handlers read with
// [Context.Param].
type Param struct {
	Name    string
	Help    string
	Default int
	// Values, if set, names the only values allowed: Values[i] stands for i.
	// A switch has the values "false" and "true".
	Values []string
}

// A Topology is the family of networks that a protocol runs on.
type Topology string

// The topologies.
const (
	// Ring is a one-way ring: a node sends on Next and receives from Prev.
	Ring Topology = "ring"
	// TwoWayRing has a channel each way between neighbours. What is sent on
	// Next arrives from Prev, and the other way round.
	TwoWayRing Topology = "two-way-ring"
	// Complete links every node to every other. A node's label is its
	// number, and port p leads to node p.
	Complete Topology = "complete"
	// CompleteWithSelf is Complete with a channel from each node to itself.
	CompleteWithSelf Topology = "complete-with-self"
	// Graph is any connected undirected graph with weighted edges. A node's
	// label is its number, and its ports count from 0 in the order of its edges.
	Graph Topology = "graph"
)

// IsRing reports whether t is a ring of either kind.
func (t Topology) IsRing() bool { return t == Ring || t == TwoWayRing }

// A Port is a node's own name for a neighbour.
type Port int

// The ports of a ring.
const (
	Next Port = 0 // clockwise
	Prev Port = 1 // anticlockwise
)

// Other returns a ring node's other port.
func (p Port) Other() Port { return 1 - p }

// String returns "port 2", so that a port in a trace is not taken for a node.
func (p Port) String() string { return "port " + strconv.Itoa(int(p)) }

// Channels says which of the messages on a link can be delivered.
type Channels string

// The kinds of channel.
const (
	FIFO      Channels = "fifo"      // only the oldest
	Unordered Channels = "unordered" // any
)

// Timers says when a timer that is set may fire.
type Timers string

// The timer modes.
const (
	AnyTime   Timers = "any"   // at any step
	WhenQuiet Timers = "quiet" // only when no message can be delivered
)
