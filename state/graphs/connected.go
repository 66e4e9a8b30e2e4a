// Package graphs makes the networks for protocols that run on any graph: from
// text, by the name of a shape, or every one of a size.
package graphs

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// MaxEveryOrder is the largest size at which [For] gives every order of the weights.
const MaxEveryOrder = 4

// The largest sizes that [numbered] and [weighted] take.
const (
	maxNumbered = 6
	maxWeighted = 7
)

// For returns the graphs that stand for every one of n nodes in a check of p,
// those with the fewest edges first.
//
// These are all the connected graphs in every numbering, for n up to 6. If p is
// Weighted, they are one numbering of each with orders of its weights, for n up to 7.
func For(p protocols.Protocol, n int) ([][]state.Edge, error) {
	if p.Weighted {
		return weighted(n)
	}
	return numbered(n)
}

// numbered returns every connected graph on the nodes 0 to n-1. A node's number
// is its label, so each numbering of a shape is a graph of its own. The edges are
// sorted by their ends, and weigh 1 to E.
func numbered(n int) ([][]state.Edge, error) {
	if err := checkSize(n, maxNumbered); err != nil {
		return nil, err
	}
	pairs := complete(n)
	var all [][]state.Edge
	for set := range uint(1) << len(pairs) {
		if connected(n, pairs, set) {
			all = append(all, weigh(pairs, set, nil, [][]int{rising(bits.OnesCount(set))})...)
		}
	}
	return sparseFirst(all), nil
}

func checkSize(n, most int) error {
	if n < 1 || n > most {
		return fmt.Errorf("every connected graph can be checked for 1 to %d nodes, not %d: give one graph instead", most, n)
	}
	return nil
}

func sparseFirst(all [][]state.Edge) [][]state.Edge {
	slices.SortStableFunc(all, func(a, b []state.Edge) int { return len(a) - len(b) })
	return all
}

// weighted returns every connected graph on n nodes, up to isomorphism, with
// the weights 1 to E on its E edges.
//
// Up to [MaxEveryOrder] nodes, each graph comes with every order of the
// weights. Beyond, it comes with two: rising and falling along its edges,
// which are sorted by their ends. Of weighted graphs that differ only in how
// their nodes are numbered, one is given.
func weighted(n int) ([][]state.Edge, error) {
	if err := checkSize(n, maxWeighted); err != nil {
		return nil, err
	}
	pairs := complete(n)
	renumberings := renumberings(n, pairs)
	var all [][]state.Edge
	// Bit i of a set stands for pairs[i].
	seen := make([]bool, 1<<len(pairs))
	for set := range uint(len(seen)) {
		if seen[set] {
			continue
		}
		var symmetries [][]int
		for _, moves := range renumberings {
			image := moved(set, moves)
			if seen[image] = true; image == set {
				symmetries = append(symmetries, moves)
			}
		}
		if connected(n, pairs, set) {
			all = append(all, weigh(pairs, set, symmetries, weightOrders(n, bits.OnesCount(set)))...)
		}
	}
	return sparseFirst(all), nil
}

// renumberings says, for each permutation of the nodes, where it takes each pair.
func renumberings(n int, pairs []state.Edge) [][]int {
	all := permutations(n)
	for i, to := range all {
		all[i] = make([]int, len(pairs))
		for j, e := range pairs {
			all[i][j] = slices.Index(pairs, state.Edge{A: min(to[e.A], to[e.B]), B: max(to[e.A], to[e.B])})
		}
	}
	return all
}

func moved(set uint, moves []int) (image uint) {
	for ; set != 0; set &= set - 1 {
		image |= 1 << moves[bits.TrailingZeros(set)]
	}
	return image
}

func connected(n int, pairs []state.Edge, set uint) bool {
	reached := 1
	for range n {
		for i, e := range pairs {
			if ends := 1<<e.A | 1<<e.B; set>>i&1 == 1 && reached&ends != 0 {
				reached |= ends
			}
		}
	}
	return reached == 1<<n-1
}

// weightOrders lists the ways to rank the edges, from 0.
func weightOrders(n, edges int) [][]int {
	if n <= MaxEveryOrder {
		return permutations(edges)
	}
	falling := rising(edges)
	slices.Reverse(falling)
	return [][]int{rising(edges), falling}
}

func rising(edges int) []int {
	order := make([]int, edges)
	for i := range order {
		order[i] = i
	}
	return order
}

// weigh gives the graph each order of weights that is not the image of an
// earlier one under one of its symmetries.
func weigh(pairs []state.Edge, set uint, symmetries, orders [][]int) [][]state.Edge {
	var graphs [][]state.Edge
	seen := map[string]bool{}
	for _, order := range orders {
		var edges []state.Edge
		weights := make([]byte, len(pairs))
		for i, e := range pairs {
			if set>>i&1 == 1 {
				e.Weight = order[len(edges)] + 1
				edges, weights[i] = append(edges, e), byte(e.Weight)
			}
		}
		if seen[string(weights)] {
			continue
		}
		graphs = append(graphs, edges)
		for _, moves := range symmetries {
			image := make([]byte, len(pairs))
			for i, weight := range weights {
				image[moves[i]] = weight
			}
			seen[string(image)] = true
		}
	}
	return graphs
}

// permutations lists the orders of 0 to n-1, the ascending one first.
func permutations(n int) [][]int {
	if n == 0 {
		return [][]int{nil}
	}
	var all [][]int
	for _, shorter := range permutations(n - 1) {
		for at := n - 1; at >= 0; at-- {
			all = append(all, slices.Insert(slices.Clone(shorter), at, n-1))
		}
	}
	return all
}
