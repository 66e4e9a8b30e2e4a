package memo

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state/packed"
)

// A Cell is an interned local state together with its inbox. The fields that
// every step reads come first, to share a cache line.
type Cell struct {
	ready atomic.Bool
	// Flags, once ready, sums up its moves.
	Flags Flags
	// ID numbers it among its node's cells.
	ID uint32
	// View is the Local's.
	View uint32
	Hash uint64
	// Rank is its share of the learnt rank.
	Rank    int64
	carries atomic.Pointer[[carried]Carry]
	// Moves, once ready, lists the node's own moves, less timers that wait for quiet.
	Moves []Move

	// Open holds the ports on which a new message would be a new event.
	Open Ports
	// Sends is the Local's.
	Sends Ports
	// Load counts its messages and pending events, plus Suspect if a property
	// that can be mended may be broken in a state that has this cell.
	Load int64
	// Solo, once ready, is a move that can be taken ahead of all else but for
	// what it may mend: the only move of a node that nothing can give another,
	// or the delivery of an inert message. Its Next is nil if there is none.
	Solo  Move
	rest  [2]atomic.Pointer[Rest]
	Local *Local
	chain *Cell

	// Inbox lists the messages by port; then by age, or if unordered by Hash.
	Inbox []*Event
	extra atomic.Pointer[extras]
	moved bool     // Moves is from before the last Relearn
	_     [16]byte // fills the third cache line
}

// Suspect is the part of a Load that marks a suspect cell.
const Suspect = 1 << 32

// FaultRank is more than any step of a protocol's own can add to the rank. Each
// fault spent adds it twice, and a link takes it off once for as long as it is cut.
const FaultRank = 1 << 48

const cellShards = 64

type cellShard struct {
	sync.Mutex
	buckets []*Cell
	count   int
	cells   []Cell   // allocated ahead
	inboxes []*Event // allocated ahead
	moves   []Move   // allocated ahead
}

func (m *Memo) shard(hash uint64) *cellShard { return &m.cells[hash>>58] }

// Cells lists the node's cells by ID.
func (n *Node) Cells() []*Cell {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.cells
}

// Cell interns a cell. It does not keep inbox.
func (m *Memo) Cell(l *Local, inbox []*Event) *Cell {
	hash := l.Hash
	for _, e := range inbox {
		hash = packed.Mix(hash, e.Hash)
	}
	shard := m.shard(hash)
	shard.Lock()
	defer shard.Unlock()
	if shard.count >= len(shard.buckets) {
		shard.grow()
	}
	bucket := &shard.buckets[hash&uint64(len(shard.buckets)-1)]
	for c := *bucket; c != nil; c = c.chain {
		if c.Hash == hash && c.Local == l && slices.Equal(c.Inbox, inbox) {
			return c
		}
	}
	m.spend(cellBytes + 8*len(inbox))
	c := &take(&shard.cells, 1, shard.count)[0]
	c.Inbox = take(&shard.inboxes, len(inbox), 4*shard.count)
	copy(c.Inbox, inbox)
	c.Hash, c.Local, c.View, c.chain = hash, l, l.View, *bucket
	m.describe(c)
	*bucket = c
	shard.count++

	l.Node.mu.Lock()
	defer l.Node.mu.Unlock()
	c.ID, l.Node.cells = uint32(len(l.Node.cells)), append(l.Node.cells, c)
	return c
}

// take cuts n items off a slab, making a new one when it runs out.
func take[T any](slab *[]T, n, hint int) []T {
	if len(*slab) < n {
		*slab = make([]T, n+min(hint, 1024))
	}
	items := (*slab)[:n:n]
	*slab = (*slab)[n:]
	return items
}

func (s *cellShard) grow() {
	old := s.buckets
	s.buckets = make([]*Cell, max(16, 4*len(old)))
	for _, c := range old {
		for c != nil {
			bucket, next := &s.buckets[c.Hash&uint64(len(s.buckets)-1)], c.chain
			c.chain, *bucket, c = *bucket, c, next
		}
	}
}

// describe sets the fields that need no handler to be run.
func (m *Memo) describe(c *Cell) {
	l := c.Local
	c.Load = int64(len(c.Inbox) + len(l.Timers) + len(l.Offers))
	if l.Polling {
		c.Load++
	}
	if l.suspect {
		c.Load += Suspect
	}
	c.Sends, c.Rank, c.Open = l.Sends, l.Rank, 0
	if weights := l.Node.Weights; weights != nil {
		for _, e := range c.Inbox {
			c.Rank -= weights[e]
			if e.Kind == cutMark {
				c.Rank -= FaultRank
			}
		}
	}
	rest := c.Inbox
	for p, link := range m.System.In[l.Node.Index] {
		port, empty := protocols.Port(p), true
		for ; len(rest) > 0 && rest[0].Port == port; rest = rest[1:] {
			empty = empty && rest[0].Kind == cutMark
		}
		if link.Exists() && l.Hears(port) && (empty || m.unordered()) {
			c.Open |= PortBit(port)
		}
	}
}

func (m *Memo) unordered() bool { return m.System.Model.Channels == protocols.Unordered }

// Relearn brings a node's cells in line with what was just learnt. Nothing but
// Relearn, for other nodes, may be using the memo.
func (m *Memo) Relearn(node int) {
	m.lessons.Add(1)
	for _, c := range m.Nodes[node].cells {
		m.describe(c)
		c.moved = c.moved || c.ready.Load()
		c.ready, c.rest = atomic.Bool{}, [2]atomic.Pointer[Rest]{}
	}
}

// channel returns the bounds of a port's messages within the inbox, and whether
// the channel is cut.
func (c *Cell) channel(port protocols.Port) (from, to int, cut bool) {
	for from < len(c.Inbox) && c.Inbox[from].Port < port {
		from++
	}
	if cut = from < len(c.Inbox) && c.Inbox[from].Port == port && c.Inbox[from].Kind == cutMark; cut {
		from++
	}
	for to = from; to < len(c.Inbox) && c.Inbox[to].Port == port; {
		to++
	}
	return from, to, cut
}

// LongestChannel returns the most messages behind any one port.
func (c *Cell) LongestChannel() (longest int) {
	for _, e := range c.Inbox {
		from, to, _ := c.channel(e.Port)
		longest = max(longest, to-from)
	}
	return longest
}

// HasCut reports whether a channel to the node is cut.
func (c *Cell) HasCut() bool {
	return slices.ContainsFunc(c.Inbox, func(e *Event) bool { return e.Kind == cutMark })
}

// Push returns the cell after a message, or a notice, has been put in its inbox.
func (m *Memo) Push(c *Cell, e *Event) *Cell {
	from, to, cut := c.channel(e.Port)
	if cut && e.Kind == protocols.OnReceive {
		return c
	}
	at := to
	if m.unordered() {
		at, _ = slices.BinarySearchFunc(c.Inbox[from:to], e, (*Event).compare)
		at += from
	}
	if to-from >= maxChannel {
		exceed("a channel to node %d grew past the limit of %d messages", c.Local.Outline.Label, maxChannel)
	}
	return m.splice(c.Local, c.Inbox, at, at, e)
}

// splice interns the cell whose inbox is this one with inbox[from:to] replaced.
func (m *Memo) splice(l *Local, inbox []*Event, from, to int, with ...*Event) *Cell {
	var buf [24]*Event
	return m.Cell(l, append(append(append(buf[:0], inbox[:from]...), with...), inbox[to:]...))
}
