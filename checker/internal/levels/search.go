// Package levels searches a state space level by level, on every core, and
// keeps each finished level in the store as packed blocks.
//
// A level is the states of one rank: their distance from the start or, if the
// search is ranked, a learnt number that every step raises. Each state belongs
// to one of a fixed number of parts, by a hash of its contents. A worker takes a
// whole part of the level: it merges the arrivals, drops the states that an
// earlier level had, writes the block, and sends each successor on towards its
// own level and part. Workers share nothing but the memo, and meet once a level.
//
// Arrivals merge by least, greatest and intersection, so nothing that the search
// reports depends on the number of workers or on who came first.
package levels

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/state/memo"
	"github.com/mc/mc/state/packed"
	"github.com/mc/mc/state/store"
)

const (
	partBits = 7
	parts    = 1 << partBits
)

// A record is a packed state followed by these words.
const (
	bestWord  = iota // the least cost, above the origin of a parent on such a path
	worstWord        // the greatest cost, likewise
	sleepWord        // whether every arrival changed the outline, above the moves asleep on every one
	payload
)

// An origin is the block that a state is in: 1 + its level, above its part.
// The origin of an initial state's parent is 0.
type origin = uint32

const maxLevels = 1<<(32-partBits) - 1

// ErrRegress says that a step did not raise the learnt rank.
var ErrRegress = errors.New("a step did not raise the rank")

// Blocks is where a search keeps its states.
type Blocks interface {
	Append(block []byte) (store.Ref, error)
	Read(ref store.Ref, buf []byte) ([]byte, error)
	Scratch() (string, error)
	Reserve(bytes int64) error
}

// Config is what a search works with.
type Config struct {
	// Steppers holds one for each worker, all in the same mode.
	Steppers []*step.Stepper
	Blocks   Blocks
	// Memory is the bytes that arrivals and the index of old states may take.
	Memory int64
	// Outcomes asks for Progress.Outcomes.
	Outcomes bool
	// Visited is kept up to date with the states so far.
	Visited *atomic.Uint64
}

// Progress is all that a search has done up to the end of a level. With the
// blocks and the memo, it is enough to go on from.
type Progress struct {
	// Ranked says that levels follow the learnt rank.
	Ranked bool
	Levels []Level
	// Floor is the rank of the last level, if Begun.
	Floor int64
	Begun bool
	// Rejoined says that an edge led back to an earlier level. There may then be
	// cycles, and the costs are only those of some executions.
	Rejoined bool
	Totals
}

// Totals sums up the states of some levels.
type Totals struct {
	States, Transitions uint64
	Tally               step.Tally
	// Best and Worst are terminal states with the least and the greatest cost.
	Best, Worst *Witness
	// Outcomes has a terminal state for each way of who follows whom.
	Outcomes map[string]*Witness
	Met      step.Mask
}

// A Level is the directory of a finished level.
type Level struct {
	// Reach is the highest rank that its edges lead to.
	Rank, Reach int64
	Widths      []uint8
	Blocks      []Block
	// Awake says to take every move of its states, whatever their records say.
	Awake bool
}

// A Block holds the states of one part of a level.
type Block struct {
	Part uint8
	Ref  store.Ref
}

// A Search is one pass over the states.
type Search struct {
	Progress
	// ToStop, after a call of Next, is the way to the gravest start handler that
	// does not complete, if there is one.
	ToStop []step.Hop

	config  Config
	workers []*worker
	layout  *packed.Layout
	history history
	pool    pool
	waiting atomic.Int64 // the bytes of the arrivals in memory
	sources sources
	resumed bool
	// stopped is the Err of the context of the present call.
	stopped func() error
}

// New returns a search that goes on from progress.
func New(config Config, progress Progress) *Search {
	s := &Search{Progress: progress, config: config}
	s.layout = packed.NewLayout(make([]uint8, config.Steppers[0].Fields()))
	for _, stepper := range config.Steppers {
		s.workers = append(s.workers, newWorker(s, stepper))
	}
	if !s.Begun {
		s.Floor = math.MinInt64
	}
	config.Visited.Store(s.States)
	return s
}

// Close removes the search's temporary files.
func (s *Search) Close() {
	for _, w := range s.workers {
		w.out.discard(math.MaxInt64)
	}
}

// Forget frees the memory that is of no use after the last level.
func (s *Search) Forget() { s.history, s.pool = history{}, pool{} }

// Next searches one more level, and returns what it found there. After an
// error, Progress is as it was before the call, and the search cannot go on.
func (s *Search) Next(ctx context.Context) (found Findings, done bool, err error) {
	s.stopped = ctx.Err
	if !s.resumed {
		if err := s.resume(ctx); err != nil {
			return nil, false, err
		}
	}
	if rank, ok := s.lowest(); ok {
		if found, err = s.level(ctx, rank); err != nil {
			return nil, false, err
		}
	}
	_, more := s.lowest()
	return found, !more, nil
}

