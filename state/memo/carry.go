package memo

import (
	"cmp"
	"slices"
)

// A Carry says which moves of a cell could have been taken before some change to
// it, to the same effect as after it, and where they stand among the moves of the
// changed cell. It speaks only of the first eight moves on either side: it has a
// byte for each, which is the set of the later moves that match it.
type Carry uint64

const carried = 8

// Apply takes a set of the cell's moves, and returns those that match them.
func (c Carry) Apply(set uint64) uint64 {
	const ones = 0x0101010101010101
	picked := set & 0xff * ones & 0x8040201008040201 // byte i has just bit i
	image := uint64(c) & ((picked + 0x7f*ones) >> 7 & ones * 0xff)
	image |= image >> 32
	image |= image >> 16
	return (image | image>>8) & 0xff
}

// carry returns the Carry from one ready cell to another, whose moves match as match says.
func carry(before, after *Cell, match func(early, late Move) bool) (c Carry) {
	for i, early := range before.Moves[:min(carried, len(before.Moves))] {
		for k, late := range after.Moves[:min(carried, len(after.Moves))] {
			if early.Reaction.Event == late.Reaction.Event && match(early, late) {
				c |= 1 << (8*i + k)
			}
		}
	}
	return c
}

// pushCarry returns the Carry of a push, which takes no move away and changes none.
func (m *Memo) pushCarry(before, after *Cell) Carry {
	m.Ready(before)
	m.Ready(after)
	return carry(before, after, func(early, late Move) bool { return early.Outcome == late.Outcome })
}

// Carry returns that of move i of a ready cell of a reachable state, and makes the
// cell that it leads to ready.
func (m *Memo) Carry(c *Cell, i int) Carry {
	carries := c.carries.Load()
	if carries == nil {
		carries = m.findCarries(c)
	}
	if i >= carried {
		return 0
	}
	return carries[i]
}

func (m *Memo) findCarries(c *Cell) *[carried]Carry {
	for _, move := range c.Moves {
		if move.Next != nil {
			m.Ready(move.Next)
		}
	}
	carries := new([carried]Carry)
	for i, move := range c.Moves[:min(carried, len(c.Moves))] {
		if move.Next != nil {
			carries[i] = carry(c, move.Next, func(early, late Move) bool { return m.commute(move, early, late) })
		}
	}
	if c.carries.CompareAndSwap(nil, carries) {
		m.spend(8 * carried)
	}
	return carries
}

// commute reports whether move and then late does the same as early and then
// move's event.
func (m *Memo) commute(move, early, late Move) bool {
	return early.Next != nil && late.Next != nil && slices.ContainsFunc(early.Next.Moves, func(second Move) bool {
		return second.Reaction.Event == move.Reaction.Event && second.Next == late.Next &&
			slices.Equal(m.sent(move, late), m.sent(early, second))
	})
}

// sent returns what two moves send, in an order that keeps only what the channels do.
func (m *Memo) sent(first, second Move) []Send {
	sends := slices.Concat(first.Sends, second.Sends)
	slices.SortStableFunc(sends, func(a, b Send) int {
		if a.Port == b.Port && m.unordered() {
			return a.Event.compare(b.Event)
		}
		return cmp.Compare(a.Port, b.Port)
	})
	return sends
}
