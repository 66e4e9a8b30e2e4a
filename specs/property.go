// Package specs states what a protocol must do: the standard properties of an
// election, and ways to state your own.
package specs

import (
	"reflect"

	"github.com/mc/mc/protocols"
)

// A Spec is a protocol and the properties that it claims.
type Spec struct {
	protocols.Protocol
	// Properties are what the checker judges. Empty means [Election].
	Properties []Property
	// Digest, if set, changes whenever the code of a property does: for a
	// script, it is a hash of the source. It lets a stored search be resumed
	// by another build. Without it, only the standard properties allow that.
	Digest string
	// Formulas are its closed forms for the number of messages.
	Formulas []Formula
}

// Claims returns the properties to judge.
func (s Spec) Claims() []Property {
	if len(s.Properties) == 0 {
		return Election()
	}
	return s.Properties
}

// A Test judges one state. It returns nil, or an error that says in a sentence
// what is wrong. It must be pure, and safe to call from many goroutines.
type Test func(s State) error

// A Property is a named claim about a protocol's executions. It holds if each
// of its parts that is set holds. [Always], [AtEnd], [Sometimes] and [AtMost]
// make the usual ones.
type Property struct {
	Name string

	// Always must pass in every reachable state.
	Always Test
	// AtEnd must pass in every terminal state.
	AtEnd Test
	// Sometimes must be true in some reachable state.
	Sometimes func(s State) bool
	// Reachable must pass in some state that can still be reached, from every
	// reachable state, with no further fault. Cut links may heal on the way.
	Reachable Test
	// Terminates forbids an infinite fair execution.
	Terminates bool
	// Messages gives the most messages that an execution may send.
	Messages func(size Size) int

	// standard is the standard property that this one was copied from, if any.
	// The two hints below are for its Always, and no other.
	standard *Property
	// mends reports whether a step that takes a node from before to after can
	// make Always pass where it failed. The reduction never moves such a step
	// ahead of others. If it is nil, every visible change counts. It is not
	// exported, because a wrong answer would hide violations.
	mends func(before, after Node) bool
	// suspect is true of some node in each state where Always fails and could
	// be mended. If it is nil, every node is suspect.
	suspect func(n Node) bool
}

// A Size is the size of a network.
type Size struct {
	Nodes int
	Edges int // pairs of neighbours; on a ring, as many as nodes
}

// IsStandard reports whether p is one of the [Standard] properties, unchanged.
func (p Property) IsStandard() bool {
	s := p.standard
	return s != nil && p.Name == s.Name && p.Terminates == s.Terminates && p.Sometimes == nil && p.Messages == nil &&
		sameCode(p.Always, s.Always) && sameCode(p.AtEnd, s.AtEnd) && sameCode(p.Reachable, s.Reachable)
}

func (p Property) hinted() bool {
	return p.mends != nil && p.Sometimes == nil && sameCode(p.Always, p.standard.Always)
}

func sameCode(a, b Test) bool { return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer() }

// Mends reports whether a step that takes one node from before to after could
// hide a state that p's Always or Sometimes is looking for.
func (p Property) Mends(before, after Node) bool {
	if p.hinted() {
		return p.mends(before, after)
	}
	return (p.Always != nil || p.Sometimes != nil) && !before.Equal(after)
}

// Suspects reports whether a node like n can be what makes a state one that p
// is looking for and that a later step could hide. A state with no suspect node
// need not be judged before the next step.
func (p Property) Suspects(n Node) bool {
	if p.hinted() {
		return p.suspect(n)
	}
	return p.Always != nil || p.Sometimes != nil
}

// Always claims that test passes in every reachable state.
func Always(name string, test Test) Property {
	return Property{Name: name, Always: test}
}

// AtEnd claims that test passes in every terminal state.
func AtEnd(name string, test Test) Property {
	return Property{Name: name, AtEnd: test}
}

// Sometimes claims that some reachable state satisfies cond, on some network
// of those checked. It catches a pass that is vacuous.
func Sometimes(name string, cond func(s State) bool) Property {
	return Property{Name: name, Sometimes: cond}
}

// AtMost claims that no complete execution sends more messages than bound.
func AtMost(name string, bound func(size Size) int) Property {
	return Property{Name: name, Messages: bound}
}
