package replay

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/mc/mc/internal/nodeview"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/internal/resultjson"
	"github.com/mc/mc/internal/tracefile"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
)

// A Report is what came of replaying a file.
type Report struct {
	Judgement
	file *tracefile.File
	run  *tracefile.Run
}

// NewReport judges a run of a file.
func NewReport(spec specs.Spec, file *tracefile.File, run *tracefile.Run) (Report, error) {
	j, err := Judge(spec, run.Trace)
	return Report{j, file, run}, err
}

func heading(system *state.System) string {
	return fmt.Sprintf("%s on %s\nModel: %s\n",
		render.Clean(system.Protocol.Name), render.Network(system), render.Model(system.Protocol, system.Model))
}

// Write tells each step and what the schedule shows. With states, every node's
// state follows each step.
func (r Report) Write(w io.Writer, states bool) error {
	t, out := r.Trace, bufio.NewWriter(w) // it keeps its first error for Flush
	fmt.Fprintln(out, heading(t.System))
	if states {
		nodes := nodeview.NewText(t.System)
		for i := range len(t.Steps) + 1 {
			fmt.Fprintln(out, moment(nodes, t, i))
		}
	} else {
		fmt.Fprintln(out, render.Trace(t))
	}
	fmt.Fprint(out, r.conclusion())
	return out.Flush()
}

func (r Report) conclusion() string {
	text := r.parting() + r.findings()
	if len(r.Unjudged) > 0 {
		text += "It takes --search to judge " + render.And(r.Unjudged) + ".\n"
	}
	if r.run.Stuck != nil {
		return text + fmt.Sprintf("Only %d of the file's %s could be taken.\n", len(r.Trace.Steps), render.Count(len(r.file.Steps), "step"))
	}
	return text + r.Verdict() + "\n"
}

func (r Report) parting() string {
	switch d := r.run.Parting; {
	case d != nil:
		return fmt.Sprintf("It parts from the saved run of %s at %s:\n", render.Clean(r.file.Protocol), d.Where) +
			render.Table("  ", [][]string{{"saved:", render.Clean(d.Was.String())}, {"now:", render.Clean(d.Now.String())}})
	case r.file.Protocol != r.Trace.System.Protocol.Name:
		return fmt.Sprintf("No step taken differs from what the file records of %s.\n", render.Clean(r.file.Protocol))
	default:
		return ""
	}
}

// moment tells step i, or the start handlers for 0, and the state after it.
func moment(nodes *nodeview.Text, t *state.Trace, i int) string {
	if i == 0 {
		var starts strings.Builder
		before := t.System.Unstarted()
		for _, step := range t.Start {
			fmt.Fprintln(&starts, "Start:", render.OutwardStep(t.System, before, step))
			before = step.After
		}
		return starts.String() + nodes.Of(before, before)
	}
	loop := ""
	if i > len(t.Steps)-t.Loop {
		loop = " (in the loop)"
	}
	return fmt.Sprintf("Step %d%s: %s\n", i, loop, render.OutwardStep(t.System, t.Before(i-1), t.Steps[i-1])) +
		nodes.Of(t.Before(i-1), t.Before(i))
}

// A Document is a report as JSON.
type Document struct {
	Format     int                   `json:"format"`
	Protocol   string                `json:"protocol"`
	Violations []Violation           `json:"violations"`
	Parting    *tracefile.Difference `json:"parting,omitempty"`
	Stuck      string                `json:"stuck,omitempty"`
	Trace      *tracefile.File       `json:"trace"`
}

// Document returns the report for scripts.
func (r Report) Document() Document {
	d := Document{
		Format: resultjson.Format, Protocol: r.Trace.System.Protocol.Name,
		Violations: append([]Violation{}, r.Violations...), Parting: r.run.Parting, Trace: tracefile.Encode(r.Trace),
	}
	if r.run.Stuck != nil {
		d.Stuck = r.run.Stuck.Error()
	}
	return d
}
