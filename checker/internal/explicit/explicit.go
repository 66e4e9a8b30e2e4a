// Package explicit builds a whole state graph, edges and all, on one goroutine.
// It serves where the order of levels cannot: to analyse cycles, and for the
// millions of small searches in a sweep, which it does without allocating.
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
	Stepper *step.Stepper
	Graph   *graph.Graph
	// Limit is the most states to allow, and TooLarge the error past it.
	Limit    int
	TooLarge error
	// Hasty makes Build stop at the first state that breaks a property.
	Hasty bool

	table    packed.Table
	layout   *packed.Layout
	overflow bool // the layout was too narrow for some state
	emit     step.Emit
	cursor   *step.Cursor
	key      []uint64
	edges    []graph.Edge
}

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

// New returns a search that keeps its arrays in space.
func New(stepper *step.Stepper, space *scratch.Space) *Search {
	fields := stepper.Fields()
	s := &Search{
		Stepper: stepper, Graph: graph.New(space), Limit: math.MaxInt32, TooLarge: errTooLarge,
		layout: packed.NewLayout(make([]uint8, fields)),
		cursor: stepper.NewCursor(), key: step.Private[uint64](fields), edges: step.Private[graph.Edge](16),
	}
	s.table.Space, s.emit = space, s.arrive
	return s
}

// Build builds the graph of the stepper's network. It panics as a Stepper does.
func (s *Search) Build(ctx context.Context) Summary {
	for {
		if summary := s.build(ctx); !s.overflow {
			return summary
		}
		s.layout = s.layout.Roomy(s.Stepper.Greatest())
	}
}

func (s *Search) build(ctx context.Context) (sum Summary) {
	s.table.Reset(s.layout.Words, 0, 0)
	s.Graph.Reset()
	s.cursor.Clear()
	s.edges, s.overflow = s.edges[:0], false
	if toStop := s.Stepper.Initial(s.emit); toStop != nil {
		sum.Gravest = step.Gravity(toStop[len(toStop)-1].Stop)
	}
	for _, root := range s.edges {
		s.Graph.AddRoot(root)
	}
	for i := 0; i < s.table.Len() && !s.overflow && (!s.Hasty || !sum.Failed()); i++ {
		if i%256 == 255 {
			step.Must(ctx.Err())
		}
		s.edges = s.edges[:0]
		st := s.load(uint32(i))
		x := s.Stepper.Expand(st, 0, s.emit)
		s.Graph.AddState(s.judge(st, x, &sum), s.edges)
	}
	return sum
}

func (s *Search) load(state uint32) *step.State {
	s.key = append(s.key[:0], s.table.Record(int(state))...) // the table may move
	return s.cursor.Load(s.key, s.layout)
}

func (s *Search) arrive(st *step.State, e *step.Edge) {
	if _, fits := s.cursor.Pack(st, e, s.layout); !fits {
		s.overflow = true
		return
	}
	number, _ := s.table.Add(s.cursor.Key)
	if number >= s.Limit {
		step.Must(s.TooLarge)
	}
	s.edges = append(s.edges, graph.Edge{To: uint32(number), Cost: e.Cost})
}

func (s *Search) judge(st *step.State, x step.Expansion, sum *Summary) (flags graph.Flags) {
	sum.States, sum.Transitions = sum.States+1, sum.Transitions+uint64(x.Transitions)
	j := s.Stepper.Judge(st, x.Terminal)
	sum.Broken, sum.Met = sum.Broken|j.Broken|j.BrokenAtEnd|j.Stuck, sum.Met|j.Met
	if x.Stop != nil {
		sum.Gravest = max(sum.Gravest, step.Gravity(x.Stop.Stop))
	}
	if x.CutOff {
		flags |= graph.Open
	}
	if x.Terminal {
		flags |= graph.Terminal
	}
	return flags
}

// Stuck returns the way to a state that cannot reach a property's goal without a
// further fault. What lies past a step that was cut off is not known, so a state
// that reaches one is not stuck.
func (s *Search) Stuck(property int) (graph.Path, bool) {
	goal := func(state uint32) bool { return !s.Stepper.Unreached(s.load(state)).Has(property) }
	return s.Graph.Stuck(goal, func(state uint32, edge int) bool {
		if s.Stepper.Fields() == len(s.cursor.Cells) {
			return true
		}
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
