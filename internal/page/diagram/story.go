// Package diagram draws a schedule as a space-time diagram: a lane per node, a
// row per step and an arrow per message. The page shows the very picture that
// is exported as SVG; Mermaid tells the same story in its own terms.
package diagram

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// A fate is what becomes of a message.
type fate string

const (
	delivered fate = "delivered"
	lost      fate = "lost"
	inFlight  fate = "pending" // when the schedule ends
)

// A flight is the life of one message. Row 0 is the start, and row i is step i.
type flight struct {
	state.Message
	sent, ended int
	fate        fate
	overtook    bool
	// original is the message that this one is a duplicate of, if any.
	original *flight
}

// A moment is a step, or a start handler, in its row.
type moment struct {
	state.Step
	row    int
	before *state.State
}

// A story is a trace with its messages followed from end to end. Those still in
// flight get a row each after the last step.
type story struct {
	*state.Trace
	moments []moment
	flights []*flight
	byID    map[int]*flight
	rows    int
}

func tell(t *state.Trace) *story {
	s := &story{Trace: t, byID: map[int]*flight{}, rows: len(t.Steps) + 1}
	before := t.System.Unstarted()
	for i, step := range slices.Concat(t.Start, t.Steps) {
		m := moment{step, max(0, i-len(t.Start)+1), before}
		s.moments, before = append(s.moments, m), step.After
		if step.Stop == nil {
			s.follow(m)
		}
	}
	for _, f := range s.flights {
		if f.fate == inFlight {
			f.ended = s.rows
			s.rows++
		}
	}
	return s
}

func (s *story) follow(m moment) {
	for _, message := range slices.Concat(m.Sent, m.Added) {
		f := &flight{Message: message, sent: m.row, fate: inFlight}
		if m.Kind == state.Duplicate {
			f.original = s.byID[m.Message.ID]
		}
		s.flights, s.byID[f.ID] = append(s.flights, f), f
	}
	end := func(message state.Message, fate fate) {
		f := s.byID[message.ID]
		f.ended, f.fate, f.overtook = m.row, fate, fate == delivered && m.Index > 0
	}
	for _, message := range m.Removed {
		end(message, lost)
	}
	if m.Kind == state.Deliver {
		end(*m.Message, delivered)
	}
	if m.Kind == state.Drop {
		end(*m.Message, lost)
	}
}

// InFlight returns how many messages are in flight after the start, and after each step.
func InFlight(t *state.Trace) []int {
	counts := []int{len(t.Before(0).InFlight())}
	for i, step := range t.Steps {
		count := counts[i] + len(step.Sent) + len(step.Added) - len(step.Removed)
		if step.Stop == nil && (step.Kind == state.Deliver || step.Kind == state.Drop) {
			count--
		}
		counts = append(counts, count)
	}
	return counts
}

// Brief returns a message's text for where there is little room: a long record
// leaves out the names of its fields.
func Brief(m state.Message) string {
	const short = 16
	text := m.Text()
	if name, _, named := strings.Cut(text, "("); named && len(text) > short && !m.IsNotice() {
		if shape := m.Body.Show(); shape.Kind == protocols.Record {
			values := make([]string, len(shape.Parts))
			for i, part := range shape.Parts {
				values[i] = part.Text
			}
			text = name + "(" + strings.Join(values, ", ") + ")"
		}
	}
	return render.Clean(text)
}

// caption names a moment's event in a few words, for beside its node.
func (s *story) caption(m moment) string {
	peer := func() int { return s.System.Labels[s.System.In[m.Node][m.Port].Node] }
	switch m.Kind {
	case state.Deliver:
		return Brief(*m.Message)
	case state.Drop, state.Duplicate:
		return fmt.Sprintf("%s %s", m.Kind, Brief(*m.Message))
	case state.Timeout, state.Act:
		return fmt.Sprintf("%s %s", m.Kind, render.Clean(m.Name))
	case state.Cut, state.Heal:
		return fmt.Sprintf("%s %d→%d", m.Kind, peer(), s.System.Labels[m.Node])
	case state.Empty:
		return "empty poll"
	default:
		return string(m.Kind)
	}
}

// remark lists what came of a moment that no arrow shows.
func (s *story) remark(m moment) string {
	var words []string
	add := func(happened bool, word string) {
		if happened {
			words = append(words, word)
		}
	}
	was, now := m.before.Nodes[m.Node], m.After.Nodes[m.Node]
	decided := now.Decided && (!was.Decided || was.Leader != now.Leader)
	leads := now.Leader == s.System.Labels[m.Node]
	add(m.Kind == state.Deliver && m.Index > 0, "overtakes")
	add(m.Kind == state.Deliver && was.Idle(), "ignored")
	add(len(m.Choices) > 0, "chooses "+render.Ints(m.Choices))
	add(len(m.Removed) > 0, fmt.Sprintf("%d lost", len(m.Removed)))
	add(decided && leads, "★ leader")
	add(decided && !leads, fmt.Sprintf("follows %d", now.Leader))
	add(now.Halted && !was.Halted, "halts")
	if m.Stop != nil {
		words = append(words, "stops: "+string(m.Stop.Kind))
	}
	return strings.Join(words, ", ")
}

// loopStart is the first row of the loop, which is past the steps if there is none.
func (s *story) loopStart() int { return len(s.Steps) - s.Loop + 1 }
