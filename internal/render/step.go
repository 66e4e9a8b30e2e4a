package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// Node returns "node 3" for the node with this number and the label 3.
func Node(sys *state.System, node int) string { return "node " + strconv.Itoa(sys.Labels[node]) }

// Event words an event that can happen in before: "node 1 receives 3 from node 2".
func Event(sys *state.System, before *state.State, e state.Event) string {
	node := Node(sys, e.Node)
	switch e.Kind {
	case state.Start:
		return node + " starts"
	case state.Restart:
		return node + " restarts"
	case state.Crash:
		return node + " crashes"
	case state.Empty:
		return node + " polls and finds nothing"
	case state.Timeout:
		return fmt.Sprintf("%s times out (%s)", node, Clean(e.Name))
	case state.Act:
		return fmt.Sprintf("%s acts (%s)", node, Clean(e.Name))
	case state.Cut:
		return "the link " + Link(sys, e.Node, e.Port) + " is cut"
	case state.Heal:
		return "the link " + Link(sys, e.Node, e.Port) + " heals"
	case state.Drop:
		return "the network drops " + message(sys, before.At(e.Slot()))
	case state.Duplicate:
		return "the network duplicates " + message(sys, before.At(e.Slot()))
	default:
		return delivery(sys, before, e)
	}
}

func delivery(sys *state.System, before *state.State, e state.Event) string {
	m := before.At(e.Slot())
	if m.IsNotice() {
		return fmt.Sprintf("%s is told that %s went down", Node(sys, m.To), Node(sys, m.From))
	}
	return fmt.Sprintf("%s receives %s from %s%s", Node(sys, m.To), Clean(m.Text()), Node(sys, m.From), direction(sys, m.Port))
}

// Link returns "from node 2 to node 1" for the channel behind a node's port.
func Link(sys *state.System, node int, port protocols.Port) string {
	return fmt.Sprintf("from %s to %s%s", Node(sys, sys.In[node][port].Node), Node(sys, node), direction(sys, port))
}

// direction tells apart the two channels that join the same nodes of a small
// two-way ring, by the port that they arrive from.
func direction(sys *state.System, port protocols.Port) string {
	switch {
	case sys.Protocol.Topology != protocols.TwoWayRing || sys.Model.N > 2:
		return ""
	case port == protocols.Prev:
		return " (clockwise)"
	default:
		return " (anticlockwise)"
	}
}

func message(sys *state.System, m state.Message) string {
	return Clean(m.Text()) + " " + Link(sys, m.To, m.Port)
}

// effects words all that came of a step, a phrase each: what it overtook and
// chose, what changed, what was sent and lost, or why it did not complete.
func effects(sys *state.System, before *state.State, step state.Step, changes wording) []string {
	var phrases []string
	if step.Kind == state.Deliver && step.Index > 0 {
		passed := before.Nodes[step.Node].Inbox[step.Port].Messages[:step.Index]
		phrases = append(phrases, "it overtook "+And(each(passed, text)))
	}
	if len(step.Choices) > 0 {
		phrases = append(phrases, "chooses "+Ints(step.Choices))
	}
	was := before.Nodes[step.Node].Local
	switch {
	case step.Stop != nil:
		return append(phrases, Stop(step.Stop))
	case step.Kind == state.Deliver && was.Halted:
		return append(phrases, "ignored: it has halted")
	case step.Kind == state.Deliver && was.Down:
		return append(phrases, "lost: it is down")
	}
	now := step.After.Nodes[step.Node].Local
	if step.Kind != state.Crash {
		phrases = append(phrases, changes(was, now)...)
	}
	phrases = slices.Concat(phrases, sends(sys, step.Sent), timers(step, was, now))
	if now.Halted && !was.Halted {
		phrases = append(phrases, "halts")
	}
	for _, m := range step.Removed {
		phrases = append(phrases, message(sys, m)+" is lost")
	}
	return phrases
}

