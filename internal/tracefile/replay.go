package tracefile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// A Run is a file replayed on a protocol.
type Run struct {
	// Trace holds the steps that could be taken.
	Trace *state.Trace
	// Parting, if set, is the first step that did not do what the file records.
	Parting *Difference
	// Stuck, if set, says why Trace falls short of the file, naming the step.
	Stuck error
}

// A Difference is a step that could be taken, but had other effects.
type Difference struct {
	// Where is "step 4" or "the start of node 3".
	Where string  `json:"where"`
	Was   Effects `json:"was"`
	Now   Effects `json:"now"`
}

func (d *Difference) String() string {
	return fmt.Sprintf("%s was saved doing: %s; now it does: %s", d.Where, d.Was, d.Now)
}

// Trace replays the whole file on the protocol that it was saved from. Any
// difference is an error.
func (f *File) Trace(p protocols.Protocol) (*state.Trace, error) {
	run, err := f.Replay(p)
	switch {
	case err != nil:
		return nil, err
	case run.Parting != nil:
		return nil, fmt.Errorf("%s has changed: %s", p.Name, run.Parting)
	case run.Stuck != nil:
		return nil, run.Stuck
	}
	return run.Trace, nil
}

// Replay runs the file on p as far as it can. An error means that it could not
// begin: the file's model does not fit p.
func (f *File) Replay(p protocols.Protocol) (*Run, error) {
	if err := f.check(); err != nil {
		return nil, err
	}
	system, err := state.NewSystem(p, f.model(p))
	if err != nil {
		return nil, err
	}
	run := &Run{Trace: &state.Trace{System: system}}
	run.Stuck = run.follow(f)
	return run, nil
}

func (f *File) model(p protocols.Protocol) state.Model {
	m := f.Model
	m.Channels = protocols.Channels(fold(string(m.Channels)))
	m.Receive = state.Receive(fold(string(m.Receive)))
	m.Timers = protocols.Timers(fold(string(m.Timers)))
	numbered := !p.Topology.IsRing()
	for i, label := range f.Labels {
		numbered = numbered && label == i
	}
	if numbered {
		m.N = cmp.Or(m.N, len(f.Labels))
	} else if len(f.Labels) > 0 {
		m.Labels = f.Labels
	}
	if p.Name != f.Protocol { // another protocol need not have the old one's parameters
		m.Params = maps.Clone(m.Params)
		maps.DeleteFunc(m.Params, func(name string, _ int) bool {
			return !slices.ContainsFunc(p.Params, func(param protocols.Param) bool { return param.Name == name })
		})
	}
	return m
}

func (r *Run) follow(f *File) error {
	if err := r.start(f.Start); err != nil {
		return err
	}
	t := r.Trace
	for i, step := range f.Steps {
		where := fmt.Sprintf("step %d", i+1)
		event, err := resolve(t, step)
		if err == nil {
			err = r.take(where, event, step)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", where, err)
		}
	}
	first := len(f.Steps) - f.Loop
	if f.Loop > 0 && (t.Stop() != nil || t.System.Key(t.Before(first)) != t.System.Key(t.Last())) {
		return fmt.Errorf("step %d: the loop does not lead back to the state before step %d", len(f.Steps), first+1)
	}
	t.Loop = f.Loop
	return nil
}

func (r *Run) start(entries []Step) error {
	t := r.Trace
	byNode := map[int]Step{}
	for i, entry := range entries {
		node, err := nodeOf(t.System, entry.Node)
		_, twice := byNode[node]
		switch {
		case err != nil:
		case entry.Event != "" && fold(string(entry.Event)) != string(state.Start):
			err = fmt.Errorf(`a %q belongs in "steps"`, entry.Event)
		case twice || slices.Contains(t.System.Model.Down, node):
			err = fmt.Errorf("node %d is listed twice, or starts down", *entry.Node)
		}
		if err != nil {
			return fmt.Errorf("start entry %d: %w", i+1, err)
		}
		byNode[node] = entry
	}
	for node, ok := t.NextStart(); ok && t.Stop() == nil; node, ok = t.NextStart() {
		where := fmt.Sprintf("the start of node %d", t.System.Labels[node])
		if err := r.take(where, state.Event{Kind: state.Start, Node: node}, byNode[node]); err != nil {
			return fmt.Errorf("%s: %w", where, err)
		}
	}
	return nil
}

// take takes an event that can happen, with the choices that the file gives.
func (r *Run) take(where string, event state.Event, saved Step) error {
	t := r.Trace
	before := t.Last()
	ways := t.System.Steps(before, event)
	i := slices.IndexFunc(ways, func(way state.Step) bool { return slices.Equal(way.Choices, saved.Choices) })
	if i < 0 && len(ways) > 1 {
		return fmt.Errorf(`the handler chooses, and "choices" must be one of its %d ways, from %v to %v`,
			len(ways), ways[0].Choices, ways[len(ways)-1].Choices)
	}
	if i < 0 && len(saved.Choices) > 0 {
		return errors.New(`"choices" is given, but the handler has no choice`)
	}
	step := ways[max(i, 0)]
	t.Append(step)
	if now := effects(t.System, before, step); r.Parting == nil && saved.Did != nil && !slices.Equal(saved.Did, now) {
		r.Parting = &Difference{where, saved.Did, now}
	}
	return nil
}
