package memo

import (
	"cmp"
	"slices"
)

// A Carry says which moves of a cell could have been taken before some change to
// it, to the same effect as after it, and where they stand among the moves of the
// changed cell. It speaks only of the first eight moves on either side.
type Carry struct {
	// image has a byte for each move: the set of the later moves that match it.
	image uint64
	// before and after count the moves of the two cells, up to 63: a set holds no more.
	before, after uint8
}

const carried = 8

// Apply takes a set in which the cell's moves begin at bit `at`, and returns it
// with the moves of the changed cell in their place.
func (c *Carry) Apply(set uint64, at uint) uint64 {
	const ones = 0x0101010101010101
	rest := set >> at
	picked := rest & 0xff * ones & 0x8040201008040201 // byte i has just bit i
	image := c.image & ((picked + 0x7f*ones) >> 7 & ones * 0xff)
	image |= image >> 32
	image |= image >> 16
	image = (image | image>>8) & 0xff
	return set&(1<<at-1) | (rest>>(c.before&63)<<(c.after&63)|image)<<at
}

// Growth returns how many more moves the changed cell has.
func (c *Carry) Growth() int { return int(c.after) - int(c.before) }

// carry returns the Carry from one ready cell to another, whose moves match as match says.
func carry(before, after *Cell, match func(early, late Move) bool) Carry {
	c := Carry{before: uint8(min(63, len(before.Moves))), after: uint8(min(63, len(after.Moves)))}
	for i, early := range before.Moves[:min(carried, c.before)] {
		for k, late := range after.Moves[:min(carried, c.after)] {
			if early.Reaction.Event == late.Reaction.Event && match(early, late) {
				c.image |= 1 << (8*i + k)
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

// Carries returns the Carry of each move of a ready cell of a reachable state.
func (m *Memo) Carries(c *Cell) []Carry {
	if !c.carried.Load() {
		m.findCarries(c)
	}
	return c.carries
}

func (m *Memo) findCarries(c *Cell) {
	for _, move := range c.Moves {
		if move.Next != nil {
			m.Ready(move.Next)
		}
	}
	carries := make([]Carry, len(c.Moves))
	for i, move := range c.Moves {
		if move.Next != nil {
			carries[i] = carry(c, move.Next, func(early, late Move) bool { return m.commute(move, early, late) })
		}
	}
	m.spend(16 * len(carries))
	shard := m.shard(c.Hash)
	shard.Lock()
	defer shard.Unlock()
	if !c.carried.Load() {
		c.carries = carries
		c.carried.Store(true)
	}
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
