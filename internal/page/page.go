// Package page writes a result as one HTML file that opens offline.
//
// All of it is drawn here, in Go. A part that holds for only some steps of a
// schedule says which, and the script merely shows and hides such parts.
package page

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"github.com/mc/mc/internal/page/diagram"
	"github.com/mc/mc/internal/page/svg"
)

//go:embed assets
var assets embed.FS

// A document is a page: what was checked and the verdict, then tables and
// figures, then the schedules that they link to.
type document struct {
	Title    string
	Lead     []string
	Verdict  cell
	Sections []section
	Exhibits []exhibit
}

// An exhibit is a schedule on a page.
type exhibit struct {
	Schedule
	ID string
	// SameAs, if set, is the ID of one with the same steps, whose viewer it borrows.
	SameAs string
}

type section struct {
	Heading string
	Figures []figure
	Columns []string
	Rows    [][]cell
	Notes   []string
}

type figure struct {
	Picture *svg.Element
	Caption string
}

// A cell is a text, which may lead to a schedule. Class is a verdict, or empty.
type cell struct{ Text, Class, Link string }

func cells(texts ...string) []cell {
	row := make([]cell, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

// show adds a schedule to the page, and returns the link to it, or "" if it has
// no trace.
func (d *document) show(s Schedule) string {
	if s.Trace == nil {
		return ""
	}
	name := regexp.MustCompile(`[^\w-]+`).ReplaceAllString(s.Name, "-")
	id := name
	for n := 2; id == "" || slices.ContainsFunc(d.Exhibits, func(e exhibit) bool { return e.ID == id }); n++ {
		id = fmt.Sprintf("%s-%d", name, n)
	}
	d.Exhibits = append(d.Exhibits, exhibit{Schedule: s, ID: id})
	return id
}

// showExtremes shows the worst and the best schedule of a check, and returns
// their links. Where delays change nothing, the two are one.
func (d *document) showExtremes(worst, best Schedule) (toWorst, toBest string) {
	toWorst, toBest = d.show(worst), d.show(best)
	if toWorst != "" && toBest != "" && sameSteps(worst.Trace, best.Trace) {
		d.Exhibits[len(d.Exhibits)-1].SameAs = toWorst
	}
	return toWorst, toBest
}

func (d *document) html() ([]byte, error) {
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"diagramStyle": func() template.CSS { return template.CSS(diagram.Style) }, //nolint:gosec // our own file
		"where":        where,
		"viewer":       newViewer, // each is made when its turn comes, and is garbage once written
	}).ParseFS(assets, "assets/*")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.Execute(&out, d)
	return out.Bytes(), err
}
