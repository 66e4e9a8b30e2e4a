// Package svg builds pictures as trees of elements. Whatever text goes into
// one comes out as text, both in a file of its own and inside a page.
package svg

import (
	"encoding/xml"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/mc/mc/internal/render"
)

// An Element is a node of a picture.
type Element struct {
	name string
	// attributes and text are kept as they will be written, since a long schedule has millions.
	attributes []byte
	text       string
	children   []*Element
}

// New returns an element with a class, which may be empty, and children.
func New(name, class string, children ...*Element) *Element {
	e := &Element{name: name, children: children}
	if class != "" {
		e.Set("class", class)
	}
	return e
}

// Set adds an attribute, and returns e.
func (e *Element) Set(name, value string) *Element {
	e.attributes = append(append(append(e.attributes, ' '), name...), `="`...)
	e.attributes = append(append(e.attributes, escape(value)...), '"')
	return e
}

func escape(text string) string {
	special := func(r rune) bool {
		return r < ' ' || r > '~' || r == '<' || r == '>' || r == '&' || r == '"' || r == '\''
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder never fails
	return escaped.String()
}

// Int adds an attribute that is a whole number, and returns e.
func (e *Element) Int(name string, value int) *Element { return e.Set(name, strconv.Itoa(value)) }

// Add appends children, and returns e.
func (e *Element) Add(children ...*Element) *Element {
	e.children = append(e.children, children...)
	return e
}

// Say sets the element's text, and returns e.
func (e *Element) Say(text string) *Element {
	e.text = escape(text)
	return e
}

// Tip adds the text that shows under the pointer, and returns e.
func (e *Element) Tip(text string) *Element { return e.Add(New("title", "").Say(text)) }

// Markup returns the element as XML, which is also valid inside HTML.
func (e *Element) Markup() template.HTML {
	return template.HTML(e.AppendMarkup(nil)) //nolint:gosec // all text is escaped
}

// AppendMarkup appends what [Element.Markup] returns.
func (e *Element) AppendMarkup(out []byte) []byte { return e.write(slices.Grow(out, e.size())) }

func (e *Element) size() int {
	size := len("<></>") + 2*len(e.name) + len(e.attributes) + len(e.text)
	for _, child := range e.children {
		size += child.size()
	}
	return size
}

func (e *Element) write(out []byte) []byte {
	out = append(append(append(out, '<'), e.name...), e.attributes...)
	out = append(append(out, '>'), e.text...)
	for _, child := range e.children {
		out = child.write(out)
	}
	return append(append(append(out, "</"...), e.name...), '>')
}

// A Point is a place, or the way from one place to another.
type Point struct{ X, Y float64 }

// Plus returns p moved by x and y.
func (p Point) Plus(x, y float64) Point { return Point{p.X + x, p.Y + y} }

// Distance returns how far q is from p.
func (p Point) Distance(q Point) float64 { return math.Hypot(q.X-p.X, q.Y-p.Y) }

// Mix returns the point that lies a share t of the way from p to q.
func (p Point) Mix(q Point, t float64) Point { return p.Plus((q.X-p.X)*t, (q.Y-p.Y)*t) }

// Toward returns the point that is a distance along the way from p to q, and
// a distance aside, to the left of that way.
func (p Point) Toward(q Point, along, aside float64) Point {
	d := max(p.Distance(q), 1e-9)
	x, y := (q.X-p.X)/d, (q.Y-p.Y)/d
	return p.Plus(x*along+y*aside, y*along-x*aside)
}

func (p Point) String() string { return number(p.X) + "," + number(p.Y) }

func number(v float64) string { return strconv.FormatFloat(math.Round(v*10)/10, 'f', -1, 64) }

func (e *Element) at(x, y string, p Point) *Element { return e.Set(x, number(p.X)).Set(y, number(p.Y)) }

// Root returns a picture of what lies between two corners. label stands in for
// it where it cannot be seen.
func Root(class, label string, from, to Point) *Element {
	size := to.Plus(-from.X, -from.Y)
	return New("svg", class).Set("xmlns", "http://www.w3.org/2000/svg").Set("role", "img").Set("aria-label", label).
		Set("viewBox", from.String()+" "+size.String()).at("width", "height", size)
}

// Rect returns the rectangle between two corners.
func Rect(class string, from, to Point) *Element {
	return New("rect", class).at("x", "y", from).at("width", "height", to.Plus(-from.X, -from.Y))
}

// Circle returns a circle.
func Circle(class string, centre Point, radius float64) *Element {
	return New("circle", class).at("cx", "cy", centre).Set("r", number(radius))
}

// Line returns the line through the points.
func Line(class string, points ...Point) *Element {
	return New("path", class).Set("d", "M"+join(points))
}

// Curve returns the curve from one point to another that leans toward a third.
func Curve(class string, from, via, to Point) *Element {
	return New("path", class).Set("d", fmt.Sprintf("M%s Q%s %s", from, via, to))
}

// Polygon returns the regular polygon whose first corner lies from its centre
// at an angle, in turns clockwise from the top.
func Polygon(class string, centre Point, radius float64, corners int, angle float64) *Element {
	points := make([]Point, corners)
	for i := range points {
		points[i] = centre.Around(radius, angle+float64(i)/float64(corners))
	}
	return New("path", class).Set("d", "M"+join(points)+"z")
}

// Around returns the point at a distance from p and at an angle, in turns
// clockwise from the top.
func (p Point) Around(distance, angle float64) Point {
	sin, cos := math.Sincos(2 * math.Pi * angle)
	return p.Plus(distance*sin, -distance*cos)
}

// Arrowhead returns the head of an arrow that comes from one point to its tip.
func Arrowhead(class string, from, tip Point) *Element {
	return New("path", class).Set("d", "M"+join([]Point{tip, tip.Toward(from, 8, 3.2), tip.Toward(from, 8, -3.2)})+"z")
}

// Cross returns an X.
func Cross(class string, centre Point, r float64) *Element {
	return New("path", class).Set("d",
		fmt.Sprintf("M%s %s M%s %s", centre.Plus(-r, -r), centre.Plus(r, r), centre.Plus(-r, r), centre.Plus(r, -r)))
}

func join(points []Point) string {
	words := make([]string, len(points))
	for i, p := range points {
		words[i] = p.String()
	}
	return strings.Join(words, " ")
}

// An Anchor says which part of a text is at its point.
type Anchor string

// The anchors.
const (
	Start  Anchor = "start"
	Middle Anchor = "middle"
	End    Anchor = "end"
)

// Text returns a line of text whose middle is at the height of p.
func Text(class string, p Point, anchor Anchor, text string) *Element {
	return New("text", class).at("x", "y", p.Plus(0, 4)).Set("text-anchor", string(anchor)).Say(text)
}

// ColumnWidth is the width of a character in the pictures' font, 11px monospace.
const ColumnWidth = 6.7

// Width returns the room that a text takes.
func Width(text string) float64 { return ColumnWidth * float64(render.Width(text)) }

// Fit shortens a text to so many columns, ending it with an ellipsis if it must.
func Fit(text string, columns int) string {
	if render.Width(text) <= columns {
		return text
	}
	end := 0
	for g := uniseg.NewGraphemes(text); g.Next() && g.Width() < columns; columns -= g.Width() {
		_, end = g.Positions()
	}
	return text[:end] + "…"
}
