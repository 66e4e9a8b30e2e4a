package graph

import "math"

// Costs gives the least and the greatest cost of a path from a root to a
// Terminal state.
type Costs struct {
	// Complete says that there is such a path. Without it, Best and Worst are 0.
	Complete bool
	Cyclic   bool
	// Unbounded says that some cycle has a cost. Worst is then 0.
	Unbounded   bool
	Best, Worst int
}

// A span holds the least and the greatest cost of a path to one state.
type span struct{ best, worst int64 }

func (s *span) include(from span, cost uint32) {
	s.best, s.worst = min(s.best, from.best+int64(cost)), max(s.worst, from.worst+int64(cost))
}

const unreached = math.MaxInt64 / 2

// Costs finds the costs, in linear time if there is no cycle.
func (g *Graph) Costs() Costs {
	g.reach = perState(g, g.reach)
	for s := range g.reach {
		g.reach[s] = span{best: unreached}
	}
	for _, root := range g.roots {
		g.reach[root.To].include(span{}, root.Cost)
	}
	var c Costs
	if c.Cyclic = !g.peel(); c.Cyclic {
		g.cheapest()
		c.Unbounded = !g.dearest()
	}
	all := span{best: unreached}
	for s, f := range g.flags {
		if f&Terminal != 0 {
			c.Complete = true
			all.include(g.reach[s], 0)
		}
	}
	if c.Complete {
		c.Best = int(all.best)
		if !c.Unbounded {
			c.Worst = int(all.worst)
		}
	}
	g.costs = c
	return c
}

// peel passes costs on in topological order, and reports whether there is one.
func (g *Graph) peel() bool {
	reach := g.reach
	if !g.backward {
		for s, from := range reach {
			for _, e := range g.out(uint32(s)) {
				reach[e.To].include(from, e.Cost)
			}
		}
		return true
	}
	g.rank, g.queue, g.whole = perState(g, g.rank), perState(g, g.queue), false
	waiting, ready := g.rank, g.queue[:0]
	clear(waiting)
	for _, e := range g.edges {
		waiting[e.To]++
	}
	for s, edges := range waiting {
		if edges == 0 {
			ready = append(ready, uint32(s))
		}
	}
	for head := 0; head < len(ready); head++ {
		from := reach[ready[head]]
		for _, e := range g.out(ready[head]) {
			reach[e.To].include(from, e.Cost)
			if waiting[e.To]--; waiting[e.To] == 0 {
				ready = append(ready, e.To)
			}
		}
	}
	return len(ready) == len(reach)
}

// dearest finds the greatest costs where there are cycles, and reports whether
// all cycles are free. The states of a component then share one cost.
func (g *Graph) dearest() bool {
	g.divide(nil)
	for hi := len(g.order); hi > 0; {
		members := g.order[g.home[g.order[hi-1]]:hi]
		hi -= len(members)
		var worst int64
		for _, s := range members {
			worst = max(worst, g.reach[s].worst)
		}
		for _, s := range members {
			if g.costlyCycleEdge(s) >= 0 {
				return false
			}
			g.reach[s].worst = worst
			for _, e := range g.out(s) {
				g.reach[e.To].worst = max(g.reach[e.To].worst, worst+int64(e.Cost))
			}
		}
	}
	return true
}

// costlyCycleEdge returns an edge of s that has a cost and lies on a cycle, or -1.
func (g *Graph) costlyCycleEdge(s uint32) int {
	for i, e := range g.out(s) {
		if e.Cost > 0 && g.inside(s, i) {
			return i
		}
	}
	return -1
}

// BestPath returns the shortest of the paths that cost Best. Call it after
// [Graph.Costs] has said Complete.
func (g *Graph) BestPath() Path {
	return g.attaining(g.costs.Best, func(s uint32) int64 { return g.reach[s].best })
}

// WorstPath returns the shortest of the paths that cost Worst or, if the cost is
// Unbounded, a lasso whose loop has a cost. Call it after [Graph.Costs] has said
// Complete or Unbounded.
func (g *Graph) WorstPath() Path {
	if !g.costs.Unbounded {
		return g.attaining(g.costs.Worst, func(s uint32) int64 { return g.reach[s].worst })
	}
	g.divide(nil)
	path, start, _ := g.fromRoots(nil, nil, func(s uint32) bool { return g.costlyCycleEdge(s) >= 0 })
	loop := []Hop{{start, g.costlyCycleEdge(start)}}
	if at := g.end(loop); at != start {
		loop = append(loop, g.between(at, start)...)
	}
	return path.withLoop(loop)
}

// attaining uses the fact that each beginning of an extreme path is extreme too.
func (g *Graph) attaining(total int, cost func(state uint32) int64) Path {
	path, _, _ := g.fromRoots(
		func(root Edge) bool { return cost(root.To) == int64(root.Cost) },
		func(s uint32, edge int) bool {
			e := g.out(s)[edge]
			return cost(e.To) == cost(s)+int64(e.Cost)
		},
		func(s uint32) bool { return g.flags[s]&Terminal != 0 && cost(s) == int64(total) })
	return path
}
