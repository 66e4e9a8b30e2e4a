package graph

import "slices"

// Duties returns the obligations that are enabled in a state, and those that
// each of its edges discharges. An obligation has the same number in every
// state. The slices need last only until the next call.
type Duties func(state uint32) (enabled []uint32, discharged [][]uint32)

// A ledger says of each obligation met so far whether it has been discharged.
type ledger map[uint32]bool

func (l ledger) owe(duties []uint32) {
	for _, duty := range duties {
		if !l[duty] {
			l[duty] = false
		}
	}
}

func (l ledger) pay(duties []uint32) {
	for _, duty := range duties {
		l[duty] = true
	}
}

func (l ledger) owes(duty uint32) bool {
	paid, met := l[duty]
	return met && !paid
}

func (l ledger) settled() bool {
	for _, paid := range l {
		if !paid {
			return false
		}
	}
	return true
}

// FairCycle returns a short lasso whose loop is fair, if there is one. A loop is
// fair if every obligation that is enabled in one of its states is discharged by
// one of its edges. d is called only for states that lie on a cycle.
//
// A component that leaves an obligation undischarged has no fair cycle through
// the states that enable it, so those go and the rest is divided again.
func (g *Graph) FairCycle(d Duties) (Path, bool) {
	g.divide(nil)
	g.marked = perState(g, g.marked)
	clear(g.marked)
	book, found := ledger{}, false
	for lo := 0; lo < len(g.order); {
		members := g.component(lo)
		switch {
		case len(members) == 1 && !slices.ContainsFunc(g.out(members[0]), func(e Edge) bool { return e.To == members[0] }):
			lo++
		case g.audit(members, d, book):
			for _, s := range members {
				g.marked[s] = true
			}
			lo, found = lo+len(members), true
		default:
			hi := lo + len(members)
			lo = g.evict(lo, hi, d, book)
			g.split(lo, hi, nil)
		}
	}
	if !found {
		return Path{}, false
	}
	path, start, _ := g.fromRoots(nil, nil, func(s uint32) bool { return g.marked[s] })
	return path.withLoop(g.fairLoop(start, d)), true
}

// audit fills book for a component, and reports whether it is fair as a whole.
func (g *Graph) audit(members []uint32, d Duties, book ledger) bool {
	clear(book)
	for _, s := range members {
		enabled, discharged := d(s)
		book.owe(enabled)
		for edge, duties := range discharged {
			if g.inside(s, edge) {
				book.pay(duties)
			}
		}
	}
	return book.settled()
}

// evict moves the states of order[lo:hi] that enable something owed to the
// front, each as a component of its own, and returns where the others begin.
func (g *Graph) evict(lo, hi int, d Duties, book ledger) int {
	for i := lo; i < hi; i++ {
		s := g.order[i]
		if enabled, _ := d(s); slices.ContainsFunc(enabled, book.owes) {
			g.order[i], g.order[lo], g.home[s] = g.order[lo], s, uint32(lo)
			lo++
		}
	}
	return lo
}

// fairLoop walks a fair component from start: to the nearest edge that
// discharges something owed while there is any, and otherwise back to start.
func (g *Graph) fairLoop(start uint32, d Duties) []Hop {
	book := ledger{}
	pays := func(s uint32) func(int) bool {
		_, discharged := d(s)
		return func(edge int) bool { return slices.ContainsFunc(discharged[edge], book.owes) }
	}
	var loop []Hop
	enabled, _ := d(start)
	book.owe(enabled)
	for at := start; at != start || len(loop) == 0 || !book.settled(); at = g.end(loop) {
		var steps []Hop
		if book.settled() {
			steps = g.between(at, start)
		} else {
			steps = g.through(at, pays)
		}
		for _, hop := range steps {
			enabled, discharged := d(hop.State)
			book.owe(enabled)
			book.pay(discharged[hop.Edge])
		}
		loop = append(loop, steps...)
	}
	return loop
}

// Stuck returns the fewest steps, over all edges, to a state from which usable
// edges lead to no goal and to no Open state, if there is such a state. If usable is
// nil, all edges are.
func (g *Graph) Stuck(goal func(state uint32) bool, usable func(state uint32, edge int) bool) (Path, bool) {
	g.divide(usable)
	g.marked = perState(g, g.marked)
	clear(g.marked)
	hopeful := func(s uint32) bool {
		for i, e := range g.out(s) {
			if g.marked[e.To] && (usable == nil || usable(s, i)) {
				return true
			}
		}
		return g.flags[s]&Open != 0 || goal(s)
	}
	for lo := 0; lo < len(g.order); {
		members := g.component(lo)
		lo += len(members)
		if slices.ContainsFunc(members, hopeful) {
			for _, s := range members {
				g.marked[s] = true
			}
		}
	}
	if !slices.Contains(g.marked, false) {
		return Path{}, false
	}
	path, _, ok := g.fromRoots(nil, nil, func(s uint32) bool { return !g.marked[s] })
	return path, ok
}
