package diagram

import (
	_ "embed"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/mc/mc/internal/page/svg"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/state"
)

// Style is the style sheet of a diagram, in light colours.
//
//go:embed diagram.css
var Style string

const (
	rowHeight    = 30
	headHeight   = 30
	lineHeight   = 15
	gutter       = 46 // for step numbers on the left, and message counts on the right
	leastWidth   = 340
	labelColumns = 26
)

// A Picture is a diagram in two parts of one width, so that a page can hold the
// lanes' names still while the steps scroll. In Body, data-step is the row that
// a part belongs to, and a message's data-until is the row that it ends in.
type Picture struct {
	Head, Body *svg.Element
	Width      float64
}

// A drawing is a story being laid out. Lane 0 is at x = 0 and the start at y = 0.
type drawing struct {
	*story
	gap         float64 // between lanes
	left, right float64 // of all that is drawn so far
	bottom      float64
	head, body  []*svg.Element
}

// A Violation says in a sentence what is wrong after a step.
type Violation struct {
	Step int
	Text string
}

// Draw draws t, with its violations marked.
func Draw(t *state.Trace, violations []Violation) Picture {
	d := draw(t, violations)
	return Picture{
		Head:  d.root("The nodes", -rowHeight/2-headHeight, -rowHeight/2).Add(d.head...),
		Body:  d.root(title(t), -rowHeight/2, d.bottom).Add(d.body...),
		Width: d.right - d.left,
	}
}

// SVG returns the diagram as a file of its own.
func SVG(t *state.Trace, violations []Violation) []byte {
	d := draw(t, violations)
	lines := d.wrap(title(t))
	top := -rowHeight/2 - headHeight - float64(len(lines))*lineHeight - 8
	root := d.root(title(t), top, d.bottom).Add(
		svg.New("style", "").Say(Style),
		svg.Rect("paper", svg.Point{X: d.left, Y: top}, svg.Point{X: d.right, Y: d.bottom}))
	for i, line := range lines {
		root.Add(svg.Text("", svg.Point{X: d.left + 8, Y: top + float64(i+1)*lineHeight}, svg.Start, line))
	}
	return append(root.Add(d.head...).Add(d.body...).AppendMarkup([]byte(xml.Header)), '\n')
}

func title(t *state.Trace) string {
	return fmt.Sprintf("%s on %s, %s channels", render.Clean(t.System.Protocol.Name), render.Network(t.System), t.System.Model.Channels)
}

func draw(t *state.Trace, violations []Violation) *drawing {
	n := float64(t.System.Model.N)
	d := &drawing{story: tell(t), gap: max(60, min(130, 320/n))}
	for _, label := range t.System.Labels {
		d.gap = max(d.gap, svg.Width("node "+strconv.Itoa(label))+10)
	}
	d.left, d.right = -d.gap/2, d.gap*(n-0.5)
	arrows, events := d.arrows(), d.events() // their labels settle the width
	margin := gutter + max(0, leastWidth-(d.right-d.left)-2*gutter)/2
	d.left, d.right, d.bottom = d.left-margin, d.right+margin, d.at(0, d.rows).Y-rowHeight/2
	d.head = d.names()
	d.body = []*svg.Element{d.bands(), d.lanes(), arrows, events}
	if t.Loop > 0 {
		d.footnote("looped", "↺ "+d.repeats())
	}
	for _, violation := range violations {
		d.footnote("bad", "✗ "+violation.Text)
		d.body = append(d.body, d.band("violation", violation.Step, violation.Step))
	}
	d.bottom += lineHeight
	return d
}

func (s *story) repeats() string {
	if s.Loop == 1 {
		return fmt.Sprintf("step %d repeats for ever", len(s.Steps))
	}
	return fmt.Sprintf("steps %d to %d repeat for ever", s.loopStart(), len(s.Steps))
}

func (d *drawing) root(label string, top, bottom float64) *svg.Element {
	return svg.Root("diagram", label, svg.Point{X: d.left, Y: top}, svg.Point{X: d.right, Y: bottom})
}

func (d *drawing) at(node, row int) svg.Point {
	return svg.Point{X: float64(node) * d.gap, Y: float64(row) * rowHeight}
}

func (d *drawing) wrap(text string) []string {
	columns := int((d.right - d.left - 16) / svg.ColumnWidth)
	lines := strings.Split(wordwrap.WrapString(text, uint(max(columns, 0))), "\n")
	for i, line := range lines {
		lines[i] = svg.Fit(line, columns)
	}
	return lines
}

func (d *drawing) footnote(class, text string) {
	for _, line := range d.wrap(text) {
		d.bottom += lineHeight
		d.body = append(d.body, svg.Text(class, svg.Point{X: d.left + 8, Y: d.bottom}, svg.Start, line))
	}
}

// gutters writes on both sides of the height y.
func (d *drawing) gutters(y float64, left, right string) []*svg.Element {
	return []*svg.Element{
		svg.Text("faint", svg.Point{X: d.left + gutter - 6, Y: y}, svg.End, left),
		svg.Text("faint", svg.Point{X: d.right - 8, Y: y}, svg.End, right),
	}
}

func (d *drawing) names() []*svg.Element {
	const y = -(rowHeight + headHeight) / 2
	names := d.gutters(y, "step", "sent")
	for node := range d.System.Labels {
		names = append(names, svg.Text("name", d.at(node, 0).Plus(0, y), svg.Middle, render.Node(d.System, node)))
	}
	return names
}

func (d *drawing) band(class string, first, last int) *svg.Element {
	return svg.Rect(class, d.at(0, first).Plus(d.left+1, 1-rowHeight/2), d.at(0, last).Plus(d.right-1, rowHeight/2-1))
}

// bands draws what lies behind the lanes: the loop, and each row with its
// number and the count of messages so far.
func (d *drawing) bands() *svg.Element {
	bands := svg.New("g", "")
	if d.Loop > 0 {
		bands.Add(d.band("loop", d.loopStart(), len(d.Steps)))
	}
	for row := range len(d.Steps) + 1 {
		number := strconv.Itoa(row)
		if row == 0 {
			number = "start"
		} else if row >= d.loopStart() {
			number = "↺" + number
		}
		bands.Add(svg.New("g", "row", d.band("band", row, row)).Int("data-step", row).
			Add(d.gutters(d.at(0, row).Y, number, strconv.Itoa(d.Before(row).Sent))...))
	}
	return bands
}

// lanes draws each node's line in stretches: running, halted or down.
func (d *drawing) lanes() *svg.Element {
	type stretch struct {
		from  svg.Point
		class string
		ended []*svg.Element // those before it
	}
	var stretches []stretch
	for node, cell := range d.System.Unstarted().Nodes {
		stretches = append(stretches, stretch{from: d.at(node, 0).Plus(0, -rowHeight/2), class: laneClass(cell)})
	}
	for _, m := range d.moments {
		s, at := &stretches[m.Node], d.at(m.Node, m.row)
		if now := laneClass(m.After.Nodes[m.Node]); now != s.class {
			*s = stretch{at, now, append(s.ended, svg.Line(s.class, s.from, at))}
		}
	}
	lanes := svg.New("g", "")
	for _, s := range stretches {
		lanes.Add(s.ended...).Add(svg.Line(s.class, s.from, svg.Point{X: s.from.X, Y: d.bottom}))
	}
	return lanes
}

func laneClass(cell *state.Cell) string {
	switch {
	case cell.Down:
		return "lane down"
	case cell.Halted:
		return "lane halted"
	default:
		return "lane"
	}
}
