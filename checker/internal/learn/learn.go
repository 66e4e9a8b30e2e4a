// Package learn reads facts off the memo: which ports a local state can still
// send on, which messages can no longer matter, and a rank that every step
// raises.
//
// While the memo is still filling they are guesses. A pass of the search that
// used them counts only if they still stand on the memo that the pass left.
package learn

import (
	"sync/atomic"

	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state/memo"
)

// maxProbes bounds, for each node, its local states times the messages that
// might be inert. Past it, none is taken to be.
const maxProbes = 1 << 20

// A Learner makes guesses from one memo. Nothing else may be using the memo
// during its calls.
type Learner struct {
	memo            *memo.Memo
	workers, learnt int
}

// New returns a learner that has learnt nothing.
func New(m *memo.Memo, workers int) *Learner { return &Learner{memo: m, workers: workers} }

// Unlearnt counts the memo's reactions that have not been learnt.
func (l *Learner) Unlearnt() int { return len(l.memo.Reactions()) - l.learnt }

// An automaton is one node's local states, joined by the given reactions.
// Starts and crashes add states but no edges: nothing is reduced while one can
// still happen.
type automaton struct {
	locals    []*memo.Local
	number    map[*memo.Local]int
	reactions [][]*memo.Reaction // by the state that they leave
	before    [][]int            // the other states that lead to each
}

func (a *automaton) add(l *memo.Local) int {
	i, ok := a.number[l]
	if !ok {
		i = len(a.locals)
		a.number[l], a.locals = i, append(a.locals, l)
		a.reactions, a.before = append(a.reactions, nil), append(a.before, nil)
	}
	return i
}

// outcomes yields those that complete, of the reactions that leave state i.
func (a *automaton) outcomes(i int) func(func(*memo.Outcome) bool) {
	return func(yield func(*memo.Outcome) bool) {
		for _, r := range a.reactions[i] {
			for k := range r.Outcomes {
				if o := &r.Outcomes[k]; o.Next != nil && !yield(o) {
					return
				}
			}
		}
	}
}

func newAutomaton(reactions []*memo.Reaction) *automaton {
	a := &automaton{number: map[*memo.Local]int{}}
	for _, r := range reactions {
		from, edge := a.add(r.From), r.Event.Kind != protocols.OnStart && r.Event.Kind != memo.OnCrash
		if edge {
			a.reactions[from] = append(a.reactions[from], r)
		}
		for _, o := range r.Outcomes {
			if o.Next == nil {
				continue
			}
			if to := a.add(o.Next); edge && to != from {
				a.before[to] = append(a.before[to], from)
			}
		}
	}
	return a
}

// eachNode shares the nodes among the workers.
func (l *Learner) eachNode(job func(node int)) {
	step.Must(step.Share(l.workers, len(l.memo.Nodes), func(_, node int) { job(node) }))
}

// byNode sorts reactions by the node that has them.
func (l *Learner) byNode(reactions []*memo.Reaction) [][]*memo.Reaction {
	sorted := make([][]*memo.Reaction, len(l.memo.Nodes))
	for _, r := range reactions {
		sorted[r.From.Node.Index] = append(sorted[r.From.Node.Index], r)
	}
	return sorted
}

// Learn puts in force what these reactions show; they must include all that
// were learnt before. It guesses for the reduction if reduce is set, and it
// looks for a rank if rank is set, and reports whether it found one.
func (l *Learner) Learn(reactions []*memo.Reaction, reduce, rank bool) (ranked bool) {
	l.learnt = len(reactions)
	own, automata := l.byNode(reactions), make([]*automaton, len(l.memo.Nodes))
	l.eachNode(func(node int) {
		for _, r := range own[node] {
			r.Learnt, r.Inert = true, false
		}
		automata[node], l.memo.Nodes[node].Weights = newAutomaton(own[node]), nil
		l.guess(automata[node], reduce)
	})
	ranked = rank && l.rank(automata)
	l.eachNode(l.memo.Relearn)
	return ranked
}

func (l *Learner) guess(a *automaton, reduce bool) {
	if !reduce {
		for _, local := range a.locals {
			local.Sends = memo.AllPorts
		}
		return
	}
	for k, ports := range a.sends() {
		a.locals[k].Sends = ports
	}
	for r := range l.inert(a) {
		r.Inert = true
	}
}

// Confirmed reports whether the guesses in force still stand on the whole memo.
func (l *Learner) Confirmed() bool {
	if l.Unlearnt() == 0 {
		return true
	}
	var fallen atomic.Bool
	own := l.byNode(l.memo.Reactions())
	l.eachNode(func(node int) {
		if !l.stand(newAutomaton(own[node])) {
			fallen.Store(true)
		}
	})
	return !fallen.Load()
}

// stand reports whether the guesses about one node hold of its automaton.
func (l *Learner) stand(a *automaton) bool {
	for k, ports := range a.sends() {
		if ports&^a.locals[k].Sends != 0 {
			return false
		}
	}
	inert := l.inert(a)
	for _, reactions := range a.reactions {
		for _, r := range reactions {
			if r.Inert && !inert[r] {
				return false
			}
		}
	}
	return true
}

// sends returns, for each state, the ports that it or a later state sends on.
func (a *automaton) sends() []memo.Ports {
	ports := make([]memo.Ports, len(a.locals))
	for i := range ports {
		for o := range a.outcomes(i) {
			for _, send := range o.Sends {
				ports[i] |= memo.PortBit(protocols.Port(send.Port))
			}
		}
	}
	a.spreadBack(ports)
	return ports
}

// spreadBack adds each state's bits to all the states that lead to it.
func (a *automaton) spreadBack(bits []memo.Ports) {
	var todo []int
	for i, b := range bits {
		if b != 0 {
			todo = append(todo, i)
		}
	}
	for len(todo) > 0 {
		i := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		for _, k := range a.before[i] {
			if bits[i]&^bits[k] != 0 {
				bits[k] |= bits[i]
				todo = append(todo, k)
			}
		}
	}
}
