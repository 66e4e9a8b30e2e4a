package tracefile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/spell"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// A resolver finds the event that a step names in one state.
type resolver struct {
	*state.System
	now *state.State
}

// resolve returns the event that step names at the end of t, or says why there
// is no such event or why it cannot happen.
func resolve(t *state.Trace, step Step) (state.Event, error) {
	if stop := t.Stop(); stop != nil {
		return state.Event{}, fmt.Errorf("the execution has already stopped: %s", stop.Text)
	}
	r := resolver{t.System, t.Last()}
	e, err := r.named(step)
	if err != nil {
		return e, err
	}
	if enabled, ok := r.enabled(e); ok {
		return enabled, nil
	}
	return e, errors.New(r.refusal(e))
}

// enabled reports whether e can happen, and returns it as it is to be taken.
func (r resolver) enabled(e state.Event) (state.Event, bool) {
	if e.Kind == state.Crash {
		var lost []state.Message
		for _, slot := range e.Lost {
			lost = append(lost, r.now.At(slot))
		}
		crash, ok := r.CrashLosing(r.now, e.Node, lost)
		return crash, ok && len(crash.Lost) == len(lost)
	}
	for enabled := range r.EventsAt(r.now, e.Node) {
		if r.alike(e, enabled) {
			return e, true
		}
	}
	return e, false
}

func (r resolver) named(step Step) (e state.Event, err error) {
	kinds := []string{"deliver", "empty", "timeout", "act", "drop", "duplicate", "crash", "restart", "cut", "heal"}
	e = state.Event{Kind: state.Kind(fold(string(step.Event))), Name: step.Name}
	switch {
	case e.Kind == "":
		return e, errors.New(`"event" is missing`)
	case e.Kind == state.Start:
		return e, errors.New(`a start belongs in "start"; a node that is down can "restart"`)
	case !slices.Contains(kinds, string(e.Kind)):
		return e, spell.Unknown("event", string(step.Event), kinds)
	}
	if e.Node, err = nodeOf(r.System, step.Node); err != nil {
		return e, err
	}
	if field := stray(e.Kind, step); field != "" {
		return e, fmt.Errorf("%q does not go with the event %q", field, e.Kind)
	}
	if onChannel(e.Kind) {
		slot, err := r.slot(e.Node, step.From, step.Place, onMessage(e.Kind))
		e.Port, e.Index = slot.Port, slot.Index
		return e, err
	}
	for _, loss := range step.Lost {
		to, err := nodeOf(r.System, loss.To)
		if err != nil {
			return e, fmt.Errorf(`in "lost": %w`, err)
		}
		slot, err := r.slot(to, step.Node, loss.Place, true)
		if err != nil {
			return e, err
		}
		e.Lost = append(e.Lost, slot)
	}
	return e, nil
}

// stray names a field of step that means nothing for its kind of event.
func stray(kind state.Kind, step Step) string {
	switch {
	case step.From != nil && !onChannel(kind):
		return "from"
	case step.Message != nil && !onMessage(kind):
		return "message"
	case step.Name != "" && kind != state.Timeout && kind != state.Act:
		return "name"
	case len(step.Lost) > 0 && kind != state.Crash:
		return "lost"
	}
	return ""
}

func nodeOf(s *state.System, label *int) (int, error) {
	if label == nil {
		return 0, errors.New("the node is missing")
	}
	node := slices.Index(s.Labels, *label)
	if node < 0 {
		return 0, fmt.Errorf("there is no node %d: the labels are %v", *label, s.Labels)
	}
	return node, nil
}

// slot finds a channel into node and, if asked, a message on it. The sender and
// the message may be left out where what remains names one channel.
func (r resolver) slot(node int, from *int, place Place, message bool) (state.Slot, error) {
	route := fmt.Sprintf("to node %d", r.Labels[node])
	if from != nil {
		route = fmt.Sprintf("from node %d %s", *from, route)
	}
	ports, err := r.ports(node, from, place.Port)
	if len(ports) == 0 {
		return state.Slot{}, cmp.Or(err, fmt.Errorf("there is no channel %s", route))
	}
	var found []state.Slot
	for _, port := range ports {
		if i := place.find(r.now.Nodes[node].Inbox[port].Messages); i >= 0 || !message {
			found = append(found, state.Slot{Node: node, Port: port, Index: max(i, 0)})
		}
	}
	switch {
	case len(found) == 1 && message:
		return found[0], nil
	case len(found) == 1:
		return state.Slot{Node: node, Port: found[0].Port}, nil
	case len(found) > 1 && from == nil:
		return state.Slot{}, fmt.Errorf(`more than one channel %s fits: give "from"`, route)
	case len(found) > 1:
		return state.Slot{}, fmt.Errorf(`two channels %s fit: give "port", "next" or "prev"`, route)
	}
	var there []state.Message
	for _, port := range ports {
		there = append(there, r.now.Nodes[node].Inbox[port].Messages...)
	}
	if len(there) == 0 {
		return state.Slot{}, fmt.Errorf("nothing is on its way %s", route)
	}
	return state.Slot{}, fmt.Errorf("%s is not on its way %s, only %s", place.describe(), route, quoted(there))
}

