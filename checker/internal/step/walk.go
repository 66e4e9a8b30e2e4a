package step

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mc/mc/state/memo"
	"github.com/mc/mc/state/packed"
)

// A walker takes one random run after another, for a Hunt.
type walker struct {
	s      *Stepper
	source rand.PCG
	random *rand.Rand
	at     State
	path   []Hop
	log    log
	// Each run has its own habits, since rare orders need lopsided schedules.
	starved, sticky, next int
	usual                 int // the length of a run

	_ [64]byte // keeps the next walker off this one's cache line
}

// A log is what came of one run.
type log struct {
	steps int
	met   Mask
	finds []find
	err   error
}

// A find is as in Hunt.Found.
type find struct {
	part   Part
	broken Mask
	hops   []Hop
}

func newWalker(s *Stepper) *walker {
	w := &walker{s: s, at: State{Cells: Private[*memo.Cell](len(s.order))}}
	w.random = rand.New(&w.source) //nolint:gosec // schedules must repeat
	return w
}

// reset leaves nothing of earlier runs that the run of this number could depend on.
func (w *walker) reset(h *Hunt, run int) {
	w.source.Seed(packed.Mix(h.seed, uint64(run)), uint64(run))
	w.path, w.log, w.next, w.usual, w.s.Watch, w.s.hops = w.path[:0], log{}, 0, h.usual(), h.Watch, nil
	if h.Shuffle {
		w.s.Wire(w.random.Perm(len(w.s.order)))
	}
}

// dive goes on for as long as the run does something new, backing up a little where it ends.
func (w *walker) dive(ctx context.Context) {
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
func (w *walker) begin() bool {
	s := w.s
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
func (w *walker) walk(steps int) bool {
	n := len(w.at.Cells)
	w.starved, w.sticky = w.random.IntN(2*n), w.random.IntN(3)*7
	for range steps {
		j := w.s.Judge(&w.at, false)
		w.log.met |= j.Met
		w.s.Watch &^= j.Met
		w.report(Always, j.Broken)
		if !w.step() {
			return false
		}
	}
	return true
}

func (w *walker) report(part Part, broken Mask) {
	if broken != 0 {
		w.s.Watch &^= broken
		w.log.finds = append(w.log.finds, find{part, broken, slices.Clone(w.path)})
	}
}

// step takes one random step, if there is one that completes.
func (w *walker) step() bool {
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
		w.log.finds = append(w.log.finds, find{hops: slices.Clone(w.path)})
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
func (w *walker) mover() (int, []memo.Move) {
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
func (w *walker) fault() bool {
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
		w.at.set(&next)
		w.path = append(w.path, picked)
	}
	return count > 0
}
