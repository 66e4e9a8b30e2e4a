package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/page/diagram"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/state"
)

// A Schedule is a trace, and why it is shown.
type Schedule struct {
	// Name is a property's name, "best", "worst" or "outcome-3".
	Name, Title string
	// Violations are in the order of their steps.
	Violations []diagram.Violation
	Trace      *state.Trace
}

// Schedules lists those that a result has: its counterexamples, the worst, the
// best and its outcomes, in that order.
func Schedules(r *checker.Result) []Schedule {
	var all []Schedule
	add := func(s Schedule) {
		if s.Trace != nil {
			all = append(all, s)
		}
	}
	for _, p := range r.Properties {
		add(counterexample(p))
	}
	if m := r.Messages; m != nil {
		add(extreme("worst", m.Worst))
		add(extreme("best", m.Best))
	}
	for i, o := range r.Outcomes {
		add(outcome(i, o))
	}
	return all
}

// ending is the schedule of a trace that goes wrong at its end.
func ending(name, title, wrong string, t *state.Trace) Schedule {
	if t == nil {
		return Schedule{}
	}
	return Schedule{name, render.Clean(title), []diagram.Violation{{Step: len(t.Steps), Text: render.Clean(wrong)}}, t}
}

func counterexample(p checker.Property) Schedule {
	return ending(p.Name, "A counterexample to "+p.Name, p.Name+" is violated: "+strings.TrimSuffix(p.Reason, "."), p.Trace)
}

func extreme(name string, e *checker.Extreme) Schedule {
	if e == nil {
		return Schedule{}
	}
	return Schedule{Name: name, Title: fmt.Sprintf("The %s schedule (messages: %s)", name, render.Extreme(e)), Trace: e.Trace}
}

func outcome(i int, o checker.Outcome) Schedule {
	return Schedule{Name: fmt.Sprintf("outcome-%d", i+1), Title: fmt.Sprintf("Outcome %d: %s", i+1, render.Following(o.Trace)), Trace: o.Trace}
}

// Failure is the schedule that ends in a fault of the protocol's code.
func Failure(fault *checker.HandlerError) Schedule {
	return ending("error", "The steps to a handler that fails", fault.Cause, fault.Trace)
}

// sameSteps reports whether two traces of one check are the same execution.
func sameSteps(a, b *state.Trace) bool {
	same := func(x, y state.Step) bool { return x.Equal(y.Event) }
	return slices.Equal(a.System.Labels, b.System.Labels) && slices.Equal(a.System.Model.Graph, b.System.Model.Graph) &&
		a.Loop == b.Loop && slices.EqualFunc(a.Start, b.Start, same) && slices.EqualFunc(a.Steps, b.Steps, same)
}

// where says what a trace ran on.
func where(t *state.Trace) string {
	return fmt.Sprintf("On %s, %s: %s.", render.Network(t.System), render.Length(t), render.Model(t.System.Protocol, t.System.Model))
}

// atSize tells a schedule from those of other sizes on the same page.
func (s Schedule) atSize(n int) Schedule {
	s.Name, s.Title = fmt.Sprintf("n%d-%s", n, s.Name), fmt.Sprintf("n = %d. %s", n, s.Title)
	return s
}
