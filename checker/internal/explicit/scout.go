package explicit

import (
	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/step"
)

// A scout expands states for a Search, and leaves it to number their successors.
type scout struct {
	search  *Search
	stepper *step.Stepper
	cursor  *step.Cursor
	emit    step.Emit // arrive, bound once
	batch   *batch    // the one in hand
}

// A batch is what came of expanding a run of states.
type batch struct {
	Summary
	states []expanded
	// keys has those of the edges' targets, end to end.
	keys     []uint64
	edges    []graph.Edge
	overflow bool // the layout was too narrow for some state

	_ [64]byte // keeps the next batch off this one's cache line
}

// An expanded state has the edges of its batch up to end.
type expanded struct {
	end   int
	flags graph.Flags
}

func newScout(search *Search, stepper *step.Stepper) *scout {
	s := &step.Private[scout](1)[0]
	*s = scout{search: search, stepper: stepper, cursor: stepper.NewCursor(), emit: s.arrive}
	return s
}

func (s *scout) begin(b *batch) {
	s.batch, b.Summary, b.states, b.keys, b.edges, b.overflow = b, Summary{}, b.states[:0], b.keys[:0], b.edges[:0], false
}

// start fills b with the edges to the initial states.
func (s *scout) start(b *batch) {
	s.begin(b)
	s.cursor.Clear()
	if toStop := s.stepper.Initial(s.emit); toStop != nil {
		b.Gravest = step.Gravity(toStop[len(toStop)-1].Stop)
	}
}

// expand fills b from the states with these numbers.
func (s *scout) expand(b *batch, from, to int) {
	s.begin(b)
	for number := from; number < to && (!s.search.Hasty || !b.Failed()); number++ {
		st := s.load(uint32(number))
		flags := s.judge(st, s.stepper.Expand(st, 0, s.emit))
		b.states = append(b.states, expanded{len(b.edges), flags})
	}
}

func (s *scout) load(state uint32) *step.State {
	return s.cursor.Load(s.search.table.Record(int(state)), s.search.layout)
}

func (s *scout) arrive(st *step.State, e *step.Edge) {
	b, layout := s.batch, s.search.layout
	// One state can have more successors than memory holds, as can the start.
	if len(b.edges) >= max(s.search.Limit, 1<<16) {
		step.Must(errTooLarge)
	}
	if _, fits := s.cursor.Pack(st, e, layout); !fits {
		b.overflow = true
	}
	for _, word := range s.cursor.Key[:layout.Words] { //nolint:staticcheck // for a word or two, copy is slower
		b.keys = append(b.keys, word)
	}
	b.edges = append(b.edges, graph.Edge{Cost: e.Cost})
}

func (s *scout) judge(st *step.State, x step.Expansion) (flags graph.Flags) {
	j := s.stepper.Judge(st, x.Terminal)
	one := Summary{States: 1, Transitions: uint64(x.Transitions), Broken: j.Broken | j.BrokenAtEnd | j.Stuck, Met: j.Met}
	if x.Stop != nil {
		one.Gravest = step.Gravity(x.Stop.Stop)
	}
	s.batch.add(&one)
	if x.CutOff {
		flags |= graph.Open
	}
	if x.Terminal {
		flags |= graph.Terminal
	}
	return flags
}
