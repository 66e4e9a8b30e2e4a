package step

import (
	"math/bits"

	"github.com/mc/mc/state/memo"
)

// Moves is a set of a state's moves: those of node 0 first, in the order of its cell.
type Moves = uint32

// maxSleepers is the most moves that a state may have, if any is to sleep.
const maxSleepers = 32

// A sleeper follows the moves that are asleep along the edge in hand.
type sleeper struct {
	// asleep may for a time have more moves than a state keeps.
	asleep uint64
	// first has the place of each node's first move in the state that the edge leaves.
	first []uint8
	// firsts is the set of those places, and owner has the node of the move at each.
	firsts uint64
	owner  [2 * maxSleepers]uint32
	// growths lists how the edge has changed the nodes' numbers of moves so far.
	growths []growth
}

type growth struct{ node, moves int }

// carry follows a change to a node's cell.
func (z *sleeper) carry(node int, before, after *memo.Cell, c memo.Carry) {
	at := int(z.first[node])
	for _, g := range z.growths {
		at += g.moves & ((g.node - node) >> 63) // if it is before node, with no branch
	}
	z.replace(node, uint(at), uint(len(before.Moves)), uint(len(after.Moves)), c)
}

// replace puts a node's `after` moves where its `before` moves stood.
func (z *sleeper) replace(node int, at, before, after uint, c memo.Carry) {
	rest := z.asleep >> at
	z.asleep = z.asleep&(1<<at-1) | (rest>>before<<after|c.Apply(rest))<<at
	z.growths = append(z.growths, growth{node, int(after - before)})
}

// expandAwake takes those of st's moves that are not asleep. After each, the moves
// before it and those that slept are asleep, if they commute with it: to take one
// then would only swap two steps.
func (s *Stepper) expandAwake(st *State, moves int, asleep Moves, emit Emit) {
	z := &s.sleeper
	if asleep != 0 {
		s.Sleep.add(1, uint64(bits.OnesCount32(asleep)))
	}
	for awake := ^uint64(asleep) & (1<<(moves&63) - 1); awake != 0; awake &= awake - 1 {
		upTo := awake ^ (awake - 1)
		first := bits.Len64(z.firsts&upTo) - 1
		node, i := int(z.owner[first&63]), bits.TrailingZeros64(awake)-first
		c := st.Cells[node]
		move := c.Moves[i]
		if move.Next == nil {
			continue
		}
		s.begin(st, node, move.Outcome)
		own := s.Memo.Carry(c, i)
		z.asleep, z.growths = uint64(asleep)|upTo>>1, z.growths[:0]
		z.replace(node, uint(first), uint(len(c.Moves)), uint(len(move.Next.Moves)), own)
		s.take(node, move)
		s.edge.Asleep, z.asleep = Moves(z.asleep), 0
		emit(&s.work, &s.edge)
	}
}
