// Package graph analyses an explicit state graph: message counts, fair cycles
// and states that cannot reach a goal. It knows nothing of protocols. Results
// depend only on the order of the states and of their edges.
package graph

import "github.com/mc/mc/state/scratch"

// An Edge leads to a state, at a cost.
type Edge struct{ To, Cost uint32 }

// Flags describe a state.
type Flags uint8

// The flags.
const (
	// Terminal marks a state in which an execution may end. It may still have edges.
	Terminal Flags = 1 << iota
	// Open marks a state that has a step whose end is not known.
	Open
)

// A Graph is a state graph in which every state can be reached from a root.
// Once its arrays have grown, filling it again and asking for its costs
// allocates nothing. It is for one goroutine at a time.
type Graph struct {
	space *scratch.Space

	roots []Edge
	flags []Flags
	first []int // state s has edges[first[s]:first[s+1]]
	edges []Edge
	// backward says that the states' own order is not a topological one.
	backward bool
	// named is one more than the highest state that an edge or a root leads to.
	named uint32

	costs Costs
	reach []span
	heap  []candidate

	components
	queue  []uint32
	via    []arrival
	marked []bool
}

// New returns an empty graph that keeps its arrays in space.
func New(space *scratch.Space) *Graph {
	g := &Graph{space: space}
	g.Reset()
	return g
}

// Reset empties the graph and keeps its memory.
func (g *Graph) Reset() {
	g.roots, g.flags, g.edges = g.roots[:0], g.flags[:0], g.edges[:0]
	g.first = append(room(g, g.first[:0], 1), 0)
	g.backward, g.named, g.whole = false, 0, false
}

// AddRoot adds an initial state and its starting cost.
func (g *Graph) AddRoot(e Edge) {
	g.roots = append(room(g, g.roots, 1), e)
	g.named = max(g.named, e.To+1)
}

// AddState adds the next state, counting from 0, with a copy of its edges. They
// may lead to states that are yet to be added.
func (g *Graph) AddState(f Flags, edges []Edge) {
	s := uint32(len(g.flags))
	for _, e := range edges {
		g.backward = g.backward || e.To <= s
		g.named = max(g.named, e.To+1)
	}
	g.flags = append(room(g, g.flags, 1), f)
	g.edges = append(room(g, g.edges, len(edges)), edges...)
	g.first, g.whole = append(room(g, g.first, 1), len(g.edges)), false
}

// Target returns the state that a state's edge leads to.
func (g *Graph) Target(state uint32, edge int) uint32 { return g.out(state)[edge].To }

func (g *Graph) out(s uint32) []Edge { return g.edges[g.first[s]:g.first[s+1]] }

// room returns array with the capacity for so many more items.
func room[T any](g *Graph, array []T, more int) []T {
	if len(array)+more <= cap(array) {
		return array
	}
	return scratch.Grow(g.space, array, (len(array)+more)*3/2+64)
}

// perState returns array with an item for each state, of any value.
func perState[T any](g *Graph, array []T) []T {
	n := max(len(g.flags), int(g.named))
	if n > cap(array) {
		array = scratch.Grow(g.space, array[:0], n+n/16)
	}
	return array[:n]
}
