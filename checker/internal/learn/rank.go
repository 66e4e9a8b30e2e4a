package learn

import (
	"cmp"
	"slices"

	"github.com/mc/mc/checker/internal/graph"
	"github.com/mc/mc/state/memo"
)

// A rank is a number for each global state that every known step raises. Taking
// states in its order, the search meets every way into a state before it leaves
// it: one pass gives exact costs, and finished states need not be remembered.
//
// It is a sum over the nodes. Each pending event (a message, a timer, an offer, a
// poll) has a weight, which is taken off. A step that stays within a strongly
// connected set of local states must be paid for by the weight of the event that
// it uses up; any other is paid for by the rank of the set that it moves to.
//
// The search checks every edge that it takes, so a wrong rank costs time but never a verdict.
type ranker struct {
	memo       *memo.Memo
	automata   []*automaton
	components [][]uint32
	// circling lists, for each pending event, its steps within a component.
	circling map[pending][]*memo.Outcome
	weights  map[pending]int64
	failed   bool
}

type pending struct {
	node  int
	event *memo.Event
}

const (
	weighing  = -1 // a weight that is being worked out
	maxWeight = memo.FaultRank >> 24
)

func (l *Learner) rank(automata []*automaton) bool {
	r := &ranker{memo: l.memo, automata: automata, circling: map[pending][]*memo.Outcome{}, weights: map[pending]int64{}}
	for node := range automata {
		r.divide(node)
	}
	for p := range r.circling {
		r.weigh(p)
	}
	if r.failed {
		return false
	}
	for node := range automata {
		r.rankLocals(node)
		l.memo.Nodes[node].Weights = map[*memo.Event]int64{}
	}
	for p, weight := range r.weights {
		l.memo.Nodes[p.node].Weights[p.event] = weight
	}
	return true
}

func (r *ranker) divide(node int) {
	a, g := r.automata[node], graph.New(nil)
	for i := range a.locals {
		var edges []graph.Edge
		for o := range a.outcomes(i) {
			edges = append(edges, graph.Edge{To: uint32(a.number[o.Next])})
		}
		g.AddState(0, edges)
	}
	component := g.Components()
	r.components = append(r.components, component)
	for i := range a.locals {
		for o := range a.outcomes(i) {
			if p := (pending{node, o.Reaction.Event}); component[a.number[o.Next]] == component[i] {
				r.circling[p] = append(r.circling[p], o)
			}
		}
	}
}

// weigh returns the least weight that pays for each of an event's circling steps.
func (r *ranker) weigh(p pending) int64 {
	weight, known := r.weights[p]
	if !known {
		r.weights[p] = weighing
		for _, o := range r.circling[p] {
			weight = max(weight, r.price(p.node, o))
		}
		r.weights[p] = weight
	}
	if weight == weighing || weight > maxWeight {
		r.failed = true
		return 0
	}
	return weight
}

// price is what a step must gain: one, and the weight of all that it leaves pending.
func (r *ranker) price(node int, o *memo.Outcome) int64 {
	price := int64(1)
	for _, send := range o.Sends {
		price += r.weigh(pending{r.memo.System.Out[node][send.Port].Node, send.Event})
	}
	before := r.memo.Pending(o.Reaction.From)
	for _, e := range r.memo.Pending(o.Next) {
		if e == o.Reaction.Event || !slices.Contains(before, e) {
			price += r.weigh(pending{node, e})
		}
	}
	return price
}

func (r *ranker) rankLocals(node int) {
	a, component := r.automata[node], r.components[node]
	order := make([]int, len(a.locals))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, k int) int { return cmp.Compare(component[k], component[i]) })
	ranks := make([]int64, len(a.locals)) // by component
	for _, i := range order {
		for o := range a.outcomes(i) {
			if to := component[a.number[o.Next]]; to != component[i] {
				ranks[to] = max(ranks[to], ranks[component[i]]+r.price(node, o)-r.weigh(pending{node, o.Reaction.Event}))
			}
		}
		local := a.locals[i]
		local.Rank = ranks[component[i]]
		for _, e := range r.memo.Pending(local) {
			local.Rank -= r.weigh(pending{node, e})
		}
	}
}
