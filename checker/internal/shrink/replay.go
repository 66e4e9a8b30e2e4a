package shrink

import (
	"iter"
	"slices"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// try drafts a trace from the first steps of the best one and as much of plan
// as can still happen, and keeps it if it shows the violation and is smaller.
// With unblock, it delivers whatever is ahead of a planned message on a FIFO
// channel: what a fault no longer loses has to go somewhere.
func (s *shrinker) try(keep int, plan iter.Seq[state.Step], unblock bool) bool {
	if s.left <= 0 {
		return false
	}
	s.left -= 1 + len(s.best.Steps)/64
	s.draft.Steps = append(s.draft.Steps[:0], s.best.Steps[:keep]...)
	if !s.follow(plan, unblock) && (!s.finish || !s.runOn()) || !sizeOf(s.draft.Steps).less(sizeOf(s.best.Steps)) {
		return false
	}
	s.best, s.draft = s.draft, s.best
	return true
}

// follow extends the draft until it shows the violation, and reports whether it does.
func (s *shrinker) follow(plan iter.Seq[state.Step], unblock bool) bool {
	for planned := range plan {
		for unblock && s.blocked(planned) {
			moved, shown := s.take(state.Event{Kind: state.Deliver, Node: planned.Node, Port: planned.Port}, nil)
			if shown {
				return true
			}
			if !moved || s.left <= 0 {
				break
			}
		}
		if e, ok := s.match(planned); ok {
			if _, shown := s.take(e, planned.Choices); shown {
				return true
			}
		}
	}
	return false
}

func (s *shrinker) blocked(planned state.Step) bool {
	if planned.Kind != state.Deliver || s.system.Model.Channels != protocols.FIFO {
		return false
	}
	cell := s.draft.Last().Nodes[planned.Node]
	return cell.Hears(planned.Port) && slices.IndexFunc(cell.Inbox[planned.Port].Messages, planned.Message.SameBody) > 0
}

// runOn lets the nodes take steps in turn, with no fault, until the draft shows
// the violation, ends, or is too long to be of use.
func (s *shrinker) runOn() bool {
	limit := len(s.best.Steps) - 1
	if sizeOf(s.draft.Steps).faults < sizeOf(s.best.Steps).faults {
		limit = 2*limit + 16
	}
	n := s.system.Model.N
	for node, idle := 0, 0; idle < n && len(s.draft.Steps) < limit; node = (node + 1) % n {
		idle++
		for _, e := range s.events(node) {
			if e.Kind.IsFault() {
				break
			}
			moved, shown := s.take(e, nil)
			if shown {
				return true
			}
			if moved {
				idle = 0
				break
			}
		}
	}
	return false
}

// take adds a step for e to the draft, with these choices if the handler still
// offers them. It leaves out a step that stops, unless that is the violation.
func (s *shrinker) take(e state.Event, choices []int) (moved, shown bool) {
	steps := s.system.Steps(s.draft.Last(), e)
	s.left -= len(steps) * (1 + s.system.Model.N/32)
	step := steps[max(0, slices.IndexFunc(steps, func(step state.Step) bool { return slices.Equal(step.Choices, choices) }))]
	s.draft.Append(step)
	shown = s.still(&s.draft)
	if step.Stop != nil && !shown {
		s.draft.Steps = s.draft.Steps[:len(s.draft.Steps)-1]
		return false, false
	}
	return true, shown
}

// events lists a node's events at the end of the draft, until the next call.
// It leaves out the ways to crash.
func (s *shrinker) events(node int) []state.Event {
	s.enabled = slices.AppendSeq(s.enabled[:0], s.system.EventsAt(s.draft.Last(), node))
	s.left -= (len(s.enabled) + 3) * (len(s.enabled) + 3) / 16
	return s.enabled
}

// match finds the event that is most like a step of another trace. Places on a
// channel shift, so it knows a message by its content.
func (s *shrinker) match(planned state.Step) (found state.Event, ok bool) {
	st := s.draft.Last()
	if planned.Kind == state.Crash {
		return s.system.CrashLosing(st, planned.Node, planned.Removed)
	}
	distance := func(e state.Event) int { return max(e.Index-planned.Index, planned.Index-e.Index) }
	for _, e := range s.events(planned.Node) {
		if e.Kind != planned.Kind || e.Port != planned.Port || e.Name != planned.Name ||
			planned.Message != nil && !st.At(e.Slot()).Alike(*planned.Message) {
			continue
		}
		if !ok || distance(e) < distance(found) {
			found, ok = e, true
		}
	}
	return found, ok
}
