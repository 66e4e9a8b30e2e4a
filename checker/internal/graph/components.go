package graph

import "math"

// components holds a division of the states into strongly connected components.
type components struct {
	// order lists the states. Each component is a run in it, and comes after
	// every other that it leads to.
	order []uint32
	// home gives, for each state, where its component begins in order.
	home []uint32
	// whole says that they are those of the whole graph, over all its edges.
	whole bool

	// The rest is the working memory of Tarjan's algorithm.
	rank   []uint32 // 0 before a state's visit, and placed once it has a component
	open   []uint32
	frames []frame
}

const placed = math.MaxUint32

// A frame is a state on the depth-first path.
type frame struct{ state, edge, low uint32 }

// divide finds the components of the whole graph, over the usable edges.
func (g *Graph) divide(usable edgeTest) {
	if g.whole && usable == nil {
		return
	}
	g.order, g.home, g.rank = perState(g, g.order), perState(g, g.home), perState(g, g.rank)
	for s := range g.order {
		g.order[s] = uint32(s)
	}
	g.split(0, len(g.order), usable)
	g.whole = usable == nil
}

// Components numbers each state by its strongly connected component. No edge
// leads to a higher number. The result lasts until the next analysis.
func (g *Graph) Components() []uint32 {
	g.divide(nil)
	return g.home
}

// split divides the states of order[lo:hi], as if there were no others.
func (g *Graph) split(lo, hi int, usable edgeTest) {
	g.queue, g.whole = perState(g, g.queue), false
	g.queue = append(g.queue[:0], g.order[lo:hi]...)
	for _, s := range g.queue {
		g.rank[s] = 0
	}
	for _, s := range g.queue {
		if g.rank[s] == 0 {
			lo = g.descend(s, lo, usable)
		}
	}
}

// descend places the components that root leads to in order, from position
// next on, and returns the position after them.
func (g *Graph) descend(root uint32, next int, usable edgeTest) int {
	g.open, g.frames = g.open[:0], g.frames[:0]
	g.enter(root)
	for len(g.frames) > 0 {
		top := &g.frames[len(g.frames)-1]
		if out := g.out(top.state); int(top.edge) < len(out) {
			edge := int(top.edge)
			top.edge++
			switch rank := g.rank[out[edge].To]; {
			case rank >= top.low || usable != nil && !usable(top.state, edge):
			case rank == 0:
				g.enter(out[edge].To)
			default:
				top.low = rank
			}
			continue
		}
		g.frames = g.frames[:len(g.frames)-1]
		if top.low < g.rank[top.state] {
			parent := &g.frames[len(g.frames)-1]
			parent.low = min(parent.low, top.low)
			continue
		}
		members := g.open[top.low-1:]
		for _, s := range members {
			g.rank[s], g.home[s] = placed, uint32(next)
		}
		next += copy(g.order[next:], members)
		g.open = g.open[:top.low-1]
	}
	return next
}

// enter ranks a state by its place among the open ones, counting from 1.
func (g *Graph) enter(s uint32) {
	g.open = append(room(g, g.open, 1), s)
	g.rank[s] = uint32(len(g.open))
	g.frames = append(room(g, g.frames, 1), frame{state: s, low: g.rank[s]})
}

// component returns the states of the component that begins at order[lo].
func (g *Graph) component(lo int) []uint32 {
	hi := lo + 1
	for hi < len(g.order) && g.home[g.order[hi]] == uint32(lo) {
		hi++
	}
	return g.order[lo:hi]
}

// inside reports whether an edge stays in its component, and so lies on a cycle.
func (g *Graph) inside(s uint32, edge int) bool { return g.home[g.out(s)[edge].To] == g.home[s] }
