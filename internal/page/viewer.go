package page

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mc/mc/internal/nodeview"
	"github.com/mc/mc/internal/page/diagram"
	"github.com/mc/mc/internal/page/svg"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// A viewer is a schedule laid out to be stepped through. Step 0 is the state
// after the start handlers.
type viewer struct {
	ID         string
	Violations []diagram.Violation
	Last       int
	Diagram    diagram.Picture
	Network    *svg.Element
	Captions   []caption
	Cards      []card
}

// A caption says what happened in one step.
type caption struct {
	span
	Event, Effects, Counts string
	Looping                bool
}

// A card is a node and its inbox. What is marked as changed did so at From.
type card struct {
	span
	Name   string
	Status nodeview.Field
	Acted  bool
	Fields []nodeview.Field
	Inbox  []nodeview.Field
}

func newViewer(e exhibit) *viewer {
	t, spans := e.Trace, nodeSpans(e.Trace)
	v := &viewer{
		ID: e.ID, Violations: e.Violations, Last: len(t.Steps),
		Diagram: diagram.Draw(t, e.Violations), Network: drawNetwork(t, spans),
	}
	for i, inFlight := range diagram.InFlight(t) {
		v.Captions = append(v.Captions, newCaption(t, i, inFlight))
	}
	for node := range t.System.Labels {
		for _, span := range spans[node] {
			v.Cards = append(v.Cards, newCard(t, node, span))
		}
	}
	return v
}

func newCaption(t *state.Trace, i, inFlight int) caption {
	c := caption{
		span: span{i, i + 1}, Event: "the nodes start", Looping: i > len(t.Steps)-t.Loop,
		Counts: fmt.Sprintf("%s sent, %d in flight", render.Count(t.Before(i).Sent, "message"), inFlight),
	}
	if i > 0 {
		before, step := t.Before(i-1), t.Steps[i-1]
		c.Event, c.Effects = render.Event(t.System, before, step.Event), render.OutwardEffects(t.System, before, step)
	}
	return c
}

func newCard(t *state.Trace, node int, s span) card {
	system, was, now := t.System, t.Before(max(0, s.From-1)).Nodes[node], t.Before(s.From).Nodes[node]
	status := render.Status(system, node, now.Local)
	c := card{
		span: s, Name: render.Node(system, node), Acted: s.From > 0 && t.Steps[s.From-1].Node == node,
		Status: nodeview.Field{Text: status, Changed: status != render.Status(system, node, was.Local)},
		Fields: nodeview.Fields(was.Local, now.Local),
	}
	for port, channel := range now.Inbox {
		if text := contents(channel, inFull); text != "" {
			from := strings.Replace(render.Link(system, node, protocols.Port(port)), " to "+c.Name, "", 1)
			c.Inbox = append(c.Inbox, nodeview.Field{Name: from + ":", Text: text, Changed: !sameChannel(channel, was.Inbox[port])})
		}
	}
	return c
}

// contents lists a channel's messages, oldest first, each run of equal ones once.
func contents(channel state.Channel, word func(state.Message) string) string {
	var texts []string
	if channel.Cut {
		texts = append(texts, "✗ cut")
	}
	for rest := channel.Messages; len(rest) > 0; {
		text, run := cmp.Or(word(rest[0]), `""`), 1
		for run < len(rest) && rest[run].SameBody(rest[0]) {
			run++
		}
		if run > 1 {
			text += fmt.Sprintf(" ×%d", run)
		}
		texts, rest = append(texts, text), rest[run:]
	}
	return strings.Join(texts, ", ")
}

func inFull(m state.Message) string { return render.Clean(m.Text()) }
