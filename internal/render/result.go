package render

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

// Result returns the whole report of a check, with the verdict on its last line.
// With schedules it shows the best and the worst execution too.
func Result(p protocols.Protocol, r *checker.Result, schedules bool) string {
	sections := []string{Heading(p, r), counterexamples(r), outcomes(r)}
	if schedules && r.Messages != nil {
		sections = append(sections, schedule("best", r.Messages.Best), schedule("worst", r.Messages.Worst))
	}
	sections = append(sections, properties(r), messages(r), stats(r.Stats), Vacuity(r), Searched(p, r)+Verdict(r)+"\n")
	return paragraphs(sections)
}

func paragraphs(sections []string) string {
	return strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n")
}

// Heading returns two lines that say what was checked, and under which model.
func Heading(p protocols.Protocol, r *checker.Result) string {
	return fmt.Sprintf("%s on %s\nModel: %s\n", Clean(r.Protocol), Networks(p.Topology, r.Model), Model(p, r.Model))
}

// Verdict returns the verdict line, with the limit or the bounds that qualify it.
func Verdict(r *checker.Result) string {
	line := "Verdict: " + string(r.Verdict)
	if violated := Violated(r); len(violated) > 0 {
		line += " (" + strings.Join(violated, ", ") + ")"
	}
	if len(r.Bounds) > 0 {
		line += " within " + Clean(And(r.Bounds))
	}
	if r.Limit != "" {
		line += "; the search stopped early: " + Clean(r.Limit)
	}
	return line
}

// Violated names the properties that are violated.
func Violated(r *checker.Result) []string {
	var names []string
	for _, p := range r.Properties {
		if p.Verdict == checker.Violated {
			names = append(names, Clean(p.Name))
		}
	}
	return names
}

// counterexamples returns what is violated and how. Properties that the same
// schedule violates share it.
func counterexamples(r *checker.Result) string {
	var claims, traces []string
	for _, p := range r.Properties {
		if p.Verdict != checker.Violated {
			continue
		}
		claim, trace := fmt.Sprintf("%s is violated: %s.\n", Clean(p.Name), Clean(strings.TrimSuffix(p.Reason, "."))), ""
		if p.Trace != nil {
			trace = fmt.Sprintf("On %s, %s:\n%s", Network(p.Trace.System), Length(p.Trace), Trace(p.Trace))
		}
		if i := slices.Index(traces, trace); i >= 0 {
			claims[i] += claim
		} else {
			claims, traces = append(claims, claim), append(traces, trace)
		}
	}
	for i := range claims {
		claims[i] += traces[i]
	}
	return paragraphs(claims)
}

// StepsTo returns, as a new paragraph, the steps that led to a handler's fault.
// It is empty for any other error.
func StepsTo(err error) string {
	fault, ok := errors.AsType[*checker.HandlerError](err)
	if !ok || fault.Trace == nil {
		return ""
	}
	return fmt.Sprintf("\nThe steps that led there, on %s:\n%s", Network(fault.Trace.System), Trace(fault.Trace))
}

// Length returns "in 5 steps and a loop of 2".
func Length(t *state.Trace) string {
	switch stem := len(t.Steps) - t.Loop; {
	case len(t.Steps) == 0:
		return "at the start"
	case t.Loop == 0:
		return "in " + Count(stem, "step")
	case stem == 0:
		return "in a loop of " + Count(t.Loop, "step")
	default:
		return fmt.Sprintf("in %s and a loop of %d", Count(stem, "step"), t.Loop)
	}
}

func schedule(name string, e *checker.Extreme) string {
	if e == nil || e.Trace == nil {
		return ""
	}
	count := Count(e.Count, "message")
	if e.Unbounded {
		count = "messages without bound"
	}
	return fmt.Sprintf("The %s schedule sends %s.\nOn %s, %s:\n%s", name, count, Network(e.Trace.System), Length(e.Trace), Trace(e.Trace))
}

func properties(r *checker.Result) string {
	why := " (--keep-going would judge it)"
	if slices.Contains(Violated(r), checker.Assertions) {
		why = " (a failed assertion hides the steps after it)"
	}
	var rows [][]string
	for _, p := range r.Properties {
		verdict := string(p.Verdict)
		if p.Verdict == checker.Inconclusive && r.Limit == "" && r.Verdict == checker.Violated {
			verdict += why
		}
		rows = append(rows, []string{Clean(p.Name), verdict})
	}
	return "Properties\n" + Table("  ", rows)
}

func messages(r *checker.Result) string {
	m := r.Messages
	if m == nil || r.Networks != nil && r.Networks.Total == 0 {
		return ""
	}
	rows := [][]string{extreme("best", m.Best, r), extreme("worst", m.Worst, r)}
	if m.WorstDelayAverage != nil {
		rows = append(rows, []string{"worst-delay average", Fraction(m.WorstDelayAverage)})
	}
	if m.BestDelayAverage != nil {
		rows = append(rows, []string{"best-delay average", Fraction(m.BestDelayAverage)})
	}
	return "Messages\n" + Table("  ", rows)
}

func extreme(name string, e *checker.Extreme, r *checker.Result) []string {
	row := []string{name, Extreme(e)}
	switch {
	case e == nil:
		row[1] += ": no execution ends"
	case r.Networks != nil && e.Trace != nil:
		row[1] += ", on " + Network(e.Trace.System)
	}
	return row
}

// Extreme returns a best or worst count: "27", "unbounded" or "none".
func Extreme(e *checker.Extreme) string {
	switch {
	case e == nil:
		return "none"
	case e.Unbounded:
		return "unbounded"
	default:
		return Number(uint64(e.Count))
	}
}

// Vacuity returns a line for each thing that the model allowed in vain.
func Vacuity(r *checker.Result) string {
	return strings.Join(each(r.Vacuous, func(s string) string { return "Note: " + Clean(strings.TrimSuffix(s, ".")) + ".\n" }), "")
}

// Searched returns the line that says how much was searched.
func Searched(p protocols.Protocol, r *checker.Result) string {
	line := "Searched "
	if r.Reduced {
		line = "Reduced to "
	}
	line += Count(r.States, "state") + " and " + Count(r.Transitions, "transition")
	if n := r.Networks; n != nil {
		line += " on "
		if n.Checked < n.Total {
			line += Number(n.Checked) + " of "
		}
		line += Count(n.Total, NetworkNoun(p.Topology))
		if n.Violating > 0 {
			line += ", " + Number(n.Violating) + " with a violation"
		}
	}
	return line + ".\n"
}
