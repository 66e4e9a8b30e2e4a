package diagram

import (
	"fmt"
	"slices"

	"github.com/mc/mc/internal/page/svg"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/state"
)

// shortfall is how far from its receiver a message ends if it does not arrive.
const shortfall = 22

// crowd is how many messages can be in flight before their arrows hide the rest.
// Past it they are drawn faintly.
const crowd = 60

// side returns 1 if a channel reaches its receiver from the left, and else -1.
// A node's messages to itself go round on the left.
func side(from, to int) float64 {
	if from <= to {
		return 1
	}
	return -1
}

// course returns where a message's arrow begins, what it leans toward, and
// where it ends.
func (d *drawing) course(f *flight) (from, via, to svg.Point) {
	from, to = d.at(f.From, f.sent), d.at(f.To, f.ended)
	if f.original != nil {
		from = d.place(f.original, f.sent)
	}
	if f.fate != delivered {
		to = to.Plus(-side(f.From, f.To)*shortfall, 0)
	}
	if f.ended == f.sent { // a cut swallows it
		to = to.Plus(0, rowHeight/3)
	}
	via = from.Mix(to, 0.5)
	if f.From == f.To {
		via = via.Plus(-d.gap*0.6, 0)
	}
	return from, via, to
}

// place returns where a message is in a row between its first and its last.
func (d *drawing) place(f *flight, row int) svg.Point {
	from, via, to := d.course(f)
	t := float64(row-f.sent) / float64(f.ended-f.sent)
	return from.Mix(via, t).Mix(via.Mix(to, t), t)
}

func (d *drawing) arrows() *svg.Element {
	class := ""
	if slices.Max(InFlight(d.Trace)) > crowd {
		class = "crowded"
	}
	arrows := svg.New("g", class)
	for _, f := range d.flights {
		arrows.Add(d.arrow(f))
	}
	return arrows
}

func (d *drawing) arrow(f *flight) *svg.Element {
	class := "message " + string(f.fate)
	if f.overtook {
		class += " overtook"
	}
	if f.IsNotice() {
		class += " notice"
	}
	from, via, to := d.course(f)
	if f.fate == delivered {
		to = to.Toward(via, 4, 0)
	}
	g := svg.New("g", class, svg.Curve("shaft", from, via, to)).Int("data-step", f.sent).Int("data-until", f.ended).
		Tip(fmt.Sprintf("%s %s", render.Clean(f.Text()), render.Link(d.System, f.To, f.Port)))
	switch f.fate {
	case lost:
		g.Add(svg.Cross("cross", to, 4))
	case delivered:
		g.Add(svg.Arrowhead("tip", via, to))
	case inFlight:
		g.Add(svg.Arrowhead("tip", via, to)).Add(d.label(d.at(f.To, f.ended), side(f.From, f.To), Brief(f.Message), "in flight")...)
	}
	return g
}

func (d *drawing) events() *svg.Element {
	events := svg.New("g", "")
	for _, m := range d.moments {
		g := svg.New("g", "event "+string(m.Kind), d.mark(m)...).Int("data-step", m.row).Tip(render.Step(d.System, m.before, m.Step))
		at, remark, leaving := d.at(m.Node, m.row), d.remark(m), slices.Concat(m.Sent, m.Added)
		switch {
		case m.Kind == state.Start: // they share a row
			g.Add(d.label(at, 1, "", svg.Fit(remark, int((d.gap-14)/svg.ColumnWidth)))...)
		case m.Message != nil:
			g.Add(d.label(at, side(m.Message.From, m.Node), d.caption(m), remark)...)
		case len(leaving) > 0: // away from what it sends
			g.Add(d.label(at, side(leaving[0].To, m.Node), d.caption(m), remark)...)
		default:
			g.Add(d.label(at, 1, d.caption(m), remark)...)
		}
		events.Add(g)
	}
	return events
}

// mark gives each kind of event a shape of its own.
func (d *drawing) mark(m moment) []*svg.Element {
	at := d.at(m.Node, m.row)
	var marks []*svg.Element
	switch was := m.before.Nodes[m.Node]; {
	case m.Stop != nil:
		return []*svg.Element{svg.Polygon("stop", at, 7, 8, 1.0/16)}
	case m.Kind == state.Drop: // its arrow has the cross
	case m.Kind == state.Duplicate:
		marks = append(marks, svg.Circle("hollow", d.place(d.byID[m.Message.ID], m.row), 3.5))
	case m.Kind == state.Crash:
		marks = append(marks, svg.Cross("cross", at, 7))
	case m.Kind == state.Restart:
		marks = append(marks, svg.Polygon("dot", at, 7, 3, 0.5))
	case m.Kind == state.Timeout:
		marks = append(marks, svg.Polygon("dot", at, 7, 4, 0))
	case m.Kind == state.Cut || m.Kind == state.Heal:
		marks = append(marks, svg.Line("cross", at.Plus(-6, 4), at.Plus(6, -4)))
	case m.Kind == state.Act || m.Kind == state.Empty:
		marks = append(marks, svg.Polygon("hollow", at, 6, 4, 1.0/8))
	case m.Kind == state.Deliver && was.Idle():
		marks = append(marks, svg.Circle("hollow", at, 3.5))
	default:
		marks = append(marks, svg.Circle("dot", at, 4))
	}
	if m.After.Nodes[m.Node].Halted && !m.before.Nodes[m.Node].Halted {
		marks = append(marks, svg.Line("halt", at.Plus(-7, 7), at.Plus(7, 7)))
	}
	return marks
}

// label writes a caption, and a remark under it, to one side of a point. No two
// steps share a row, so labels never meet. The drawing grows to hold them.
func (d *drawing) label(at svg.Point, side float64, caption, remark string) []*svg.Element {
	anchor := svg.Start
	if side < 0 {
		anchor = svg.End
	}
	if at = at.Plus(side*11, 0); remark != "" {
		at = at.Plus(0, -6)
	}
	var texts []*svg.Element
	for i, text := range []string{caption, remark} {
		if text = svg.Fit(text, labelColumns); text != "" {
			reach := at.X + side*svg.Width(text)
			d.left, d.right = min(d.left, reach), max(d.right, reach)
			texts = append(texts, svg.Text([]string{"label", "label remark"}[i], at.Plus(0, 12*float64(i)), anchor, text))
		}
	}
	return texts
}
