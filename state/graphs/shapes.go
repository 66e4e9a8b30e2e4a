package graphs

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/spell"
	"github.com/mc/mc/state"
)

var (
	shapeSyntax = pattern(`^([a-z]+)\s*(?:[:= ]\s*(.*)|(\d[\dx]*))?$`)
	gridSyntax  = pattern(`^(\d+)\s*[x×*]\s*(\d+)$`)
)

// shape returns the edges of a named shape, without weights.
func shape(name, size string) ([]state.Edge, error) {
	if name == "grid" {
		return sizedGrid(size)
	}
	least, build := 2, path
	switch name {
	case "path", "line":
	case "ring", "cycle":
		least, build = 3, ring
	case "star":
		build = star
	case "complete":
		build = complete
	default:
		return nil, spell.Unknown("graph shape", name, []string{"path", "ring", "star", "complete", "grid"})
	}
	n, err := strconv.Atoi(size)
	if err != nil || n < least || n > state.MaxNodes {
		return nil, fmt.Errorf("%s needs a number of nodes from %d to %d, as in %[1]s:4, not %[4]q", name, least, state.MaxNodes, size)
	}
	return build(n), nil
}

func sizedGrid(size string) ([]state.Edge, error) {
	var rows, columns int
	if m := gridSyntax().FindStringSubmatch(strings.TrimSpace(size)); m != nil {
		rows, _ = strconv.Atoi(m[1]) // the largest int, if there are too many digits
		columns, _ = strconv.Atoi(m[2])
	}
	if n := min(rows, state.MaxNodes+1) * min(columns, state.MaxNodes+1); n < 2 || n > state.MaxNodes {
		return nil, fmt.Errorf("grid needs rows and columns that make 2 to %d nodes, as in grid:2x3, not %q", state.MaxNodes, size)
	}
	return grid(rows, columns), nil
}

func grid(rows, columns int) []state.Edge {
	var edges []state.Edge
	for node := range rows * columns {
		if (node+1)%columns != 0 {
			edges = append(edges, state.Edge{A: node, B: node + 1})
		}
		if node/columns+1 < rows {
			edges = append(edges, state.Edge{A: node, B: node + columns})
		}
	}
	return edges
}

func path(n int) []state.Edge { return grid(1, n) }

func ring(n int) []state.Edge { return append(path(n), state.Edge{A: n - 1, B: 0}) }

func star(n int) []state.Edge {
	var edges []state.Edge
	for leaf := 1; leaf < n; leaf++ {
		edges = append(edges, state.Edge{B: leaf})
	}
	return edges
}

func complete(n int) []state.Edge {
	var edges []state.Edge
	for a := range n {
		for b := a + 1; b < n; b++ {
			edges = append(edges, state.Edge{A: a, B: b})
		}
	}
	return edges
}
