// Package replay is about one execution rather than all: it judges a schedule,
// tells it step by step, and lets a person drive one.
package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/naive"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
)

// A Judgement is what one schedule shows. It can refute a property, and never
// says that one holds.
type Judgement struct {
	Trace *state.Trace
	// Violations has the first for each property, in the order of their steps.
	Violations []Violation
	// Unjudged names the properties that it takes a search to refute.
	Unjudged []string
}

// A Violation is a property that fails after a step. Step 0 is the start.
type Violation struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
	Step   int    `json:"step"`
}

func (v Violation) String() string {
	when := "at the start"
	if v.Step > 0 {
		when = fmt.Sprintf("after step %d", v.Step)
	}
	return render.Clean(fmt.Sprintf("%s is violated %s: %s", v.Name, when, strings.TrimSuffix(v.Reason, ".")))
}

// Judge holds a trace against the spec's properties. An error means that one of
// them panicked.
func Judge(spec specs.Spec, t *state.Trace) (Judgement, error) { return newJudge(spec).judge(t) }

// A judge follows a trace as it grows, and looks at each state once.
type judge struct {
	claims []specs.Property
	seen   int          // how many states, from the start
	first  []*Violation // of each claim, in those states
	view   specs.State  // of the last of them
}

func newJudge(spec specs.Spec) *judge {
	claims := spec.Claims()
	return &judge{claims: claims, first: make([]*Violation, len(claims))}
}

// forget drops what it has seen of the states from this step on.
func (j *judge) forget(step int) {
	j.seen, j.view = min(j.seen, step), specs.State{}
	for i, v := range j.first {
		if v != nil && v.Step >= step {
			j.first[i] = nil
		}
	}
}

// judge judges t, which must still begin with the states that it has seen.
func (j *judge) judge(t *state.Trace) (Judgement, error) {
	result := Judgement{Trace: t}
	for ; started(t) && j.seen <= len(t.Steps); j.seen++ {
		if err := j.see(t, j.seen); err != nil {
			return result, err
		}
	}
	for i, p := range j.claims {
		if p.Sometimes != nil || p.Reachable != nil {
			result.Unjudged = append(result.Unjudged, render.Clean(p.Name))
		}
		if v := j.first[i]; v != nil {
			result.Violations = append(result.Violations, *v)
		}
	}
	if stop := t.Stop(); stop != nil && stop.Kind == state.Failed {
		result.Violations = append(result.Violations, Violation{checker.Assertions, stop.Text, len(t.Steps)})
	}
	slices.SortStableFunc(result.Violations, func(a, b Violation) int { return cmp.Compare(a.Step, b.Step) })
	return result, nil
}

// started reports whether every start handler has run to its end.
func started(t *state.Trace) bool {
	_, more := t.NextStart()
	return !more && t.Start[len(t.Start)-1].Stop == nil
}

// see holds the state after a step against the claims that still stand.
func (j *judge) see(t *state.Trace, step int) (err error) {
	var running string
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("property %s failed to run: %v", running, cause)
		}
	}()
	st := t.Before(step)
	view, terminal := j.viewAfter(t, step), t.System.Terminal(st)
	for i, p := range j.claims {
		if running = p.Name; j.first[i] != nil {
			continue
		}
		reason := fails(p.Always, view)
		if reason == "" && terminal {
			reason = cmp.Or(fails(p.AtEnd, view), tooMany(p, t.System, st))
		}
		if reason == "" && step == len(t.Steps) && t.Loop > 0 {
			reason = inLoop(p, t)
		}
		if reason != "" {
			j.first[i] = &Violation{p.Name, reason, step}
		}
	}
	return nil
}

// viewAfter moves the view on by a step. Most steps leave the nodes' outlines
// as they were, and only the node that it happens at can differ.
func (j *judge) viewAfter(t *state.Trace, step int) specs.State {
	st, same := t.Before(step), false
	if j.view.Nodes != nil {
		node := t.Steps[step-1].Node
		label := t.System.Labels[node]
		same = st.Nodes[node].Outline(label).Equal(t.Before(step - 1).Nodes[node].Outline(label))
	}
	if j.view.Detail = t.System.Detail(st); !same {
		j.view = t.System.View(st)
	}
	return j.view
}

// fails, like tooMany and inLoop, returns the reason for a violation, or "".
func fails(test specs.Test, view specs.State) string {
	if test == nil {
		return ""
	}
	if err := test(view); err != nil {
		return cmp.Or(err.Error(), "its test fails")
	}
	return ""
}

func tooMany(p specs.Property, system *state.System, end *state.State) string {
	if p.Messages == nil || end.Sent <= p.Messages(system.Size()) {
		return ""
	}
	return fmt.Sprintf("it sends %s, and the bound is %d", render.Count(end.Sent, "message"), p.Messages(system.Size()))
}

func inLoop(p specs.Property, t *state.Trace) string {
	switch {
	case p.Terminates && naive.Fair(t):
		return "the loop is fair, and can repeat for ever"
	case p.Messages != nil && naive.LoopSends(t):
		return "the loop sends messages, so there is no bound on them"
	default:
		return ""
	}
}

// Verdict sums the judgement up on one line.
func (j Judgement) Verdict() string {
	if len(j.Violations) == 0 {
		return "No violation in this schedule (only a search can say that a property holds)"
	}
	names := make([]string, len(j.Violations))
	for i, v := range j.Violations {
		names[i] = render.Clean(v.Name)
	}
	return "Verdict: violated (" + strings.Join(names, ", ") + ")"
}

// findings words how far the execution has come, and each violation.
func (j Judgement) findings() string {
	t := j.Trace
	progress := "The execution can go on"
	switch stop := t.Stop(); {
	case stop != nil:
		progress = "The execution stops (" + render.Clean(stop.Text) + ")"
	case !started(t):
		progress = "Not every node has started"
	case t.Loop > 0 && !naive.Fair(t):
		progress = "The loop is not fair: it puts off for ever something that could happen"
	case t.System.Terminal(t.Last()):
		progress = "The execution is complete"
	}
	text := fmt.Sprintf("%s; %s sent.\n", progress, render.Count(t.Last().Sent, "message"))
	for _, v := range j.Violations {
		text += v.String() + ".\n"
	}
	return text
}
