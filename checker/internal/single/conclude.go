package single

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/checker/internal/explicit"
	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/checker/internal/levels"
	"github.com/mc/mc/checker/internal/report"
	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/state/scratch"
)

// conclude finishes the search after the last level of a pass, or begins the
// pass that is still needed.
func (s *Search) conclude(ctx context.Context) {
	// If every edge led to a later level, there is no cycle and the costs are exact.
	exact := s.Pass.Ranked || !s.Pass.Rejoined
	s.Plan.ByDistance = false
	switch {
	case s.disproved():
		s.setback(!exact || s.Pass.Ranked)
		return
	case exact || !s.mayRank():
	case !s.canLearn():
		s.restart(s.learn(true))
		return
	case s.learn(true):
		s.restart(true)
		return
	}
	s.busy = false
	if exact && len(s.Spare) == 0 {
		s.Best = s.extreme(s.Pass.Best)
		if s.Worst = s.Best; s.Best != nil && s.Pass.Worst.Cost() > s.Best.Count {
			s.Worst = s.extreme(s.Pass.Worst)
		}
	} else if !s.analyse(ctx) {
		s.Plan.Cyclic = true
		s.restart(false)
		return
	}
	s.busy = true
	s.judgeCounts()
	for _, key := range slices.Sorted(maps.Keys(s.Pass.Outcomes)) {
		s.Outcomes = append(s.Outcomes, s.extreme(s.Pass.Outcomes[key]).Schedule)
	}
	s.Finished = true
}

func (s *Search) extreme(w *levels.Witness) *report.Extreme {
	if w == nil {
		return nil
	}
	hops, _ := s.levels.Path(w)
	return s.attained(w.Cost(), hops)
}

func (s *Search) attained(count int, hops []step.Hop) *report.Extreme {
	t := s.trace(hops, 0)
	s.confirm(t.System.Terminal(t.Last()) && t.Last().Sent == count)
	return &report.Extreme{Count: count, Schedule: report.Of(t)}
}

// analyse builds the pass's whole graph, for the costs and for liveness. It
// reports false if the graph is reduced and has a cycle, which may have put a
// step off for ever.
func (s *Search) analyse(ctx context.Context) bool {
	s.levels.Forget()
	space := scratch.NewSpace(s.config.Memory/2, s.config.Store.Scratch)
	defer space.Close()
	g := explicit.New(space, s.steppers...)
	g.Expect = int(min(s.Pass.States, uint64(g.Limit)))
	g.Build(ctx)
	costs := g.Graph.Costs()
	if costs.Cyclic && s.Plan.Mode.Reduce {
		return false
	}
	s.busy = true
	schedule := func(path graph.Path) *report.Schedule { return report.Of(s.trace(g.Hops(path))) }
	if costs.Complete {
		hops, _ := g.Hops(g.Graph.BestPath())
		s.Best = s.attained(costs.Best, hops)
	}
	if costs.Unbounded {
		s.Worst = &report.Extreme{Unbounded: true, Schedule: schedule(g.Graph.WorstPath())}
	} else if costs.Complete {
		hops, _ := g.Hops(g.Graph.WorstPath())
		s.Worst = s.attained(costs.Worst, hops)
	}
	for i, p := range s.config.Claims {
		if p.Reachable != nil && !s.Violated(i) {
			if path, ok := g.Stuck(i); ok {
				s.Refute(i, s.stuck(i, s.trace(g.Hops(path))))
			}
		}
		if p.Terminates && costs.Cyclic && !s.Violated(i) {
			if path, ok := g.FairCycle(); ok {
				s.Refute(i, report.Violation{Reason: "a fair execution goes on for ever", Schedule: schedule(path)})
			}
		}
	}
	return true
}

// judgeCounts holds the worst case against the bounds that are claimed for it.
func (s *Search) judgeCounts() {
	for i := range s.config.Claims {
		p := &s.config.Claims[i]
		if p.Messages == nil || s.Worst == nil || s.Violated(i) {
			continue
		}
		switch bound := step.Bound(p, s.config.System.Size()); {
		case s.Worst.Unbounded:
			s.Refute(i, report.Violation{Reason: fmt.Sprintf("a loop sends messages without end, and the bound is %d", bound), Schedule: s.Worst.Schedule})
		case s.Worst.Count > bound:
			s.Refute(i, report.Violation{Reason: fmt.Sprintf("the messages sent come to %d, and the bound is %d", s.Worst.Count, bound), Schedule: s.Worst.Schedule})
		}
	}
}
