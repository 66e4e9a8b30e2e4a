package state

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/specs"
)

// A System is one protocol on one network under one model. It is safe for
// concurrent use.
type System struct {
	Protocol protocols.Protocol
	// Model is resolved, and on a ring has its Labels.
	Model Model
	// Labels gives each node's label.
	Labels []int
	// Out[i][p] is the link that node i sends on through port p, and In[i][p]
	// the link that it receives from. The two have the same length.
	Out, In [][]Link

	reactions atomic.Int64 // calls of React so far
	sortOnce  sync.Once
	sorted    []int // see byLabel
}

// A Link is the far end of a channel: the peer, and the peer's port for it.
type Link struct {
	Node   int // -1 where the port has no channel in this direction
	Port   protocols.Port
	Weight int
}

// Exists reports whether there is such a channel.
func (l Link) Exists() bool { return l.Node >= 0 }

// An Edge joins nodes A and B of a graph, with a channel each way.
type Edge struct {
	A      int `json:"a"`
	B      int `json:"b"`
	Weight int `json:"weight"`
}

// NewSystem puts p on the network that m describes. A ring with no labels given
// is labelled 1 to n.
func NewSystem(p protocols.Protocol, m Model) (*System, error) {
	m, err := m.Resolve(p)
	if err != nil {
		return nil, err
	}
	if p.Topology == protocols.Graph && m.N > 1 && len(m.Graph) == 0 {
		return nil, fmt.Errorf("%s needs a graph to run on", p.Name)
	}
	s := &System{Protocol: p, Model: m, Labels: make([]int, m.N), Out: make([][]Link, m.N), In: make([][]Link, m.N)}
	for i := range s.Labels {
		s.Labels[i] = i
		if p.Topology.IsRing() {
			s.Labels[i] = i + 1
		}
	}
	copy(s.Labels, m.Labels)
	if p.Topology.IsRing() {
		s.Model.Labels = s.Labels
	}
	s.wire()
	return s, nil
}

func (s *System) wire() {
	n, topology := s.Model.N, s.Protocol.Topology
	for i := range n {
		switch topology {
		case protocols.Ring, protocols.TwoWayRing:
			s.connect(i, protocols.Next, (i+1)%n, protocols.Prev, 0)
			if topology == protocols.TwoWayRing {
				s.connect((i+1)%n, protocols.Prev, i, protocols.Next, 0)
			}
		case protocols.Complete, protocols.CompleteWithSelf:
			for j := range n {
				if i != j || topology == protocols.CompleteWithSelf {
					s.connect(i, protocols.Port(j), j, protocols.Port(i), 0)
				}
			}
		case protocols.Graph: // wired by edge, below
		}
	}
	for _, e := range s.Model.Graph {
		a, b := protocols.Port(len(s.Out[e.A])), protocols.Port(len(s.Out[e.B]))
		s.connect(e.A, a, e.B, b, e.Weight)
		s.connect(e.B, b, e.A, a, e.Weight)
	}
}

func (s *System) connect(from int, out protocols.Port, to int, in protocols.Port, weight int) {
	reach := func(node int, port protocols.Port) {
		for len(s.Out[node]) <= int(port) {
			s.Out[node] = append(s.Out[node], Link{Node: -1})
			s.In[node] = append(s.In[node], Link{Node: -1})
		}
	}
	reach(from, out)
	reach(to, in)
	s.Out[from][out] = Link{to, in, weight}
	s.In[to][in] = Link{from, out, weight}
}

// Rewired returns the system whose node i is node order[i] of s. Off a ring, the
// order must be 0, 1, 2 and so on.
func (s *System) Rewired(order []int) *System {
	if !s.Protocol.Topology.IsRing() {
		return s
	}
	ring := &System{Protocol: s.Protocol, Model: s.Model, Out: s.Out, In: s.In}
	for _, node := range order {
		ring.Labels = append(ring.Labels, s.Labels[node])
	}
	ring.Model.Labels = ring.Labels
	ring.reactions.Store(s.reactions.Load()) // its handlers have been tested as often
	return ring
}

// NodeOf returns the number of the node with this label. It panics if there is none.
func (s *System) NodeOf(label int) int {
	node := slices.Index(s.Labels, label)
	if node < 0 {
		panic(fmt.Sprintf("no node has the label %d", label))
	}
	return node
}

// Size returns the size of the network.
func (s *System) Size() specs.Size {
	n := s.Model.N
	switch {
	case s.Protocol.Topology.IsRing():
		return specs.Size{Nodes: n, Edges: n}
	case s.Protocol.Topology == protocols.Graph:
		return specs.Size{Nodes: n, Edges: len(s.Model.Graph)}
	default:
		return specs.Size{Nodes: n, Edges: n * (n - 1) / 2}
	}
}

// checkGraph refuses edges that do not make a simple connected graph on n nodes.
func checkGraph(n int, edges []Edge) error {
	if len(edges) == 0 {
		return nil
	}
	neighbours := make([][]int, n)
	for _, e := range edges {
		switch {
		case e.A < 0 || e.B < 0:
			return fmt.Errorf("edge %d-%d: nodes are numbered from 0", e.A, e.B)
		case e.A == e.B:
			return fmt.Errorf("edge %d-%d joins a node to itself", e.A, e.B)
		case slices.Contains(neighbours[e.A], e.B):
			return fmt.Errorf("edge %d-%d is given twice", e.A, e.B)
		}
		neighbours[e.A], neighbours[e.B] = append(neighbours[e.A], e.B), append(neighbours[e.B], e.A)
	}
	reached := make([]bool, n)
	reached[0] = true
	for todo := []int{0}; len(todo) > 0; todo = todo[1:] {
		for _, next := range neighbours[todo[0]] {
			if !reached[next] {
				reached[next], todo = true, append(todo, next)
			}
		}
	}
	if lone := slices.Index(reached, false); lone >= 0 {
		return fmt.Errorf("the graph is not connected: no path leads from node 0 to node %d", lone)
	}
	return nil
}
