package memo

import (
	"sync/atomic"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// A Move is what one step does at its own node.
type Move struct {
	// Next is the node's cell afterwards, before any message to itself. It is
	// nil if the outcome is a Stop.
	Next *Cell
	*Outcome
}

// Flags sums up a cell's moves.
type Flags uint32

// The flags.
const (
	// Busy: it has a move. This is the lowest bit, so that it can be counted.
	Busy Flags = 1 << iota
	// Delivers: a message can be delivered.
	Delivers
	// Stops: some move does not complete.
	Stops
	// Safe: some move completes and mends nothing.
	Safe
	// Waits: a timer is set that waits for quiet.
	Waits
	// Spins: some move leads back to this cell and sends nothing.
	Spins
	// Unlearnt: the guesses in force know nothing of some move.
	Unlearnt
	// Shut: it is not open on some channel to it, or mute on some channel from it.
	Shut
	// SoloGuessed: Solo rests on the guess that its message is inert.
	SoloGuessed
	// SoloMends: Solo may hide a state that a property is looking for.
	SoloMends
	// SoloStirs: Solo leaves a Load.
	SoloStirs
	// Kept, in a Relay: there is no Solo that sends at most one message.
	Kept
)

// extras holds what few cells need.
type extras struct {
	timeouts atomic.Pointer[[]Move]
	faults   [6]atomic.Pointer[[]Fault]
	losses   atomic.Pointer[lossSlots]
}

// lossSlots has a pair for each port: without the notice of the crash, and with it.
type lossSlots [][2]atomic.Pointer[[]Loss]

// Rest lists the cells in which a node can come to rest, sending nothing, if
// nothing more arrives. It is empty if the node may do anything else.
type Rest struct {
	Ends []*Cell
	// Unlearnt says that some cell on the way has that flag.
	Unlearnt bool
}

// Rest returns the place to remember a cell's Rest: with ends that look alike
// merged, or not.
func (c *Cell) Rest(merged bool) *atomic.Pointer[Rest] {
	if merged {
		return &c.rest[1]
	}
	return &c.rest[0]
}

func lazily[T any](p *atomic.Pointer[T]) *T {
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(T))
	}
	return p.Load()
}

// remember returns what slot holds, making it first if need be. Two goroutines
// may both make it, and get equal results.
func remember[T any](slot *atomic.Pointer[T], build func() T) T {
	if known := slot.Load(); known != nil {
		return *known
	}
	made := build()
	slot.Store(&made)
	return made
}

func (c *Cell) extras() *extras { return lazily(&c.extra) }

// Ready fills in Moves, Flags and Solo. Call it only for a cell of a reachable state.
func (m *Memo) Ready(c *Cell) {
	if !c.ready.Load() {
		m.prepare(c)
	}
}

// IsReady reports whether Ready has nothing to do.
func (c *Cell) IsReady() bool { return c.ready.Load() }

func (m *Memo) prepare(c *Cell) {
	var buf [16]Move
	moves := buf[:0]
	if !c.moved {
		moves = m.ownMoves(moves, c)
		m.spend(16 * len(moves))
	}
	shard := m.shard(c.Hash)
	shard.Lock()
	defer shard.Unlock()
	if c.ready.Load() {
		return
	}
	if !c.moved {
		c.Moves = take(&shard.moves, len(moves), 2*shard.count)
		copy(c.Moves, moves)
	}
	m.summarise(c)
	c.ready.Store(true)
}

func (m *Memo) ownMoves(moves []Move, c *Cell) []Move {
	for i, e := range c.Inbox {
		if m.deliverable(c, i) {
			moves = m.moves(moves, c, e, i, i+1)
		}
	}
	for _, e := range m.Pending(c.Local) {
		if e.Kind != protocols.OnTimeout || !m.Quiet() {
			moves = m.moves(moves, c, e, 0, 0)
		}
	}
	return moves
}

// Pending lists the events that a local state has in store for itself: an empty
// poll, its offers and its timers.
func (m *Memo) Pending(l *Local) []*Event {
	var events []*Event
	if l.Polling {
		events = append(events, m.Event(protocols.Event{Kind: protocols.OnEmpty}))
	}
	for _, action := range l.Offers {
		events = append(events, m.Event(protocols.Event{Kind: protocols.OnAct, Name: action}))
	}
	for _, timer := range l.Timers {
		events = append(events, m.Event(protocols.Event{Kind: protocols.OnTimeout, Name: timer}))
	}
	return events
}