func (s *Search) lowest() (rank int64, ok bool) {
	rank = math.MaxInt64
	for _, w := range s.workers {
		for r := range w.out.buckets {
			rank, ok = min(rank, r), true
		}
	}
	return rank, ok
}

// resume makes the arrivals that are still to be searched: from the start, and
// from the finished levels that lead beyond the last. So a checkpoint need not
// hold them.
func (s *Search) resume(ctx context.Context) error {
	s.resumed = true
	s.fit()
	first := s.workers[0]
	err := s.share(ctx, 1, false, func(*worker, int) {
		first.begin(0, 0, true)
		first.cursor.Clear()
		first.best, first.worst = 0, 0
		s.ToStop = first.stepper.Initial(first.emit)
	})
	for i, level := range s.Levels {
		if err == nil && level.Reach > s.Floor {
			err = s.share(ctx, len(level.Blocks), true, func(w *worker, k int) { w.again(ctx, i, level.Blocks[k]) })
		}
	}
	for _, w := range s.workers {
		if s.Begun {
			w.stepper.Tally = step.Tally{} // it was counted the first time
		}
	}
	return err
}

// fit widens the layout to hold every cell so far.
func (s *Search) fit() {
	s.layout = s.layout.Fit(s.workers[0].stepper.Greatest())
	for _, w := range s.workers {
		w.out.layout = s.layout
	}
}

// share runs job for each of count tasks, on all workers if parallel is set.
func (s *Search) share(ctx context.Context, count int, parallel bool, job func(w *worker, task int)) error {
	workers := 1
	if parallel {
		workers = len(s.workers)
	}
	return step.Share(workers, count, func(worker, task int) {
		step.Must(ctx.Err())
		job(s.workers[worker], task)
	})
}

func (s *Search) level(ctx context.Context, rank int64) (Findings, error) {
	if len(s.Levels) == maxLevels {
		return nil, memo.Limit{Reason: "the executions grew past the limit of 33 million levels of steps"}
	}
	s.fit()
	in := s.gather(rank)
	var refs [parts]store.Ref
	// Waking a worker takes as long as a few dozen states do.
	const few = 64
	err := s.share(ctx, len(in.parts), in.count > few, func(w *worker, task int) {
		part := in.parts[task]
		refs[part] = w.search(ctx, rank, part, in.buckets)
	})
	if err != nil {
		return nil, err
	}
	// The level runs to its end first, so that the memo is the same in every run.
	if slices.ContainsFunc(s.workers, func(w *worker) bool { return w.regressed }) {
		return nil, ErrRegress
	}

	level := Level{Rank: rank, Reach: math.MinInt64, Widths: s.layout.Widths()}
	for _, part := range in.parts {
		if refs[part] != (store.Ref{}) {
			level.Blocks = append(level.Blocks, Block{part, refs[part]})
		}
	}
	found := Findings{}
	for _, w := range s.workers {
		level.Reach, s.Rejoined = max(level.Reach, w.reach), s.Rejoined || w.rejoined
		w.handIn(&s.Totals, found)
		w.out.discard(rank)
	}
	for _, b := range in.buckets {
		s.workers[0].out.recycle(b)
	}
	if level.Blocks != nil {
		s.Levels = append(s.Levels, level)
	}
	s.Floor, s.Begun = rank, true
	return found, nil
}

// arrivals is all that has arrived for one level.
type arrivals struct {
	buckets []*bucket
	parts   []uint8 // those that have any
	count   int
}

func (s *Search) gather(rank int64) arrivals {
	var in arrivals
	for _, w := range s.workers {
		if b := w.out.take(rank); b != nil {
			in.buckets, in.parts = append(in.buckets, b), append(in.parts, b.used...)
			for _, part := range b.used {
				in.count += b.lanes[part].count
			}
		}
	}
	slices.Sort(in.parts)
	in.parts = slices.Compact(in.parts)
	return in
}

// read returns the first `extra` words of payload of each record in a block, with
// the key, and the layout of the keys.
func (w *worker) read(level *Level, block Block, extra int) ([]uint64, *packed.Layout) {
	if !slices.Equal(w.oldWidths, level.Widths) {
		w.oldWidths, w.oldLayout = level.Widths, packed.NewLayout(level.Widths)
	}
	var err error
	w.block, err = w.pass.config.Blocks.Read(block.Ref, w.block)
	step.Must(err)
	w.decoded, err = packed.Decode(w.decoded, w.block, w.oldLayout.Words+extra)
	step.Must(err)
	return w.decoded, w.oldLayout
}

// find returns a level's block for a part, if it has one.
func (l *Level) find(part uint8) (Block, bool) {
	i, ok := slices.BinarySearchFunc(l.Blocks, part, func(b Block, part uint8) int { return int(b.Part) - int(part) })
	if !ok {
		return Block{}, false
	}
	return l.Blocks[i], true
}
