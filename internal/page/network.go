package page

import (
	"fmt"
	"strconv"

	"github.com/mc/mc/internal/page/diagram"
	"github.com/mc/mc/internal/page/svg"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

const (
	nodeRadius = 15
	// mostIdleLinks is how many channels can be drawn before they are a blur.
	// Past it, a channel is drawn only while it holds something.
	mostIdleLinks = 160
	// mostChips is how many channels can show their contents at once. Past it,
	// only those that the step has changed do.
	mostChips = 30
)

// A network is the picture of a ring or graph being drawn: its nodes lie
// clockwise on a circle about the origin.
type network struct {
	*state.Trace
	radius       float64
	links        int
	wires, chips *svg.Element
}

func drawNetwork(t *state.Trace, spans [][]span) *svg.Element {
	n := network{Trace: t, radius: max(115, 10*float64(t.System.Model.N)), wires: svg.New("g", ""), chips: svg.New("g", "")}
	var ends []state.Slot
	for node, links := range t.System.In {
		for port, link := range links {
			if link.Exists() {
				ends = append(ends, state.Slot{Node: node, Port: protocols.Port(port)})
			}
		}
	}
	n.links = len(ends)
	for _, end := range ends {
		n.channel(end.Node, end.Port, channelSpans(t, end.Node, end.Port, spans[end.Node]))
	}
	if n.links > mostChips {
		n.chips.Set("class", "crowded")
	}
	root := n.frame().Add(n.wires)
	for node := range t.System.Labels {
		for _, s := range spans[node] {
			root.Add(n.node(node, s))
		}
	}
	return root.Add(n.chips)
}

// frame returns an empty picture with room round each node for its status.
func (n network) frame() *svg.Element {
	margin := svg.Point{X: 108, Y: 42}
	if n.System.Protocol.Topology == protocols.CompleteWithSelf || n.System.Model.N <= 2 {
		margin = margin.Plus(0, 14)
	}
	from, to := n.at(0), n.at(0)
	for node := range n.System.Labels {
		at := n.at(node)
		from, to = svg.Point{X: min(from.X, at.X), Y: min(from.Y, at.Y)}, svg.Point{X: max(to.X, at.X), Y: max(to.Y, at.Y)}
	}
	return svg.Root("network", render.Network(n.System), from.Plus(-margin.X, -margin.Y), to.Plus(margin.X, margin.Y))
}

func (n network) angle(node int) float64 {
	size := float64(n.System.Model.N)
	if size == 2 || size == 4 { // side by side, or as a square
		return (float64(node) - 0.5) / size
	}
	return float64(node) / size
}

func (n network) at(node int) svg.Point { return svg.Point{}.Around(n.radius, n.angle(node)) }

func (s span) group(class string) *svg.Element {
	return svg.New("g", "timed "+class).Int("data-from", s.From).Int("data-until", s.Until)
}

func (n network) node(node int, s span) *svg.Element {
	cell, label, at := n.Before(s.From).Nodes[node], n.System.Labels[node], n.at(node)
	class, status := "node", ""
	switch {
	case cell.Down:
		class, status = "node down", "down"
	case cell.Decided && cell.Leader == label:
		class, status = "node leader", "★ leader"
	case cell.Decided:
		status = fmt.Sprintf("follows %d", cell.Leader)
	}
	if s.From > 0 && n.Steps[s.From-1].Node == node {
		class += " acted"
	}
	body := svg.Circle("body", at, nodeRadius)
	if cell.Halted {
		body = svg.Polygon("body", at, nodeRadius*1.3, 4, 1.0/8)
	}
	place, anchor := at.Around(nodeRadius+11, n.angle(node)), svg.Middle
	switch {
	case n.System.Protocol.Topology == protocols.CompleteWithSelf && n.System.Model.N <= 8: // its own channel is outside it
		place = at.Plus(0, nodeRadius+10)
	case at.X > n.radius/4:
		anchor = svg.Start
	case at.X < -n.radius/4:
		anchor = svg.End
	}
	return s.group(class).Add(body, svg.Text("name", at, svg.Middle, strconv.Itoa(label)), svg.Text("status", place, anchor, status)).
		Tip(render.Node(n.System, node) + ": " + render.Status(n.System, node, cell.Local))
}

// course returns the curve of the channel behind a port, and where its contents go.
func (n network) course(node int, port protocols.Port) (from, via, to, chip svg.Point) {
	sender, topology := n.System.In[node][port].Node, n.System.Protocol.Topology
	from, to = n.at(sender), n.at(node)
	if sender == node {
		out := n.angle(node)
		if topology.IsRing() && port == protocols.Next {
			out += 0.5
		}
		return from.Around(nodeRadius, out-0.09), from.Around(nodeRadius+34, out), from.Around(nodeRadius+1, out+0.09), from.Around(nodeRadius+27, out)
	}
	length := from.Distance(to)
	bend, along := length*0.09, 0.68 // the two ways between a pair keep apart
	if topology.IsRing() {
		bend, along = max(20, length*0.16), 0.5
	}
	if topology == protocols.TwoWayRing && n.System.Model.N == 2 && port == protocols.Prev {
		bend *= 3
	}
	via = from.Toward(to, length/2, bend)
	chip = from.Mix(via, along).Mix(via.Mix(to, along), along)
	return from.Toward(via, nodeRadius, 0), via, to.Toward(via, nodeRadius+3, 0), chip
}

func (n network) channel(node int, port protocols.Port, spans []span) {
	from, via, to, chip := n.course(node, port)
	wire := []*svg.Element{svg.Curve("wire", from, via, to), svg.Arrowhead("tip", via, to)}
	name := render.Link(n.System, node, port)
	if n.System.Protocol.Topology == protocols.Graph {
		name += fmt.Sprintf(" (weight %d)", n.System.In[node][port].Weight)
	}
	if n.links <= mostIdleLinks {
		n.wires.Add(svg.New("g", "idle", wire...).Tip(name))
	}
	for _, s := range spans {
		channel, class := n.Before(s.From).Nodes[node].Inbox[port], "busy"
		if channel.Cut {
			class = "cut"
		}
		if text := n.summary(channel); text != "" {
			half := svg.Width(text)/2 + 3
			n.wires.Add(s.group(class).Add(wire...))
			n.chips.Add(s.group(class).Tip(name+": "+contents(channel, inFull)).
				Add(svg.Rect("chip", chip.Plus(-half, -8), chip.Plus(half, 8)).Int("rx", 4), svg.Text("", chip, svg.Middle, text)))
		}
	}
}

// summary gives as much of a channel's contents as there is room for. The
// receiver's card has all of it.
func (n network) summary(channel state.Channel) string {
	columns := 4
	switch {
	case n.links <= 4:
		columns = 22
	case n.links <= 8:
		columns = 12
	case n.links <= 16:
		columns = 6
	}
	switch text := contents(channel, diagram.Brief); {
	case svg.Fit(text, columns) == text:
		return text
	case channel.Cut:
		return "✗"
	default:
		return fmt.Sprintf("×%d", len(channel.Messages))
	}
}
