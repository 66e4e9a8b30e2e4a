package state

import (
	"cmp"
	"slices"

	"github.com/mc/mc/specs"
)

// View returns st as properties see it.
func (s *System) View(st *State) specs.State {
	nodes := make([]specs.Node, len(st.Nodes))
	for i, node := range s.byLabel() {
		nodes[i] = st.Nodes[node].Outline(s.Labels[node])
	}
	return specs.State{Nodes: nodes, Halts: s.Protocol.Halts, Revisable: s.Protocol.Revisable, Detail: s.Detail(st)}
}

// byLabel returns the nodes' numbers in ascending order of label.
func (s *System) byLabel() []int {
	s.sortOnce.Do(func() {
		for node := range s.Labels {
			s.sorted = append(s.sorted, node)
		}
		slices.SortFunc(s.sorted, func(a, b int) int { return cmp.Compare(s.Labels[a], s.Labels[b]) })
	})
	return s.sorted
}

// Detail returns the part of View that goes beyond the nodes' outlines.
func (s *System) Detail(st *State) specs.Detail { return detail{s, st} }

type detail struct {
	system *System
	state  *State
}

func (d detail) Local(label int) any { return d.state.Nodes[d.system.NodeOf(label)].Native() }

func (d detail) InFlight() []specs.Message {
	var all []specs.Message
	labels := d.system.Labels
	for _, cell := range d.state.Nodes {
		for _, channel := range cell.Inbox {
			for _, m := range d.system.canonical(channel) {
				if !m.IsNotice() {
					all = append(all, specs.Message{From: labels[m.From], To: labels[m.To], Port: m.Port, Body: m.Body.Native()})
				}
			}
		}
	}
	return all
}

func (d detail) Labels() []int { return slices.Clone(d.system.Labels) }

func (d detail) Param(name string) int {
	value, err := d.system.Param(name)
	if err != nil {
		panic(err)
	}
	return value
}
