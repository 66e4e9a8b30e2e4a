package step

import (
	"math"
	"math/bits"

	"github.com/mc/mc/state/memo"
)

// A plan says which successors stand for all of a state's.
type plan struct {
	// set holds the nodes of a closed set that have moves.
	set nodes
	// ends, if set, is where the node strider can come to rest.
	ends    []*memo.Cell
	strider int
	// size is the number of successors, steps that do not complete included.
	size int
	// skipped is the number of moves that the plan leaves out.
	skipped int
}

// first returns the first node that moves.
func (p *plan) first(cells []*memo.Cell) int {
	if p.ends != nil {
		return p.strider
	}
	node := bits.TrailingZeros64(p.set)
	for len(cells[node].Moves) == 0 {
		node += 64
	}
	return node
}

// expandReduced emits the successors of st's plan, and counts them.
func (s *Stepper) expandReduced(st *State, emit Emit) (count int) {
	var p plan
	s.plan(&p, st.Cells, math.MaxInt)
	s.count(&p)
	for _, end := range p.ends {
		s.begin(st, p.strider, nil)
		s.stride(p.strider, end)
		s.finish(emit)
	}
	for set := p.set; set != 0; set &= set - 1 {
		for node := bits.TrailingZeros64(set); node < len(st.Cells); node += 64 {
			count += s.expandMoves(st, node, st.Cells[node].Moves, emit)
		}
	}
	return count + len(p.ends)
}

func (s *Stepper) count(p *plan) {
	switch {
	case p.ends != nil:
		s.Strides.add(1, uint64(p.skipped))
	case p.skipped > 0:
		s.Closed.add(1, uint64(p.skipped))
	}
}

// plan picks the successors for a state whose cells are ready, and in which no
// fault is possible. Timers that wait for quiet are no part of it: they fire
// only where the plan has every move. A closed set must have fewer moves than limit.
func (s *Stepper) plan(p *plan, cells []*memo.Cell, limit int) {
	flags, busy, moves := s.ready(cells)
	p.set, p.size = busy, moves
	if flags&memo.Waits != 0 && flags&memo.Delivers == 0 {
		p.size += 2 // never a chain
		return
	}
	// Every network is connected, so with nothing shut the only closed set is all of it.
	if moves <= 1 || flags&memo.Shut == 0 {
		return
	}
	var speakers, seeds nodes
	for node, c := range cells { // without a branch, which could not be foreseen
		speakers |= nodes(min(c.Sends, 1)) << (node & 63) & -nodes(c.Flags&memo.Busy)
		seeds |= nodes(len(c.Moves)-limit) >> 63 << (node & 63)
	}
	// While any node that can still send has a move, mute nodes are left alone:
	// they hold nobody up, and later take one stride.
	if speakers != 0 {
		s.smallestClosed(p, cells, seeds&speakers, min(limit, moves))
		return
	}
	for node, c := range cells {
		if len(c.Moves) == 0 || flags&memo.Waits != 0 {
			continue
		}
		if ends := s.rest(c); ends != nil {
			s.Guessed = true
			p.set, p.strider, p.ends, p.size, p.skipped = 0, node, ends, len(ends), moves-1
			return
		}
	}
	s.smallestClosed(p, cells, seeds&busy, min(limit, moves))
}

// A member is what a closed set gains with the nodes that share one bit.
type member struct {
	// needs holds those that may give them a new event.
	needs nodes
	moves int32
	flags memo.Flags
}

// survey fills in s.members, and returns the nodes that would need more but for a guess.
func (s *Stepper) survey(cells []*memo.Cell) (guessed nodes) {
	members := &s.members
	clear(members[:min(len(cells), 64)])
	for node, c := range cells {
		m := &members[node&63]
		m.moves, m.flags = m.moves+int32(len(c.Moves)), m.flags|c.Flags
		for _, in := range s.inlets[node] {
			feeder := int(s.peers[in.peer])
			open, speaks := nodes(min(c.Open&in.port, 1)), nodes(min(cells[feeder].Sends&in.farPort, 1))
			m.needs |= open & speaks << (feeder & 63)
			guessed |= open &^ speaks << (node & 63)
		}
	}
	return guessed
}

// smallestClosed narrows a plan of every move. Of the closed sets around the seeds
// that may stand for all, it takes the one with the fewest moves, if under limit.
func (s *Stepper) smallestClosed(p *plan, cells []*memo.Cell, seeds nodes, limit int) {
	if seeds == 0 {
		return
	}
	guessed := s.survey(cells)
	var tried, chosen nodes
	for ; seeds != 0 && limit > 1; seeds &= seeds - 1 {
		seed := seeds & -seeds
		set, size, flags := seed, 0, memo.Flags(0)
		// A set that takes in an earlier seed holds all of that seed's set.
		for todo := seed; todo != 0 && size < limit && set&tried == 0; {
			m := &s.members[bits.TrailingZeros64(todo)&63]
			size, flags = size+int(m.moves), flags|m.flags
			todo, set = todo&(todo-1)|m.needs&^set, set|m.needs
		}
		// The set needs a step that hides nothing, and under quiet timers a
		// delivery, which keeps them from firing until the set has moved.
		if size < limit && set&tried == 0 {
			if flags&memo.Safe == 0 || s.quiet && flags&memo.Delivers == 0 {
				continue
			}
			limit, chosen = size, set
		}
		tried |= seed
	}
	if chosen != 0 {
		s.Guessed = s.Guessed || chosen&guessed != 0
		p.set, p.size, p.skipped = p.set&chosen, limit, p.size-limit
	}
}
