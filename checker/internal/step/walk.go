package step

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/mc/mc/state/memo"
)

// A Walker takes random runs. They fill the memo ahead of the search, reach
// violations too deep for it, and run into what grows without end. They never
// show that anything holds.
type Walker struct {
	// Found is called with each run that breaks a watched property, or that
	// ends in a step which does not complete (part is then 0 and broken empty).
	// hops last only until it returns.
	Found func(part Part, broken Mask, hops []Hop)
	// Met collects the "sometimes" properties that were met.
	Met Mask
	// Length, if set, cuts every run short at so many steps. Such runs settle nothing.
	Length int

	s      *Stepper
	random *rand.Rand
	at     State
	path   []Hop
	// Each run has its own habits, since rare orders need lopsided schedules.
	starved, sticky, next int
	usual                 int // the length of the last run
}

// NewWalker returns a walker whose runs depend only on the seed. It takes the
// stepper over, and turns its reduction off.
func NewWalker(s *Stepper, seed uint64) *Walker {
	s.Reduce = false
	return &Walker{s: s, random: rand.New(rand.NewPCG(seed, 0)), usual: 8, Found: func(Part, Mask, []Hop) {}} //nolint:gosec // schedules must repeat
}

// Shuffle rewires the ring at random.
func (w *Walker) Shuffle() { w.s.Wire(w.random.Perm(len(w.s.order))) }

// Roam takes runs of at least `least` steps in all, and on until the memo has
// settled: its last new reaction came in the first half of them. It gives up at
// `most` steps, or when more, which it calls before each run, says no.
func (w *Walker) Roam(least, most int, more func() bool) (settled bool) {
	known, news := len(w.s.Memo.Reactions()), 0
	for steps := 0; steps < most && (steps < least || !settled) && more(); settled = steps > 2*news {
		if steps += w.run(); len(w.s.Memo.Reactions()) > known {
			known, news = len(w.s.Memo.Reactions()), steps
		}
	}
	return settled && w.Length == 0
}

// run takes one run from an initial state, and returns how many steps it took.
func (w *Walker) run() int {
	n := len(w.s.order)
	if w.begin() {
		w.walk(cmp.Or(w.Length, 500+8*n*n))
	}
	w.usual = len(w.path) + 1
	return w.usual
}

// Dive follows one run for as long as it can be made to do something new, backing
// up a little where it ends. If anything grows without end, the memo's limits stop it.
func (w *Walker) Dive(ctx context.Context) {
	if w.Length > 0 || !w.begin() {
		return
	}
	const stretch, patience = 24, 100
	seen, load := map[*memo.Outcome]bool{}, int64(0)
	var base State
	base.set(&w.at)
	for tries, length := 0, len(w.path); tries < patience && ctx.Err() == nil; tries++ {
		w.at.set(&base)
		w.path = w.path[:length]
		if !w.walk(stretch) {
			continue
		}
		news := len(seen)
		for _, hop := range w.path[length:] {
			seen[hop.Outcome] = true
		}
		var now int64
		for _, c := range w.at.Cells {
			now += c.Load % memo.Suspect
		}
		if len(seen) > news || now > load {
			base.set(&w.at)
			tries, length, load = 0, len(w.path), max(load, now)
		}
	}
}

// begin moves to a random initial state, and reports whether it found one.
func (w *Walker) begin() bool {
	s := w.s
	w.path = w.path[:0]
	if s.Origin != nil {
		w.at.set(s.Origin)
		return true
	}
	for place := range s.order {
		o, down := s.opening(place)
		if o.move = (memo.Move{}); down {
			continue
		}
		if o.move = o.moves[w.random.IntN(len(o.moves))]; o.move.Stop != nil || !s.allowed(s.order[place], o.move) {
			return false
		}
	}
	s.hops = &w.path
	s.open()
	s.hops = nil
	w.at.set(&s.work)
	return true
}

// walk takes up to so many steps, and reports whether it could take them all.
func (w *Walker) walk(steps int) bool {
	n := len(w.at.Cells)
	w.starved, w.sticky = w.random.IntN(2*n), w.random.IntN(3)*7
	for range steps {
		j := w.s.Judge(&w.at, false)
		w.Met |= j.Met
		w.s.Watch &^= j.Met
		w.report(Always, j.Broken)
		if !w.step() {
			return false
		}
	}
	return true
}

func (w *Walker) report(part Part, broken Mask) {
	if broken != 0 {
		w.s.Watch &^= broken
		w.Found(part, broken, w.path)
	}
}

// step takes one random step, if there is one that completes.
func (w *Walker) step() bool {
	s := w.s
	node, moves := w.mover()
	if len(moves) == 0 {
		j := s.Judge(&w.at, true)
		w.report(AtEnd, j.BrokenAtEnd)
		w.report(Reachable, j.Stuck&^j.BrokenAtEnd)
	}
	if s.faultsPossible(&w.at) && (len(moves) == 0 || w.random.IntN(w.usual) < 2) && w.fault() {
		return true
	}
	if len(moves) == 0 {
		return false
	}
	move := moves[w.random.IntN(len(moves))]
	w.path = append(w.path, ownHop(node, move))
	if move.Stop != nil {
		w.Found(0, 0, w.path)
		return false
	}
	s.begin(&w.at, node, nil)
	s.apply(node, move)
	w.at.set(&s.work)
	if w.next = node; len(move.Sends) > 0 {
		w.next = int(s.peers[node*s.ports+int(move.Sends[w.random.IntN(len(move.Sends))].Port)])
	}
	return true
}

// mover picks a node that has moves, and returns them.
func (w *Walker) mover() (int, []memo.Move) {
	s, cells := w.s, w.at.Cells
	flags, _ := s.enter(&w.at)
	var picked []memo.Move
	pick, count := 0, 0
	for node, c := range cells {
		moves, weight := s.enabled(c, flags), 16
		switch {
		case len(moves) == 0:
			continue
		case node == w.starved:
			weight = 1
		case node == w.next:
			weight <<= w.sticky / 2
		}
		if count += weight; w.random.IntN(count) < weight {
			pick, picked = node, moves
		}
	}
	return pick, picked
}

// fault takes a random fault, if there is one.
func (w *Walker) fault() bool {
	var hops []Hop
	var next State
	var picked Hop
	count := 0
	w.s.hops = &hops
	w.s.expandFaults(&w.at, new(Expansion), func(st *State, _ *Edge) {
		if count++; w.random.IntN(count) == 0 {
			next.set(st)
			picked = hops[0]
		}
		hops = hops[:0]
	})
	if w.s.hops = nil; count > 0 {
		w.at, w.path = next, append(w.path, picked)
	}
	return count > 0
}
