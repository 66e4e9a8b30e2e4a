package graphs

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/mc/mc/state"
)

// MaxEdges is the most edges that [Parse] takes.
const MaxEdges = 10_000

// unweighted marks an edge whose weight was left out. No weight that is read
// has so many digits.
const unweighted = -1 << 31

var (
	edgeSyntax   = pattern(`^(\d{1,9})(?:\s*[-–—]+\s*|\s+)(\d{1,9})(?:(?:\s*[:=]\s*|\s+)(-?\d{1,9}))?$`)
	numberSyntax = pattern(`^-?\d+$`)
	threeSyntax  = pattern(`^(\d{1,9})[\s,;]+(\d{1,9})[\s,;]+(\d{1,9})$`)
	headerSyntax = pattern(`^\pL\w*(?:[\s,;]+\pL\w*)+[\s,;]*$`)
	// misplaced matches a header with the weight before an end, or an end in third place.
	misplaced = pattern(`(?i)^(?:\w+\W+)?(?:weight|cost|length|distance|w)\b|^\w+\W+\w+\W+(?:from|to|source|target|src|dst|dest|destination)\b`)
)

// pattern compiles at the first use, since most runs read no graph.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// Parse reads a graph, given as a shape or as a list of edges.
//
// The shapes are path:N, ring:N, star:N (node 0 in the middle), complete:N and
// grid:ROWSxCOLUMNS.
//
// An edge is A-B or A-B:WEIGHT, with nodes numbered from 0. Commas, semicolons,
// spaces or line ends part the edges. A line may also give one edge in columns,
// as "A B WEIGHT" or "A,B,WEIGHT", below an optional header. # starts a comment.
//
// Edges without a weight take, in order, the smallest positive numbers that no
// other edge has. Whether the graph is simple and connected is for
// [state.Model.Resolve] to say.
func Parse(text string) ([]state.Edge, error) {
	text, _, err := transform.String(transform.Chain(unicode.BOMOverride(transform.Nop), norm.NFKC), text)
	if err != nil {
		return nil, fmt.Errorf("the graph is not text: %w", err)
	}
	edges, err := read(contentLines(text))
	switch {
	case err != nil:
		return nil, err
	case len(edges) == 0:
		return nil, errors.New("the graph has no edges: give a list such as 0-1,1-2:5 or a shape such as ring:4")
	case len(edges) > MaxEdges:
		return nil, fmt.Errorf("the graph has more than %d edges", MaxEdges)
	case !slices.ContainsFunc(edges, func(e state.Edge) bool { return e.A == 0 || e.B == 0 }):
		return nil, errors.New("the graph has no node 0: nodes are numbered from 0")
	}
	fillWeights(edges)
	return edges, nil
}

// A line is a line of text that is not empty, without its comment.
type line struct {
	number int
	text   string
}

func contentLines(text string) []line {
	var lines []line
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", `"`, "").Replace(text)
	for i, full := range strings.Split(text, "\n") {
		content, _, _ := strings.Cut(full, "#")
		// An empty first cell stays, or the cells after it would be read in its place.
		if content = strings.TrimSpace(strings.TrimRight(content, " \t,;")); content != "" {
			lines = append(lines, line{i + 1, content})
		}
	}
	return lines
}

func read(lines []line) ([]state.Edge, error) {
	if len(lines) == 1 {
		if m := shapeSyntax().FindStringSubmatch(strings.ToLower(lines[0].text)); m != nil {
			edges, err := shape(m[1], m[2]+m[3])
			for i := range edges {
				edges[i].Weight = unweighted
			}
			return edges, err
		}
		if m := threeSyntax().FindStringSubmatch(lines[0].text); m != nil {
			return nil, fmt.Errorf("%.40q could be three nodes or one edge: write %[2]s-%[3]s,%[3]s-%[4]s or %[2]s-%[3]s:%[4]s", m[0], m[1], m[2], m[3])
		}
	}
	if len(lines) > 1 && headerSyntax().MatchString(lines[0].text) {
		if misplaced().MatchString(lines[0].text) {
			return nil, fmt.Errorf("line %d of the graph: the columns are %.40q, but must be two nodes and then the weight", lines[0].number, lines[0].text)
		}
		lines = lines[1:]
	}
	var edges []state.Edge
	for _, l := range lines {
		for _, item := range items(l.text) {
			m := edgeSyntax().FindStringSubmatch(item)
			if m == nil {
				return nil, fmt.Errorf("line %d of the graph: %.40q is not an edge: write A-B or A-B:WEIGHT, "+
					"in whole numbers of up to 9 digits", l.number, item)
			}
			if edges = append(edges, edge(m[1], m[2], m[3])); len(edges) > MaxEdges {
				return edges, nil
			}
		}
	}
	return edges, nil
}

// items splits a line into the texts of its edges.
func items(text string) []string {
	cells := strings.Split(strings.ReplaceAll(text, ";", ","), ",")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	if !slices.ContainsFunc(cells, func(cell string) bool { return !numberSyntax().MatchString(cell) }) {
		return []string{strings.Join(cells, " ")}
	}
	var items []string
	for _, cell := range cells {
		if words := strings.Fields(cell); !slices.ContainsFunc(words, func(w string) bool { return !edgeSyntax().MatchString(w) }) {
			items = append(items, words...)
		} else {
			items = append(items, cell)
		}
	}
	if !slices.ContainsFunc(items, edgeSyntax().MatchString) {
		return []string{text} // for the error to show the row, and not its first cell
	}
	return items
}

// edge takes numbers that edgeSyntax has matched.
func edge(a, b, weight string) state.Edge {
	e := state.Edge{Weight: unweighted}
	e.A, _ = strconv.Atoi(a)
	e.B, _ = strconv.Atoi(b)
	if weight != "" {
		e.Weight, _ = strconv.Atoi(weight)
	}
	return e
}

func fillWeights(edges []state.Edge) {
	taken := map[int]bool{}
	for _, e := range edges {
		taken[e.Weight] = true
	}
	next := 1
	for i, e := range edges {
		if e.Weight != unweighted {
			continue
		}
		for taken[next] {
			next++
		}
		edges[i].Weight, taken[next] = next, true
	}
}