func (r resolver) ports(node int, from *int, name string) ([]protocols.Port, error) {
	named := slices.Index(ringPorts(), fold(name))
	if name != "" && named < 0 {
		return nil, spell.Unknown("port", name, ringPorts())
	}
	var ports []protocols.Port
	for p, link := range r.In[node] {
		if link.Exists() && (from == nil || r.Labels[link.Node] == *from) && (name == "" || p == named) {
			ports = append(ports, protocols.Port(p))
		}
	}
	return ports, nil
}

// find returns the place of the message that p picks, or -1. The exact text
// wins over one that differs in spacing or case.
func (p Place) find(messages []state.Message) int {
	nth := cmp.Or(p.Nth, 1)
	var exact, loose []int
	for i, m := range messages {
		if len(exact) == nth {
			break
		}
		if text := m.Text(); p.Message == nil || text == string(*p.Message) {
			exact = append(exact, i)
		} else if fold(text) == fold(string(*p.Message)) {
			loose = append(loose, i)
		}
	}
	if len(exact) == 0 {
		exact = loose
	}
	if nth >= 1 && nth <= len(exact) {
		return exact[nth-1]
	}
	return -1
}

func (p Place) describe() string {
	text := "a message"
	if p.Message != nil {
		text = strconv.Quote(string(*p.Message))
	}
	if p.Nth != 0 {
		text += fmt.Sprintf(" (nth %d)", p.Nth)
	}
	return text
}

func quoted(messages []state.Message) string {
	texts := make([]string, len(messages))
	for i, m := range messages {
		texts[i] = strconv.Quote(m.Text())
	}
	return strings.Join(texts, ", ")
}

// alike reports whether e is the enabled event, but for which of some equal
// messages it picks, where that makes no difference.
func (r resolver) alike(e, enabled state.Event) bool {
	switch {
	case e.Kind != enabled.Kind || e.Port != enabled.Port || e.Name != enabled.Name:
		return false
	case onMessage(e.Kind) && r.Model.Channels == protocols.Unordered:
		return r.now.At(e.Slot()).SameBody(r.now.At(enabled.Slot()))
	}
	return e.Index == enabled.Index
}

// refusal says why an event that is not enabled cannot happen.
func (r resolver) refusal(e state.Event) string {
	cell, node := r.now.Nodes[e.Node], fmt.Sprintf("node %d", r.Labels[e.Node])
	if budget := r.Model.Of(e.Kind); budget != nil && *r.now.Spent.Of(e.Kind) >= *budget {
		return fmt.Sprintf(`no %s is left: the budget in "model" is %d`, e.Kind, *budget)
	}
	switch e.Kind {
	case state.Deliver:
		if !cell.Hears(e.Port) {
			return node + " is not listening to that channel"
		}
		return fmt.Sprintf("the channel is fifo, and %q is behind %s", r.now.At(e.Slot()).Text(), quoted(cell.Inbox[e.Port].Messages[:e.Index]))
	case state.Empty:
		return node + " is not polling"
	case state.Timeout:
		if slices.Contains(cell.Timers, e.Name) {
			return "timers are quiet, and a message can still be delivered"
		}
		return fmt.Sprintf("%s has not set the timer %q; those that are set are %q", node, e.Name, cell.Timers)
	case state.Act:
		return fmt.Sprintf("%s does not offer %q; it offers %q", node, e.Name, cell.Offers)
	case state.Crash:
		if cell.Down {
			return node + " is already down"
		}
		return "a crash cannot lose those messages: it loses each once, no notice, and from a fifo channel only the newest"
	case state.Restart:
		return node + " is not down"
	case state.Cut:
		return "that link is already cut"
	case state.Heal:
		return "that link is not cut"
	default:
		return "the notice of a crash is never dropped or duplicated"
	}
}
