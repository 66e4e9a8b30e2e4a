// Package shrink takes out of a counterexample the steps that it does not need.
package shrink

import (
	"encoding/binary"
	"slices"

	"github.com/mc/mc/state"
)

// effort bounds the work on one trace, in units of about one step of the plain
// model. It is enough to try each step of a trace of several hundred. A longer
// one gets the coarse cuts, which come first, and then as many as fit.
const effort = 300_000

// Shrink returns a trace that still accepts, and from which no step can be
// taken, together with those that then become impossible, without losing that.
// It prefers fewer faults, and then fewer steps.
//
// still must accept t, may look only at a trace's last state and its Stop, and
// must not keep the trace. t must not be a lasso, and is left as it is.
func Shrink(t *state.Trace, still func(*state.Trace) bool) *state.Trace {
	s := &shrinker{system: t.System, still: still, left: effort}
	s.best = state.Trace{System: t.System, Start: t.Start, Steps: slices.Clone(t.Steps)}
	s.draft = state.Trace{System: t.System, Start: t.Start}
	s.cutTail()
	s.finish = s.best.Stop() == nil && s.system.Terminal(s.best.Last())
	for before := (size{-1, -1}); before != sizeOf(s.best.Steps) && s.left > 0; {
		before = sizeOf(s.best.Steps)
		s.cutLoops()
		s.cutFaults()
		s.cutNodes()
		s.cutRuns()
	}
	return &state.Trace{System: t.System, Start: t.Start, Steps: s.best.Steps}
}

type shrinker struct {
	system      *state.System
	still       func(*state.Trace) bool
	best, draft state.Trace
	// finish says that the violation shows at the end of a run, so that a draft
	// which stops short of one is worth running on.
	finish  bool
	left    int
	enabled []state.Event // see events
}

// A size orders traces. Each message that a crash loses counts as a fault.
type size struct{ faults, steps int }

func sizeOf(steps []state.Step) size {
	total := size{steps: len(steps)}
	for i := range steps {
		if steps[i].Kind.IsFault() {
			total.faults += 1 + len(steps[i].Lost)
		}
	}
	return total
}

func (a size) less(b size) bool {
	return a.faults < b.faults || a.faults == b.faults && a.steps < b.steps
}

func (s *shrinker) cutTail() {
	for prefix := s.draft; len(prefix.Steps) < len(s.best.Steps); {
		if s.still(&prefix) {
			s.best.Steps = prefix.Steps
			return
		}
		prefix.Steps = s.best.Steps[:len(prefix.Steps)+1]
	}
}

// cutLoops leaves out all that happens between two visits to one state.
func (s *shrinker) cutLoops() {
	steps := s.best.Steps
	cost := len(steps) * s.system.Model.N / 16
	if cost > s.left/2 {
		return
	}
	s.left -= cost
	keys, latest := stateKeys(&s.best), map[stateKey]int{}
	for i, key := range keys {
		latest[key] = i
	}
	if len(latest) == len(steps) {
		return
	}
	var kept []state.Step
	for i := 0; i < len(steps); i++ {
		i = latest[keys[i]]
		kept = append(kept, steps[i])
	}
	s.try(0, slices.Values(kept), false)
}

// A stateKey is equal exactly for the equal states of one trace.
type stateKey struct {
	spent state.Faults
	cells string // a number for each node's cell
}

// stateKeys returns the key of the state before each step. It reads only the
// cells that a step has changed, where System.Key would read them all.
func stateKeys(t *state.Trace) []stateKey {
	const width = 4
	keys, numbers := make([]stateKey, len(t.Steps)), map[string]uint32{}
	cells := make([]byte, width*t.System.Model.N)
	for i := range keys {
		st, last := t.Before(i), t.Before(max(0, i-1))
		for node, cell := range st.Nodes {
			if i > 0 && cell == last.Nodes[node] {
				continue
			}
			key := string(t.System.AppendCellKey(nil, cell))
			if _, known := numbers[key]; !known {
				numbers[key] = uint32(len(numbers))
			}
			binary.LittleEndian.PutUint32(cells[width*node:], numbers[key])
		}
		keys[i] = stateKey{st.Spent, string(cells)}
	}
	return keys
}

// cutFaults tries to do without each fault, and each message that a crash loses.
func (s *shrinker) cutFaults() {
	for i := len(s.best.Steps) - 1; i >= 0; i = min(i, len(s.best.Steps)) - 1 {
		step := s.best.Steps[i]
		if !step.Kind.IsFault() || s.try(i, slices.Values(s.best.Steps[i+1:]), true) || step.Kind != state.Crash {
			continue
		}
		for j := range step.Removed {
			milder := slices.Clone(s.best.Steps[i:])
			milder[0].Removed = slices.Delete(slices.Clone(step.Removed), j, j+1)
			if s.try(i, slices.Values(milder), true) {
				break
			}
		}
	}
}

// cutNodes stops each node as early as it can, by bisection. What would follow
// from its later steps goes with them, so a few tries remove all the steps that
// are no cause of the violation.
func (s *shrinker) cutNodes() {
	if s.finish {
		return // a node cannot stop early in a run that has ended
	}
	for node := range s.system.Model.N {
		for count := 1; count > 0 && s.left > 0; {
			var own []int
			for i := range s.best.Steps {
				if s.best.Steps[i].Node == node {
					own = append(own, i)
				}
			}
			if count <= len(own) && s.tryWithout(own[len(own)-count], func(_ int, step *state.Step) bool { return step.Node == node }) {
				count *= 2
			} else {
				count /= 2
			}
		}
	}
}

// cutRuns tries to do without each run of steps, from half the trace down to one.
func (s *shrinker) cutRuns() {
	for length := max(1, len(s.best.Steps)/2); length > 0; length /= 2 {
		for end := len(s.best.Steps); end > 0 && s.left > 0; end = min(end-length, len(s.best.Steps)) {
			s.tryWithout(max(0, end-length), func(i int, _ *state.Step) bool { return i < end })
		}
	}
}

// tryWithout tries the best trace less the unwanted steps from step first on.
func (s *shrinker) tryWithout(first int, unwanted func(i int, step *state.Step) bool) bool {
	return s.try(first, func(yield func(state.Step) bool) {
		for i := first; i < len(s.best.Steps); i++ {
			if !unwanted(i, &s.best.Steps[i]) && !yield(s.best.Steps[i]) {
				return
			}
		}
	}, false)
}
