package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/outfile"
	"github.com/mc/mc/internal/page"
	"github.com/mc/mc/internal/page/diagram"
	"github.com/mc/mc/internal/sweeptable"
	"github.com/mc/mc/internal/tracefile"
)

// files holds the paths that a command is to write. An empty one is not wanted.
type files struct {
	html, trace, svg, mermaid string
	// pick names the schedule that goes to all but the page.
	pick string
	// graph is the value of --graph, which may be a file that must not be written.
	graph string
}

// addHTML adds --html, and makes the command refuse bad paths before it runs.
func (f *files) addHTML(cmd *cobra.Command) {
	group(cmd, groupOutput, func(set *pflag.FlagSet) {
		set.Var(parsed(&f.html, "FILE", parseText), "html", "write a page to step through")
	})
	cmd.PreRunE = func(cmd *cobra.Command, inputs []string) error {
		if graph := cmd.Flag("graph"); graph != nil && graph.Changed {
			f.graph = graph.Value.String()
		}
		return f.check(inputs)
	}
}

// addSchedule adds the flags that write one schedule.
func (f *files) addSchedule(cmd *cobra.Command) {
	f.addHTML(cmd)
	group(cmd, groupOutput, func(set *pflag.FlagSet) {
		set.Var(parsed(&f.trace, "FILE", parseText), "trace", "save a schedule, for replay")
		set.Var(parsed(&f.svg, "FILE", parseText), "svg", "draw a schedule as SVG")
		set.Var(parsed(&f.mermaid, "FILE", parseText), "mermaid", "write a schedule as a Mermaid diagram")
	})
}

// addAll also adds --pick, for a command whose result has several schedules.
func (f *files) addAll(cmd *cobra.Command) {
	f.addSchedule(cmd)
	group(cmd, groupOutput, func(set *pflag.FlagSet) {
		set.Var(parsed(&f.pick, "NAME", parseText), "pick",
			"the schedule to save: a property, best, worst or outcome-3 (default: the first counterexample, or the worst)")
	})
}

func (f *files) schedulePaths() []string {
	return slices.DeleteFunc([]string{f.trace, f.svg, f.mermaid}, func(path string) bool { return path == "" })
}

// check refuses a path that cannot be written, or whose writing would destroy
// a protocol, an input or another output.
func (f *files) check(inputs []string) error {
	outputs := f.schedulePaths()
	if f.pick != "" && len(outputs) == 0 {
		return errors.New("--pick chooses the schedule for --trace, --svg or --mermaid: give one of them")
	}
	if f.html != "" {
		outputs = append(outputs, f.html)
	}
	if f.graph != "" {
		inputs = append(slices.Clip(inputs), f.graph)
	}
	for i, path := range outputs {
		if hasScriptExt(path) { // a trace or a load statement may name it, and no argument
			return fmt.Errorf("cannot write %s: a name that ends in .star is for a protocol", path)
		}
		same := func(other string) bool { return outfile.Same(path, other) }
		if slices.ContainsFunc(inputs, same) || slices.ContainsFunc(outputs[:i], same) {
			return fmt.Errorf("cannot write %s: this command already uses that name", path)
		}
		if err := outfile.Check(path); err != nil {
			return err
		}
	}
	return nil
}

// checkPick refuses, before the search, a name that no result of it could have.
func (f *files) checkPick(p protocol, opts checker.Options) error {
	if f.pick == "" {
		return nil
	}
	if regexp.MustCompile(`(?i)^outcome-[1-9]\d*$`).MatchString(f.pick) {
		if !opts.Outcomes {
			return fmt.Errorf("--pick %s needs --outcomes", f.pick)
		}
		return nil
	}
	names := []string{"worst", "best", "outcome-1", checker.Assertions}
	for _, claim := range p.Claims() {
		names = append(names, claim.Name)
	}
	if _, err := lookup("schedule", f.pick, names); err != nil {
		return fmt.Errorf("--pick: %w", err)
	}
	return nil
}

// save writes what content makes to path, unless path is empty.
func save(path string, content func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	data, err := content()
	if err != nil {
		return err
	}
	return outfile.Write(path, data)
}

// saveResult writes the files of one check. That it has no schedule to save is
// no error, since the exit status is the verdict's.
func (a *app) saveResult(p protocol, r *checker.Result, f files) error {
	err := save(f.html, func() ([]byte, error) { return page.Check(p.Protocol, r) })
	for _, s := range page.Schedules(r) {
		if f.pick == "" || strings.EqualFold(s.Name, f.pick) {
			return errors.Join(err, f.saveSchedule(p, s))
		}
	}
	for _, path := range f.schedulePaths() {
		a.notef("%s is not written: the result has no %s", path, strings.TrimSpace(f.pick+" schedule"))
	}
	return err
}

// saveFailure writes the steps to a handler's fault, if that is what err is.
func saveFailure(p protocol, err error, f files) error {
	fault, ok := errors.AsType[*checker.HandlerError](err)
	if !ok || fault.Trace == nil {
		return nil
	}
	return f.saveSingle(p, page.Failure(fault), "A handler fails")
}

func (f *files) saveSweep(rows []sweeptable.Row) error {
	return save(f.html, func() ([]byte, error) { return page.Sweep(rows) })
}

// saveSingle writes the files of one schedule, with a page of its own.
func (f *files) saveSingle(p protocol, s page.Schedule, verdict string) error {
	return errors.Join(save(f.html, func() ([]byte, error) { return page.Single(s, verdict) }), f.saveSchedule(p, s))
}

func (f *files) saveSchedule(p protocol, s page.Schedule) error {
	return errors.Join(
		save(f.trace, func() ([]byte, error) { return traceFile(p, s, f.trace).Bytes(), nil }),
		save(f.svg, func() ([]byte, error) { return diagram.SVG(s.Trace, s.Violations), nil }),
		save(f.mermaid, func() ([]byte, error) { return diagram.Mermaid(s.Trace, s.Violations), nil }))
}

// traceFile encodes a schedule that is to be saved at path. It names the
// protocol's file from there, so that the two can be moved together.
func traceFile(p protocol, s page.Schedule, path string) *tracefile.File {
	file := tracefile.Encode(s.Trace)
	if file.Note = s.Title; len(s.Violations) > 0 {
		file.Note = s.Violations[0].Text
	}
	if prefix, source := splitSource(p.source); filepath.IsAbs(source) {
		folder, _ := filepath.Abs(filepath.Dir(path)) // if this fails, so does Rel
		if relative, err := filepath.Rel(folder, source); err == nil {
			source = filepath.ToSlash(relative)
		}
		file.Source = prefix + source
	}
	return file
}
