package memo

import "unsafe"

// A cache remembers, for one goroutine, what comes of pushing a message into a
// cell. It is a hash table that starts afresh when it is full. Its entries lie in
// the order of their first use, so those that are used together are close.
type cache[T any] struct {
	slots   []uint16 // the number of an entry; the first is of no cell
	entries []cached[T]
	shift   uint
}

type cached[T any] struct {
	cell    *Cell
	message *Event
	value   T
}

const (
	firstBits = 6
	mostBits  = 19 // any more, and a slot could not number the entries
	// slotsEach is how many slots there are for an entry, at least.
	slotsEach = 8
)

func newCache[T any](bits uint) cache[T] {
	return cache[T]{slots: make([]uint16, 1<<bits), entries: make([]cached[T], 1, 1<<bits/slotsEach), shift: 64 - bits}
}

// home hashes the two addresses, which spares reading what lies behind them.
func (c *cache[T]) home(cell *Cell, message *Event) uint64 {
	return (uint64(uintptr(unsafe.Pointer(cell)))*0x9e3779b97f4a7c15 ^ uint64(uintptr(unsafe.Pointer(message)))*0xd6e8feb86659fd93) >> (c.shift & 63)
}

// Known returns what Push would, or nil if that is not at hand. It lasts until
// the next Push.
func (c *cache[T]) Known(cell *Cell, message *Event) *T {
	if e := &c.entries[c.slots[c.home(cell, message)]]; e.cell == cell && e.message == message {
		return &e.value
	}
	return nil
}

// find returns the slot that has the pair, or else the empty one that it would take.
func (c *cache[T]) find(cell *Cell, message *Event) *uint16 {
	for i := c.home(cell, message); ; i = (i + 1) & uint64(len(c.slots)-1) {
		if e := &c.entries[c.slots[i]]; e.cell == nil || e.cell == cell && e.message == message {
			return &c.slots[i]
		}
	}
}

// get returns the pair's value, and moves it to where Known looks.
func (c *cache[T]) get(cell *Cell, message *Event, build func() T) *T {
	slot := c.find(cell, message)
	if *slot == 0 {
		value := build()
		if len(c.entries) == cap(c.entries) {
			c.grow()
			slot = c.find(cell, message)
		}
		*slot, c.entries = uint16(len(c.entries)), append(c.entries, cached[T]{cell, message, value})
	}
	home := &c.slots[c.home(cell, message)]
	*home, *slot = *slot, *home
	return &c.entries[*home].value
}

func (c *cache[T]) grow() {
	if len(c.slots) == 1<<mostBits {
		clear(c.slots)
		c.entries = c.entries[:1]
		return
	}
	old := c.entries
	*c = newCache[T](65 - c.shift)
	c.entries = append(c.entries, old[1:]...)
	for i := 1; i < len(old); i++ {
		*c.find(old[i].cell, old[i].message) = uint16(i)
	}
}

// A Pushed is the cell after a push, made ready, and what has become of the moves.
type Pushed struct {
	Cell *Cell
	Carry
}

// A Pusher is Memo.Push with a cache.
type Pusher struct {
	cache[Pushed]
	memo *Memo
}

// NewPusher returns a pusher for one goroutine.
func (m *Memo) NewPusher() Pusher { return Pusher{newCache[Pushed](firstBits), m} }

// Push is Memo.Push, and makes the result Known for a while. Call it only if a
// reachable state has that cell, perhaps with later messages too.
func (p *Pusher) Push(c *Cell, message *Event) *Pushed {
	return p.get(c, message, func() Pushed {
		pushed := p.memo.Push(c, message)
		return Pushed{pushed, p.memo.pushCarry(c, pushed)}
	})
}

// A Relay is the cell after a push, made ready, with its Flags. If its Solo sends
// at most one message, Next is the cell after that, and Message is what it sends.
type Relay struct {
	Pushed, Next *Cell
	Message      *Event
	Port         uint32
	Flags        Flags
}

// A Relayer is a Pusher that gives the Relay of the cell that comes of a push.
type Relayer struct {
	cache[Relay]
	memo    *Memo
	lessons int64
}

// NewRelayer returns a relayer for one goroutine.
func (m *Memo) NewRelayer() Relayer { return Relayer{newCache[Relay](firstBits), m, m.lessons.Load()} }

// Refresh must be called after Memo.Relearn.
func (r *Relayer) Refresh() {
	if r.lessons != r.memo.lessons.Load() {
		*r = r.memo.NewRelayer()
	}
}

// Push returns the Relay after a push, and makes it Known for a while. Call it
// only if a reachable state has that cell, perhaps with later messages too.
func (r *Relayer) Push(c *Cell, message *Event) *Relay {
	return r.get(c, message, func() Relay {
		pushed := r.memo.Push(c, message)
		r.memo.Ready(pushed)
		relay := Relay{Pushed: pushed, Flags: pushed.Flags | Kept}
		if solo := pushed.Solo; solo.Next != nil && len(solo.Sends) <= 1 {
			relay.Next, relay.Flags = solo.Next, pushed.Flags
			for _, send := range solo.Sends {
				relay.Message, relay.Port = send.Event, send.Port
			}
		}
		return relay
	})
}
