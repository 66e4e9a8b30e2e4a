package levels

import (
	"context"
	"math"

	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/state/packed"
	"github.com/mc/mc/state/store"
)

// A worker searches parts of a level, one at a time.
type worker struct {
	pass    *Search
	stepper *step.Stepper
	emit    step.Emit // w.arrive, bound once
	out     outbox
	table   packed.Table // the part in hand

	// The state in hand.
	cursor      *step.Cursor
	rank        int64
	origin      origin
	best, worst uint64 // its costs
	replaying   bool   // it is from a finished level

	// What has come of this level so far.
	totals    Totals
	found     Findings
	reach     int64
	rejoined  bool
	regressed bool

	// Buffers.
	candidate          Witness
	block              []byte
	decoded, converted []uint64
	oldWidths          []uint8
	oldLayout          *packed.Layout

	_ [64]byte // keeps the next worker off this one's cache line
}

func newWorker(s *Search, stepper *step.Stepper) *worker {
	w := &worker{pass: s, stepper: stepper, cursor: stepper.NewCursor(), found: Findings{}, reach: math.MinInt64}
	stepper.Sleepy = true
	w.emit, w.out = w.arrive, outbox{pass: s, buckets: map[int64]*bucket{}, chunks: pocket{pool: &s.pool}}
	return w
}

func (w *worker) begin(rank int64, from origin, replaying bool) {
	w.rank, w.origin, w.replaying = rank, from, replaying
}

func originOf(level int, part uint8) origin { return origin(level+1)<<partBits | origin(part) }

// search does one part of a level, and returns the block that holds its states.
func (w *worker) search(ctx context.Context, rank int64, part uint8, buckets []*bucket) store.Ref {
	s, layout := w.pass, w.pass.layout
	w.merge(part, buckets)
	records := w.table.Records
	if !s.Ranked {
		records = s.history.filter(w, part)
		w.rejoined = w.rejoined || len(records) < len(w.table.Records)
	}
	if len(records) == 0 {
		return store.Ref{}
	}
	stride := layout.Words + payload
	w.block = packed.Encode(w.block[:0], records, stride)
	ref, err := s.config.Blocks.Append(w.block)
	step.Must(err)

	w.begin(rank, originOf(len(s.Levels), part), false)
	w.expand(ctx, records, layout)
	w.totals.States += uint64(len(records) / stride)
	s.config.Visited.Add(uint64(len(records) / stride))
	return ref
}

// again sends on the successors of a finished block.
func (w *worker) again(ctx context.Context, level int, block Block) {
	records, layout := w.read(&w.pass.Levels[level], block, payload)
	for i := layout.Words + sleepWord; w.pass.Levels[level].Awake && i < len(records); i += layout.Words + payload {
		records[i] = 0
	}
	w.begin(w.pass.Levels[level].Rank, originOf(level, block.Part), true)
	w.expand(ctx, records, layout)
}

// merge fills the table with a part's arrivals, one record for each state.
func (w *worker) merge(part uint8, buckets []*bucket) {
	layout, count := w.pass.layout, 0
	for _, b := range buckets {
		count += b.lanes[part].count
	}
	w.table.Reset(layout.Words, payload, min(count, 1<<16))
	for _, b := range buckets {
		chunks := b.lanes[part].drain()
		for _, c := range chunks {
			w.table.Merge(w.load(c), join)
			w.out.release(c)
		}
		clear(chunks)
		if b.spilled != nil {
			w.unspill(b.spilled[part], func(c chunk) { w.table.Merge(w.load(c), join) })
		}
	}
}

func join(kept, come []uint64) {
	a, b := (*[payload]uint64)(kept), (*[payload]uint64)(come)
	a[bestWord], a[worstWord], a[sleepWord] = min(a[bestWord], b[bestWord]), max(a[worstWord], b[worstWord]), a[sleepWord]&b[sleepWord]
}

// load returns a chunk's records in the level's layout.
func (w *worker) load(c chunk) []uint64 {
	if layout := w.pass.layout; c.layout != layout {
		w.converted = layout.Convert(w.converted[:0], c.records, c.layout, payload)
		return w.converted
	}
	return c.records
}

func (w *worker) expand(ctx context.Context, records []uint64, layout *packed.Layout) {
	words := layout.Words
	for i := 0; len(records) > 0; i, records = i+1, records[words+payload:] {
		if i%1024 == 1023 {
			step.Must(ctx.Err())
		}
		rest := records[words:][:payload]
		w.best, w.worst = rest[bestWord]>>32, rest[worstWord]>>32
		x := w.stepper.Expand(w.cursor.Load(records, layout), step.Moves(rest[sleepWord]), w.emit)
		if !w.replaying {
			w.judge(x, rest)
		}
	}
}

// arrive sends a successor of the state in hand towards its level.
func (w *worker) arrive(st *step.State, e *step.Edge) {
	move, fits := w.cursor.Pack(st, e, w.out.layout)
	for ; !fits; move, fits = w.cursor.Pack(st, e, w.out.layout) {
		w.out.layout = w.out.layout.Fit(w.stepper.Greatest())
	}
	rank := w.rank + move.Rank
	if !w.pass.Ranked {
		rank = w.rank + int64(e.Steps)
	}
	if w.replaying {
		if rank <= w.pass.Floor {
			return
		}
	} else if w.reach = max(w.reach, rank); rank <= w.rank {
		w.regressed = true
		return
	}
	worst := w.worst + uint64(e.Cost)
	if worst > math.MaxUint32 {
		step.Must(errCost)
	}
	rest := w.out.add(rank, uint8((uint64(w.origin)+move.Hash)%parts), w.cursor.Key)
	rest[bestWord] = (w.best+uint64(e.Cost))<<32 | uint64(w.origin)
	rest[worstWord] = worst<<32 | uint64(w.origin)
	rest[sleepWord] = uint64(min(move.Shows, 1))<<32 | uint64(e.Asleep)
}
