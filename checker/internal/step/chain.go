package step

import (
	"math/bits"
	"slices"

	"github.com/mc/mc/state/memo"
)

// maxChain ends a chain, so that one which goes round a cycle still meets a
// stored state again.
const maxChain = 1 << 10

// chain goes on from the working state for as long as one successor stands for
// all. The states on the way are not stored.
func (s *Stepper) chain() {
	first := s.edge.Steps
	s.relays.Refresh()
	for s.solos() {
		var p plan
		if s.plan(&p, s.work.Cells, 2); p.size != 1 {
			break
		}
		node := p.first(s.work.Cells)
		if p.ends != nil {
			s.count(&p)
			s.stride(node, p.ends[0])
			continue
		}
		move := s.work.Cells[node].Moves[0]
		// A state that a property is looking for is stored before it is mended.
		if move.Next == nil || move.Mends && load(s.work.Cells) >= memo.Suspect && s.Judge(&s.work, false) != (Judgement{}) {
			break
		}
		s.count(&p)
		s.take(node, move)
	}
	if s.edge.Steps > first {
		s.Chains.add(1, uint64(s.edge.Steps-first))
	}
}

func load(cells []*memo.Cell) (sum int64) {
	for _, c := range cells {
		sum += c.Load
	}
	return sum
}

// solos empties the post, and takes Solo moves at the nodes that have changed
// until none is left. It reports whether the chain may go on.
func (s *Stepper) solos() bool {
	cells, e := s.work.Cells, &s.edge
	// Meanwhile e.touched holds just the nodes that may have more to do.
	changed := s.deliver()
	if int(e.Steps) > len(cells) && uint32(load(cells)) == 0 { // a long chain has often run to the end
		e.touched |= changed
		return false
	}
	for e.touched != 0 && e.Steps < maxChain {
		first := bits.TrailingZeros64(e.touched)
		changed, e.touched = changed|bit(first), e.touched&(e.touched-1)
		for node := first; node < len(cells); node += 64 {
			c := cells[node]
			s.Memo.Ready(c)
			s.Seen |= c.Flags
			// A move that mends may go first only as the only event, with nothing to hide.
			if c.Solo.Next != nil && (c.Flags&memo.SoloMends == 0 || load(cells) == 1) {
				s.noteSolo(node, c)
				s.apply(node, c.Solo)
				changed |= s.deliver()
			}
		}
	}
	e.touched |= changed
	return e.Steps < maxChain
}

func (s *Stepper) noteSolo(node int, c *memo.Cell) {
	if c.Flags&memo.SoloGuessed != 0 {
		s.Guessed = true
		s.Inert.add(1, uint64(len(c.Moves)-1))
	}
	if s.hops != nil {
		*s.hops = append(*s.hops, ownHop(node, c.Solo))
	}
}

// A letter is a message that has been sent, and is not yet in its receiver's cell.
type letter struct {
	to      int
	message *memo.Event
}

// deliver puts the letters in the post into their cells, oldest first. Where that
// gives a node a Solo that sends at most one message, it is taken at once: later
// letters could not change it. On a ring most steps are these, and they never
// need a cell with a long inbox. It returns the nodes that it has changed.
func (s *Stepper) deliver() (changed nodes) {
	cells, e := s.work.Cells, &s.edge
	notable := memo.Kept | memo.SoloGuessed
	if s.hops != nil {
		notable |= memo.Busy
	}
	// A move that mends may go first only as the only event, with nothing to hide.
	// Once that is seen, it stays so while each move leaves its node at rest.
	alone := false
	for i := 0; i < len(s.post); {
		unusual, most := notable|memo.SoloMends, maxChain-int(e.Steps)
		if alone {
			unusual = notable | memo.SoloStirs
		}
		if i = s.relay(i, most, unusual, &changed); i == len(s.post) {
			break
		}
		node := s.post[i].to
		r := s.relays.Push(cells[node], s.post[i].message)
		if r.Flags&memo.SoloMends != 0 && !alone {
			alone = i == len(s.post)-1 && load(cells) == 0
		}
		if r.Flags&memo.Kept != 0 || r.Flags&memo.SoloMends != 0 && !alone || e.Steps >= maxChain {
			s.place(node, r.Pushed)
			s.Seen, changed, i = s.Seen|r.Flags, changed|bit(node), i+1
			continue
		}
		if r.Flags&notable != 0 {
			s.noteSolo(node, r.Pushed)
		}
		s.post, alone = slices.Grow(s.post, 1), alone && r.Flags&memo.SoloStirs == 0
		i = s.relay(i, 1, 0, &changed)
	}
	s.post = s.post[:0]
	return changed
}

// relay takes up to `most` letters from place i on, each with its Solo, and
// returns the next place. It stops at one whose Relay is not at hand or has an
// unusual flag. A sweep spends most of its time here, so it makes no call.
func (s *Stepper) relay(i, most int, unusual memo.Flags, changed *nodes) int {
	post, cells, e := s.post[:cap(s.post)], s.work.Cells, &s.edge
	first, end := i, len(s.post)
	for limit := i + min(most, len(post)-end); i < end && i < limit; i++ {
		node := post[i].to
		r := s.relays.Known(cells[node], post[i].message)
		if r == nil || r.Flags&unusual != 0 {
			break
		}
		cells[node], s.Seen, *changed = r.Next, s.Seen|r.Flags, *changed|bit(node)
		if r.Flags&memo.SoloStirs != 0 {
			e.touched |= bit(node)
		}
		switch {
		case r.Message == nil:
		case r.Port == 0: // as a branch, this lets the processor run ahead
			post[end], end = letter{int(s.peers[node*s.ports]), r.Message}, end+1
		default:
			post[end], end = letter{int(s.peers[node*s.ports+int(r.Port)]), r.Message}, end+1
		}
	}
	e.Steps, e.Cost, s.post = e.Steps+uint32(i-first), e.Cost+uint32(end-len(s.post)), post[:end]
	return i
}
