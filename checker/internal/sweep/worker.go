package sweep

import (
	"context"
	"slices"

	"github.com/mc/mc/checker/internal/explicit"
	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/report"
	"github.com/mc/mc/checker/internal/single"
	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
	"github.com/mc/mc/state/memo"
	"github.com/mc/mc/state/scratch"
)

// A worker checks blocks of networks.
type worker struct {
	*Sweep
	space *scratch.Space
	// plain and guessing search on the memos of those names.
	plain, guessing *explicit.Search
	order, falls    []int
	limits          []limit
	verdict         verdict
	straight        bool     // the last case had one state
	_               [64]byte // keeps the next worker off this one's cache line
}

// A limit is a property's bound on the messages.
type limit struct{ property, most int }

func (s *Sweep) newWorker() *worker {
	c := &s.config
	n := c.Networks.model.N
	space := scratch.NewSpace(c.Memory/4/int64(c.Workers), c.Store.Scratch)
	return &worker{Sweep: s, space: space, order: step.Private[int](n), falls: step.Private[int](n)}
}

func (w *worker) close() { w.space.Close() }

// newSearch returns a search that gives up once a network is better checked alone.
func (w *worker) newSearch(m *memo.Memo, limit uint64) *explicit.Search {
	if m == nil {
		return nil
	}
	search := explicit.New(w.space, step.New(m, w.config.Claims))
	if most := w.config.MaxStates; most > 0 && most < limit {
		limit, search.TooLarge = most, single.TooMany(most)
	}
	search.Hasty, search.Limit = !w.config.KeepGoing, int(limit)
	w.limits = limits(w.config.Claims, m.System.Size())
	return search
}

func limits(claims []specs.Property, size specs.Size) (all []limit) {
	for i := range claims {
		if claims[i].Messages != nil {
			all = append(all, limit{i, step.Bound(&claims[i], size)})
		}
	}
	return all
}

// coins returns the Coins for a stepper on this system, in buf if that is set.
func (s *Sweep) coins(buf []int, system *state.System, falls uint64) []int {
	if len(s.tossers) == 0 {
		return nil
	}
	buf = slices.Grow(buf[:0], len(system.Labels))[:len(system.Labels)]
	for bit, label := range s.tossers {
		buf[system.NodeOf(label)] = 1 + int(falls>>bit&1)
	}
	return buf
}

// check adds the networks from one number up to another to t.
func (w *worker) check(ctx context.Context, from, to uint64, t *Tally) {
	for number := from; number < to && (t.Violating == 0 || w.config.KeepGoing); number++ {
		w.lay(number, number == from)
		violates := false
		for falls := uint64(0); falls < 1<<len(w.tossers) && (!violates || w.config.KeepGoing); falls++ {
			step.Must(ctx.Err())
			c := Case{number, falls}
			if !w.together(ctx, c) {
				w.verdict = w.judgeAlone(ctx, c, t)
			}
			t.count(c, &w.verdict)
			violates = violates || w.verdict.violates()
		}
		if t.Checked++; violates {
			t.Violating++
		}
		if w.shared.plain == nil {
			w.dropGraph(t)
		}
	}
	w.handIn(t, w.plain)
	w.handIn(t, w.guessing)
}

// lay gets ready for a network: the next one, unless it is the first of a block.
func (w *worker) lay(number uint64, first bool) {
	switch c := &w.config; {
	case w.shared.plain == nil:
		system, err := c.Networks.system(number)
		step.Must(err)
		m := memo.New(system, c.Claims, max(c.MemoBudget()/int64(c.Workers), 16<<20))
		w.plain = w.newSearch(m, 4*c.WarmUp) // alone it has guesses
	case !first:
		nextRing(w.order)
	default:
		c.Networks.ring(w.order, number)
		if w.plain == nil {
			limit := c.WarmUp*c.WarmUp/2 + c.WarmUp
			w.plain, w.guessing = w.newSearch(w.shared.plain, limit), w.newSearch(w.shared.guessing, limit)
		}
	}
}

func (w *worker) dropGraph(t *Tally) {
	step.Must(report.Audit(w.plain.Stepper.Memo))
	t.Notes.Read(w.plain.Stepper.Memo)
	w.handIn(t, w.plain)
	w.plain = nil
	w.space.Close()
}

func (w *worker) handIn(t *Tally, search *explicit.Search) {
	if search != nil {
		t.Steps.Add(&search.Stepper.Tally)
		search.Stepper.Tally = step.Tally{}
	}
}

// together judges a case in the worker's own memory, and reports whether it could.
func (w *worker) together(ctx context.Context, c Case) (done bool) {
	return within(func() {
		done = w.guessing != nil && w.judge(ctx, w.guessing, c) || w.judge(ctx, w.plain, c)
	}) && done
}

// judge sets w.verdict, and reports false if it cannot be trusted.
func (w *worker) judge(ctx context.Context, search *explicit.Search, c Case) bool {
	stepper := search.Stepper
	if w.shared.plain != nil {
		stepper.Wire(w.order)
	}
	stepper.Coins = w.coins(w.falls, stepper.Memo.System, c.Coins)
	v := &w.verdict
	if search == w.plain && w.straight && w.judgePath(stepper) {
		return true
	}
	for mode := w.shared.mode; ; {
		stepper.Mode, stepper.Signs = mode, step.Signs{}
		sum := search.Build(ctx)
		w.straight = sum.States == 1
		*v = verdict{states: sum.States, transitions: sum.Transitions, broken: sum.Broken, met: sum.Met, failed: sum.Gravest > 0}
		switch {
		case sum.Gravest == step.Fatal, stepper.Guessed && stepper.Seen&memo.Unlearnt != 0:
			return false
		case search.Hasty && v.violates():
			return true
		}
		if v.costs, mode = search.Graph.Costs(), mode.Tighten(&stepper.Tally); v.costs.Cyclic {
			mode.Reduce, mode.MergeEnds = false, false
		}
		if mode == stepper.Mode {
			w.judgeCosts()
			w.judgeCycles(search)
			return true
		}
	}
}

// judgePath is judge for a case that reduces to one chain from start to end, as
// a one-way FIFO ring does. That needs no graph. It reports false for any other.
func (w *worker) judgePath(stepper *step.Stepper) bool {
	stepper.Mode, stepper.Signs = w.shared.mode, step.Signs{}
	before := stepper.Tally
	if st, cost := stepper.Only(); st != nil && stepper.Ended(st) {
		j, v := stepper.Judge(st, true), &w.verdict
		v.states, v.transitions, v.broken, v.met, v.failed = 1, 0, j.Broken|j.BrokenAtEnd|j.Stuck, j.Met, false
		v.costs = graph.Costs{Complete: true, Best: cost, Worst: cost}
		if stepper.Tighten(&stepper.Tally) == stepper.Mode {
			w.judgeCosts()
			return true
		}
	}
	stepper.Tally = before
	return false
}

func (w *worker) judgeCosts() {
	for _, l := range w.limits {
		if c := &w.verdict.costs; c.Unbounded || c.Complete && c.Worst > l.most {
			w.verdict.broken |= 1 << l.property
		}
	}
}

func (w *worker) judgeCycles(search *explicit.Search) {
	v := &w.verdict
	for i := 0; v.costs.Cyclic && i < len(w.config.Claims); i++ {
		p, found := &w.config.Claims[i], v.broken.Has(i)
		if !found && p.Reachable != nil {
			_, found = search.Stuck(i)
		}
		if !found && p.Terminates {
			_, found = search.FairCycle()
		}
		if found {
			v.broken |= 1 << i
		}
	}
}
