// Package explicit builds a whole state graph, edges and all. It serves where the
// order of levels cannot: to analyse cycles, and for the millions of small
// searches in a sweep, which it does without allocating.
//
// States are numbered breadth first. The workers expand a wave of them in batches,
// and the successors are then numbered in order, so every run gives the same graph.
package explicit

import (
	"context"
	"math"
	"slices"

	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/state/memo"
	"github.com/mc/mc/state/packed"
	"github.com/mc/mc/state/scratch"
)

var errTooLarge = memo.Limit{Reason: "the states grew past the limit of 2 billion for a protocol that may have cycles"}

// A Search builds graphs, one after another in the same memory.
type Search struct {
	// Stepper is the first worker's.
	Stepper *step.Stepper
	Graph   *graph.Graph
	// Limit is the most states to allow, and TooLarge the error past it.
	Limit    int
	TooLarge error
	// Hasty makes Build stop at the first state that breaks a property. It is for one worker.
	Hasty bool
	// Expect is the number of states to make room for at once.
	Expect int

	table   packed.Table
	layout  *packed.Layout
	scouts  []*scout
	wave    []batch
	numbers []uint32
}

const (
	batchStates = 256
	// batchesEach is how many batches a wave has for each of several workers.
	batchesEach = 32
)

// A Summary is what a Build met.
type Summary struct {
	States, Transitions uint64
	// Broken holds the properties that a single state breaks.
	Broken, Met step.Mask
	// Gravest is the greatest step.Gravity of a step that does not complete.
	Gravest int
}

// Failed reports whether a property is broken, or a handler failed.
func (s *Summary) Failed() bool { return s.Broken != 0 || s.Gravest > 0 }

func (s *Summary) add(more *Summary) {
	s.States, s.Transitions = s.States+more.States, s.Transitions+more.Transitions
	s.Broken, s.Met, s.Gravest = s.Broken|more.Broken, s.Met|more.Met, max(s.Gravest, more.Gravest)
}

// New returns a search that keeps its arrays in space. It has a worker for each
// stepper, and those must all be in the same mode.
func New(space *scratch.Space, steppers ...*step.Stepper) *Search {
	s := &Search{
		Stepper: steppers[0], Graph: graph.New(space), Limit: math.MaxInt32, TooLarge: errTooLarge,
		layout: packed.NewLayout(make([]uint8, steppers[0].Fields())), wave: make([]batch, 1+batchesEach*(len(steppers)-1)),
	}
	for _, stepper := range steppers {
		stepper.Sleepy = false
		s.scouts = append(s.scouts, newScout(s, stepper))
	}
	s.table.Space = space
	return s
}

// Build builds the graph of the stepper's network. It panics as a Stepper does.
func (s *Search) Build(ctx context.Context) Summary {
	for before := s.Stepper.Tally; ; s.Stepper.Tally = before {
		if summary, fits := s.build(ctx); fits {
			return summary
		}
		s.layout = s.layout.Roomy(s.Stepper.Greatest())
	}
}

// build reports false if the layout is too narrow.
func (s *Search) build(ctx context.Context) (sum Summary, fits bool) {
	s.table.Reset(s.layout.Words, 0, s.Expect)
	s.Graph.Reset()
	roots := &s.wave[0]
	if s.scouts[0].start(roots); !s.absorb(roots, &sum) {
		return sum, false
	}
	for _, root := range roots.edges {
		s.Graph.AddRoot(root)
	}
	for int(sum.States) < s.table.Len() && (!s.Hasty || !sum.Failed()) {
		if sum.States >= batchStates {
			step.Must(ctx.Err())
		}
		for i := range s.expand(int(sum.States)) {
			if !s.absorb(&s.wave[i], &sum) {
				return sum, false
			}
		}
	}
	return sum, true
}

// expand fills the wave from the state of this number on, and returns how many
// batches that took.
func (s *Search) expand(from int) int {
	to := min(s.table.Len(), from+len(s.wave)*batchStates)
	if to-from <= batchStates {
		s.scouts[0].expand(&s.wave[0], from, to)
		return 1
	}
	count := (to-from-1)/batchStates + 1
	step.Must(step.Share(len(s.scouts), count, func(worker, i int) {
		s.scouts[worker].expand(&s.wave[i], from+i*batchStates, min(to, from+(i+1)*batchStates))
	}))
	return count
}

// absorb numbers the targets of a batch's edges and adds its states to the graph,
// unless the layout is too narrow.
func (s *Search) absorb(b *batch, sum *Summary) (fits bool) {
	if b.overflow {
		return false
	}
	if s.numbers = s.table.AddAll(b.keys, s.numbers[:0]); s.table.Len() > s.Limit {
		step.Must(s.TooLarge)
	}
	for i, number := range s.numbers {
		b.edges[i].To = number
	}
	from := 0
	for _, state := range b.states {
		s.Graph.AddState(state.flags, b.edges[from:state.end])
		from = state.end
	}
	sum.add(&b.Summary)
	return true
}

func (s *Search) load(state uint32) *step.State { return s.scouts[0].load(state) }

// Stuck returns the way to a state that cannot reach a property's goal without a
// further fault. What lies past a step that was cut off is not known, so a state
// that reaches one is not stuck.
func (s *Search) Stuck(property int) (graph.Path, bool) {
	goal := func(state uint32) bool { return !s.Stepper.Unreached(s.load(state)).Has(property) }
	if s.Stepper.Fields() == len(s.Stepper.Memo.Nodes) { // there is no fault
		return s.Graph.Stuck(goal, nil)
	}
	return s.Graph.Stuck(goal, func(state uint32, edge int) bool {
		spent := s.load(state).Spent
		return s.load(s.Graph.Target(state, edge)).Spent == spent
	})
}

// Hops returns the steps of a path, and how many of them are its loop.
func (s *Search) Hops(path graph.Path) (hops []step.Hop, loop int) {
	hops = s.Stepper.Retrace(nil, path.Root)
	for i, hop := range path.Steps {
		edge := s.Stepper.Retrace(s.load(hop.State), hop.Edge)
		if hops = append(hops, edge...); i >= len(path.Steps)-path.Loop {
			loop += len(edge)
		}
	}
	return slices.Clip(hops), loop
}