// Quiet reports whether the protocol has timers that wait for a quiet network.
func (m *Memo) Quiet() bool {
	return m.System.Model.Timers == protocols.WhenQuiet && m.System.Protocol.Program.Handles(protocols.OnTimeout)
}

// deliverable reports whether c.Inbox[i] can be delivered. Of equal messages
// only the first can.
func (m *Memo) deliverable(c *Cell, i int) bool {
	e := c.Inbox[i]
	if e.Kind == cutMark || !c.Local.Hears(e.Port) {
		return false
	}
	if i == 0 || c.Inbox[i-1].Port != e.Port || c.Inbox[i-1].Kind == cutMark {
		return true
	}
	return m.unordered() && c.Inbox[i-1] != e
}

// moves appends the moves for one event, which takes c.Inbox[from:to] away.
func (m *Memo) moves(moves []Move, c *Cell, e *Event, from, to int) []Move {
	r := m.React(c.Local, e)
	for i := range r.Outcomes {
		move := Move{Outcome: &r.Outcomes[i]}
		if move.Stop == nil {
			move.Next = m.splice(move.Outcome.Next, c.Inbox, from, to)
		}
		moves = append(moves, move)
	}
	return moves
}

// Timeouts lists the moves of timers that wait for quiet. Call it only for a
// cell of a reachable state that is quiet.
func (m *Memo) Timeouts(c *Cell) []Move {
	return remember(&c.extras().timeouts, func() (moves []Move) {
		for _, e := range m.Pending(c.Local) {
			if e.Kind == protocols.OnTimeout {
				moves = m.moves(moves, c, e, 0, 0)
			}
		}
		return moves
	})
}

// Starts lists the moves of a node's start handler, with its inbox as in c.
func (m *Memo) Starts(c *Cell) []Move {
	return m.moves(nil, c, m.Event(protocols.Event{Kind: protocols.OnStart}), 0, 0)
}

// IsDelivery reports whether the event comes off a channel.
func (e *Event) IsDelivery() bool {
	return e.Kind == protocols.OnReceive || e.Kind == protocols.OnPeerDown
}

// Step returns the kind of step that handles the event.
func (e *Event) Step() state.Kind {
	switch e.Kind {
	case protocols.OnStart:
		return state.Start
	case protocols.OnEmpty:
		return state.Empty
	case protocols.OnTimeout:
		return state.Timeout
	case protocols.OnAct:
		return state.Act
	default:
		return state.Deliver
	}
}

func (m *Memo) summarise(c *Cell) {
	c.Flags, c.Solo = flagIf(len(c.Moves) > 0, Busy), Move{}
	if m.Quiet() && len(c.Local.Timers) > 0 {
		c.Flags |= Waits
	}
	node := c.Local.Node.Index
	for p, in := range m.System.In[node] {
		port := PortBit(protocols.Port(p))
		c.Flags |= flagIf(c.Sends == 0 || in.Exists() && c.Open&port == 0 || m.System.Out[node][p].Exists() && c.Sends&port == 0, Shut)
	}
	for _, move := range c.Moves {
		r := move.Reaction
		c.Flags |= flagIf(r.Event.IsDelivery(), Delivers) | flagIf(move.Stop != nil, Stops) |
			flagIf(move.Stop == nil && !move.Mends, Safe) | flagIf(!r.Learnt, Unlearnt) |
			flagIf(move.Next == c && len(move.Sends) == 0, Spins)
		if r.Inert && c.Solo.Next == nil {
			c.Solo = move
		}
	}
	switch {
	case len(c.Moves) == 0:
	case c.Local.Idle():
		c.Solo = c.Moves[0]
	case len(c.Moves) == 1 && c.Open == 0 && (c.Flags&Delivers != 0 || !m.Quiet()):
		c.Solo = c.Moves[0]
		c.Flags |= flagIf(c.Solo.Mends, SoloMends)
	case c.Solo.Next != nil:
		c.Flags |= SoloGuessed
	}
	if c.Solo.Next == nil {
		return
	}
	c.Flags |= flagIf(c.Solo.Next.Load != 0, SoloStirs)
}

func flagIf(set bool, flag Flags) Flags {
	if set {
		return flag
	}
	return 0
}
