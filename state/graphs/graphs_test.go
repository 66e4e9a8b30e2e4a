package graphs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/protocols/catalog"
	"github.com/mc/mc/state"
	"github.com/mc/mc/state/graphs"
)

func ExampleParse() {
	fmt.Println(graphs.Parse("0-1:2, 1-2, 2-0"))
	fmt.Println(graphs.Parse("star:4"))
	// Output:
	// [{0 1 2} {1 2 1} {2 0 3}] <nil>
	// [{0 1 1} {0 2 2} {0 3 3}] <nil>
}

func TestParse(t *testing.T) {
	for want, texts := range map[string][]string{
		"[{0 1 1} {1 2 2}]": {
			"path:3", " Path: 3\n", "line 3", "path3", "grid:1x3", "GRID:3 × 1", "\ufeff# a comment\r\npath:3\r\n",
			"0-1,1-2", "0-1 1-2", "0 - 1; 1 – 2;", "0 1, 1 2", "0--1\r1--2", "0,1\n\n1,2\n",
		},
		"[{0 1 7} {1 2 -3}]": {
			"0-1:7,1-2:-3", "0-1=7 1-2=-3", "0-1 7, 1-2 -3", "0-1 : 7\n1-2 : -3 # light", "0\t1\t7\n1\t2\t-3", "0\u00a01 7\n1 2 -3",
			"\ufeff\"from\",\"to\",\"weight\"\r\n\"0\",\"1\",\"7\"\r\n1,2,-3,\r\n,,\r\n", "node1;node2;weight\n0; 1; 7\n1; 2; -3",
		},
		"[{0 1 0}]":                 {"0-1:0", "\xff\xfe0\x00-\x001\x00:\x000\x00"},
		"[{0 1 1} {1 2 2} {2 0 3}]": {"ring:3", "cycle:3"},
		"[{0 1 1} {0 2 2} {1 2 3}]": {"complete:3"},

		"[{0 1 1} {0 3 2} {1 2 3} {1 4 4} {2 5 5} {3 4 6} {4 5 7}]": {"grid:2x3"},
	} {
		for _, text := range texts {
			if edges, err := graphs.Parse(text); err != nil || fmt.Sprint(edges) != want {
				t.Errorf("%q: got %v, %v, want %s", text, edges, err, want)
			}
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"\t\n# nothing":                  "has no edges",
		"rnig:4":                         `the nearest is "ring"`,
		"ring":                           "ring needs a number of nodes from 3 to 256",
		"ring:2":                         "from 3 to 256",
		"path:1":                         "from 2 to 256",
		"star:99999999999999999999":      "from 2 to 256",
		"grid:4":                         "as in grid:2x3",
		"grid:4294967296x4294967296":     "2 to 256 nodes",
		"complete:200":                   "more than 10000 edges",
		strings.Repeat("0-1\n", 100_000): "more than 10000 edges",
		"1-2,2-3":                        "numbered from 0",
		"0-1\n\n1-b":                     `line 3 of the graph: "1-b" is not an edge`,
		"0-1:1.5":                        "whole numbers",
		"0;1;1,5":                        "is not an edge",
		"0-1:1,500":                      `"500" is not an edge`,
		"0,,5":                           "is not an edge",
		"0,1,5\n,1,2":                    `line 2 of the graph: ",1,2" is not an edge`,
		"0,1,2":                          "write 0-1,1-2 or 0-1:2",
		"from,weight,to\n0,2,1\n1,3,2":   "two nodes and then the weight",
		"id source target\n0 1 2\n1 2 0": "two nodes and then the weight",
		"0-1-2":                          "is not an edge",
		"0-1:12345678901":                "up to 9 digits",
	} {
		if _, err := graphs.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

// The connected graphs on 1 to 7 nodes number 1, 1, 2, 6, 21, 112 and 853 (OEIS
// A001349). On 4 nodes, a graph has E! orders divided by its symmetries: the star
// 1, the path 3, the cycle 3, the paw 12, the diamond 30 and the complete graph 30.
func TestWeighted(t *testing.T) {
	for i, want := range []struct{ shapes, weighted int }{{1, 1}, {1, 1}, {2, 2}, {6, 79}, {21, 40}, {112, 220}, {853, 1703}} {
		all, err := graphs.For(protocols.Protocol{Weighted: true}, i+1)
		if err != nil {
			t.Fatal(err)
		}
		shapes := map[string]bool{}
		for _, edges := range all {
			if _, err := state.NewSystem(catalog.GallagerHumbletSpira().Protocol, state.Model{N: i + 1, Graph: edges}); err != nil {
				t.Errorf("%v: %v", edges, err)
			}
			bare := slices.Clone(edges)
			for j := range bare {
				bare[j].Weight = 0
			}
			shapes[fmt.Sprint(bare)] = true
		}
		if len(shapes) != want.shapes || len(all) != want.weighted {
			t.Errorf("%d nodes: got %d graphs, %d with weights, want %v", i+1, len(shapes), len(all), want)
		}
	}
	for _, n := range []int{0, 8} {
		if _, err := graphs.For(protocols.Protocol{Weighted: true}, n); err == nil {
			t.Errorf("took %d nodes", n)
		}
	}
}

// The connected graphs on 1 to 6 numbered nodes are counted in OEIS A001187.
func TestConnectedGivesEveryNumbering(t *testing.T) {
	for i, want := range []int{1, 1, 4, 38, 728, 26704} {
		all, err := graphs.For(protocols.Protocol{}, i+1)
		distinct := map[string]bool{}
		for _, edges := range all {
			distinct[fmt.Sprint(edges)] = true
		}
		if err != nil || len(all) != want || len(distinct) != want {
			t.Errorf("%d nodes: got %d graphs, %d distinct, and %v; want %d", i+1, len(all), len(distinct), err, want)
		}
	}
	if _, err := graphs.For(protocols.Protocol{}, 7); err == nil {
		t.Error("took a size past the limit")
	}
}
