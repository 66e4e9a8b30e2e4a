package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// A wording says, a phrase each, how a handler changed a node. Timers and
// halting are left to effects.
type wording func(was, now state.Local) []string

// allChanges words the node's fields, and then its outwardChanges.
func allChanges(was, now state.Local) []string {
	var phrases []string
	if fields := Diff(shape(was), shape(now)); len(fields) > 0 {
		phrases = append(phrases, strings.Join(fields, ", "))
	}
	return append(phrases, outwardChanges(was, now)...)
}

// outwardChanges words the node's outputs, decision, offers and poll.
func outwardChanges(was, now state.Local) []string {
	var phrases []string
	if len(now.Outputs) > len(was.Outputs) {
		phrases = append(phrases, "outputs "+And(each(now.Outputs[len(was.Outputs):], strconv.Itoa)))
	}
	if now.Decided && (!was.Decided || was.Leader != now.Leader) {
		phrases = append(phrases, "decides on "+strconv.Itoa(now.Leader))
	}
	phrases = append(phrases, added("offers ", was.Offers, now.Offers)...)
	if now.Polling {
		phrases = append(phrases, "polls")
	}
	return phrases
}

func added(verb string, was, now []string) []string {
	var phrases []string
	for _, name := range now {
		if !slices.Contains(was, name) {
			phrases = append(phrases, verb+Clean(name))
		}
	}
	return phrases
}

func shape(l state.Local) protocols.Shape {
	if l.Value == nil {
		return protocols.Shape{}
	}
	return l.Value.Show()
}

// Diff names the parts of a node's state that differ, each with its new value:
// "max = 3", "acks[2] = [0 1]". From the zero Shape, every part differs.
func Diff(was, now protocols.Shape) []string { return diff("", was, now) }

func diff(path string, was, now protocols.Shape) []string {
	named := now.Kind == protocols.Record || now.Kind == protocols.Map
	if !named || path != "" && (was.Kind != now.Kind || len(now.Parts) == 0) {
		if was.Text == now.Text {
			return nil
		}
		return []string{Clean(cmp.Or(path, "state") + " = " + now.Text)}
	}
	old := make(map[string]protocols.Shape, len(was.Parts))
	for _, part := range was.Parts {
		old[part.Name] = part
	}
	var changes []string
	for _, part := range now.Parts {
		changes = append(changes, diff(partPath(path, now.Kind, part.Name), old[part.Name], part)...)
		delete(old, part.Name)
	}
	for _, part := range was.Parts {
		// A record loses a field only when a program's variable goes out of use.
		if _, gone := old[part.Name]; gone && now.Kind == protocols.Map {
			changes = append(changes, Clean(partPath(path, now.Kind, part.Name))+" removed")
		}
	}
	return changes
}

func partPath(path string, kind protocols.ShapeKind, name string) string {
	switch {
	case path == "":
		return name
	case kind == protocols.Map:
		return fmt.Sprintf("%s[%s]", path, name)
	default:
		return path + "." + name
	}
}
