package state

import (
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/protocols"
)

// A Trace is an execution, or the beginning of one, run on the plain model.
type Trace struct {
	System *System
	// Start holds the start handlers' steps, in the order of the nodes.
	Start []Step
	Steps []Step
	// Loop, if it is not 0, makes the trace a lasso: the last Loop steps lead
	// back to the state that they began in, and repeat for ever.
	Loop int
}

// Last returns the state that the trace ends in.
func (t *Trace) Last() *State { return t.Before(len(t.Steps)) }

// Before returns the state before step i, counted from 0.
func (t *Trace) Before(i int) *State {
	switch {
	case i > 0:
		return t.Steps[i-1].After
	case len(t.Start) > 0:
		return t.Start[len(t.Start)-1].After
	default:
		return t.System.Unstarted()
	}
}

// Stop returns the reason why the last step did not complete, or nil.
func (t *Trace) Stop() *Stop {
	for _, steps := range [][]Step{t.Steps, t.Start} {
		if len(steps) > 0 {
			return steps[len(steps)-1].Stop
		}
	}
	return nil
}

// Events lists what can happen next, with Choices left out: the next node's
// Start until all have started, and nothing after a Stop.
func (t *Trace) Events() []Event {
	if t.Stop() != nil {
		return nil
	}
	if node, ok := t.NextStart(); ok {
		return []Event{{Kind: Start, Node: node}}
	}
	return t.System.Events(t.Last())
}

// NextStart returns the node whose start handler runs next, unless all have run.
func (t *Trace) NextStart() (node int, ok bool) {
	if len(t.Start) > 0 {
		node = t.Start[len(t.Start)-1].Node + 1
	}
	for slices.Contains(t.System.Model.Down, node) {
		node++
	}
	return node, node < t.System.Model.N
}

// Apply takes one more step, or says why it cannot be taken.
func (t *Trace) Apply(e Event) error {
	if !t.allows(e) {
		return errors.New("that event cannot happen in this state")
	}
	for _, step := range t.System.Steps(t.Last(), e) {
		if slices.Equal(step.Choices, e.Choices) {
			t.Append(step)
			return nil
		}
	}
	return fmt.Errorf("the handler cannot make the choices %v", e.Choices)
}

// Append adds a step that System.Steps made from the last state.
func (t *Trace) Append(step Step) {
	if step.Kind == Start {
		t.Start = append(t.Start, step)
	} else {
		t.Steps = append(t.Steps, step)
	}
}

func (t *Trace) allows(e Event) bool {
	if node, ok := t.NextStart(); ok || t.Stop() != nil {
		return t.Stop() == nil && e.Kind == Start && e.Node == node
	}
	st := t.Last()
	if e.Node < 0 || e.Node >= len(st.Nodes) {
		return false
	}
	e.Choices = nil
	if e.Kind == Crash {
		return t.allowsCrash(e)
	}
	// Any of the equal messages on an unordered channel will do for the oldest.
	if inbox := st.Nodes[e.Node].Inbox; t.System.Model.Channels == protocols.Unordered &&
		e.Port >= 0 && int(e.Port) < len(inbox) && e.Index > 0 && e.Index < len(inbox[e.Port].Messages) {
		messages := inbox[e.Port].Messages
		e.Index = slices.IndexFunc(messages, messages[e.Index].SameBody)
	}
	for enabled := range t.System.EventsAt(st, e.Node) {
		if e.Equal(enabled) {
			return true
		}
	}
	return false
}

func (t *Trace) allowsCrash(e Event) bool {
	st := t.Last()
	var lost []Message
	for _, link := range t.System.Out[e.Node] {
		for i, m := range st.sentOn(link) {
			if slices.Contains(e.Lost, Slot{link.Node, link.Port, i}) {
				lost = append(lost, m)
			}
		}
	}
	crash, ok := t.System.CrashLosing(st, e.Node, lost)
	return ok && e.Equal(crash)
}