func timers(step state.Step, was, now state.Local) []string {
	var phrases []string
	for _, name := range step.Resets {
		fired := step.Kind == state.Timeout && step.Name == name
		if slices.Contains(now.Timers, name) {
			phrases = append(phrases, "sets timer "+Clean(name))
		} else if slices.Contains(was.Timers, name) && !fired {
			phrases = append(phrases, "cancels timer "+Clean(name))
		}
	}
	return phrases
}

// Stop says why a step did not complete.
func Stop(stop *state.Stop) string {
	switch stop.Kind {
	case state.Failed:
		return "an assertion fails: " + Clean(stop.Text)
	case state.OutOfBound:
		return "this would leave the bound " + Clean(stop.Text)
	default:
		return "the handler fails"
	}
}

func text(m state.Message) string { return Clean(m.Text()) }

// sends words each run of equal messages once, with all of its receivers.
func sends(sys *state.System, sent []state.Message) []string {
	var phrases []string
	for len(sent) > 0 {
		n := slices.IndexFunc(sent, func(m state.Message) bool { return !m.SameBody(sent[0]) })
		if n < 0 {
			n = len(sent)
		}
		noun := "node"
		if n > 1 {
			noun = "nodes"
		}
		to := each(sent[:n], func(m state.Message) string { return strconv.Itoa(sys.Labels[m.To]) + direction(sys, m.Port) })
		phrases, sent = append(phrases, fmt.Sprintf("sends %s to %s %s", text(sent[0]), noun, And(to))), sent[n:]
	}
	return phrases
}

// Step words a step on one line: its event, then its effects.
func Step(sys *state.System, before *state.State, step state.Step) string {
	return stepLine(sys, before, step, allChanges)
}

// OutwardStep is [Step] less the changes to the node's own fields: it is for
// where those are shown beside it.
func OutwardStep(sys *state.System, before *state.State, step state.Step) string {
	return stepLine(sys, before, step, outwardChanges)
}

// OutwardEffects is what follows the event in [OutwardStep].
func OutwardEffects(sys *state.System, before *state.State, step state.Step) string {
	return strings.Join(effects(sys, before, step, outwardChanges), "; ")
}

func stepLine(sys *state.System, before *state.State, step state.Step, changes wording) string {
	line := Event(sys, before, step.Event)
	if phrases := effects(sys, before, step, changes); len(phrases) > 0 {
		line += ": " + strings.Join(phrases, "; ")
	}
	return line
}

// Steps returns a line for each start handler and each step, numbered from 1,
// with a lasso's loop marked.
func Steps(t *state.Trace) string {
	var rows [][]string
	before := t.System.Unstarted()
	width := len(strconv.Itoa(len(t.Steps)))
	for i, step := range slices.Concat(t.Start, t.Steps) {
		number, mark := "", ""
		if n := i - len(t.Start) + 1; n > 0 {
			number = strconv.Itoa(n)
			if t.Loop > 0 && n == len(t.Steps)-t.Loop+1 {
				rows = append(rows, []string{"loop:"})
			}
			if n > len(t.Steps)-t.Loop {
				mark = "| "
			}
		}
		event := fmt.Sprintf("%*s  %s%s", width, number, mark, Event(t.System, before, step.Event))
		rows = append(rows, []string{event, strings.Join(effects(t.System, before, step, allChanges), "; ")})
		before = step.After
	}
	return Table("  ", rows)
}

// Trace returns the steps of a trace, and the state that it ends in.
func Trace(t *state.Trace) string {
	heading := "The final state"
	switch first := len(t.Steps) - t.Loop + 1; {
	case t.Loop == 1:
		heading = fmt.Sprintf("Step %d repeats for ever. The state before and after it", first)
	case t.Loop > 1:
		heading = fmt.Sprintf("Steps %d to %d repeat for ever. The state before and after them", first, len(t.Steps))
	case t.Stop() != nil:
		heading = "The state before the last step"
	}
	return Steps(t) + heading + ":\n" + State(t.System, t.Last())
}
