package nodeview

import (
	"strings"

	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/state"
)

// A Text writes the states of one system, one after another. A step changes few
// nodes, so it remembers the lines of each.
type Text struct {
	system *state.System
	nodes  []written
}

type written struct {
	was, now *state.Cell
	lines    string
}

// NewText returns a Text for the states of sys.
func NewText(sys *state.System) *Text { return &Text{sys, make([]written, sys.Model.N)} }

// Of returns every node of now with its tables, then the channels. A star marks
// what differs from was.
func (t *Text) Of(was, now *state.State) string {
	var b strings.Builder
	for i, cell := range now.Nodes {
		last := &t.nodes[i]
		if last.was != was.Nodes[i] || last.now != cell {
			*last = written{was.Nodes[i], cell, nodeText(t.system, i, was.Nodes[i].Local, cell.Local)}
		}
		b.WriteString(last.lines)
	}
	return b.String() + render.Channels(t.system, now)
}

func nodeText(sys *state.System, node int, was, now state.Local) string {
	var scalars []string
	var tables string
	for _, f := range Fields(was, now) {
		if f.Table == nil {
			scalars = append(scalars, f.Name+star(f.Changed)+" = "+f.Text)
		} else {
			tables += tableText(f)
		}
	}
	line := []string{render.Node(sys, node), render.Status(sys, node, now), strings.Join(scalars, ", ")}
	return render.Table("  ", [][]string{line}) + tables
}

func tableText(f Field) string {
	rows := [][]string{append([]string{f.Name + star(f.Changed) + ":"}, f.Table.Columns...)}
	for _, row := range f.Table.Rows {
		rows = append(rows, append([]string{strings.Repeat(" ", len(f.Name)) + star(row.Changed)}, row.Cells...))
	}
	return render.Table("      ", rows)
}

func star(changed bool) string {
	if changed {
		return "*"
	}
	return ""
}
