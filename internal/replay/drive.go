package replay

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/mc/mc/internal/nodeview"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/internal/spell"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
)

// Commands says what a person can type to [Drive].
const Commands = `  NUMBER      take that event; Enter alone takes the first
  undo        take the last one back
  trace       list the steps so far
  save FILE   save them as a trace
  quit        stop; so does the end of the input
A command's first letter is enough. A star marks what the last step changed.`

// A Console is how [Drive] reaches its user.
type Console struct {
	In   io.Reader
	Out  io.Writer
	Save func(path string, j Judgement) error
}

type driver struct {
	Console
	Judgement
	judge *judge
	nodes *nodeview.Text
	menu  []state.Step
	// abridged says that the menu leaves out some ways to crash.
	abridged bool
}

// Drive lets a person extend t, one command to a line, until they quit, the
// input ends or ctx does. Even with an error, it returns the schedule so far.
func Drive(ctx context.Context, spec specs.Spec, t *state.Trace, console Console) (Judgement, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	d := &driver{Console: console, judge: newJudge(spec), nodes: nodeview.NewText(t.System), Judgement: Judgement{Trace: t}}
	if len(t.Start) == 0 {
		fmt.Fprint(d.Out, heading(t.System))
	}
	t.Loop = 0
	err := d.show()
	for input := readLines(ctx, d.In); err == nil; {
		fmt.Fprint(d.Out, "> ")
		select {
		case <-ctx.Done():
			err = io.EOF
		case line := <-input:
			if err = line.err; err == nil {
				err = d.obey(line.text)
			}
		}
	}
	if fmt.Fprintln(d.Out); errors.Is(err, io.EOF) {
		err = nil
	}
	return d.Judgement, err
}

type line struct {
	text string
	err  error // io.EOF after the last line
}

// readLines reads in the background, so that an interrupt need not wait for a line.
func readLines(ctx context.Context, r io.Reader) <-chan line {
	lines := make(chan line)
	go func() {
		for scanner, more := bufio.NewScanner(r), true; more; {
			next := line{err: io.EOF}
			if more = scanner.Scan(); more {
				next = line{text: strings.TrimPrefix(scanner.Text(), "\ufeff")}
			} else if scanner.Err() != nil {
				next.err = scanner.Err()
			}
			select {
			case lines <- next:
			case <-ctx.Done():
				return
			}
		}
	}()
	return lines
}

// obey carries out one command. A mistake in it is told, and is no error.
func (d *driver) obey(text string) error {
	word, rest, _ := strings.Cut(strings.TrimSpace(text), " ")
	switch strings.ToLower(word) {
	case "q", "quit":
		return io.EOF
	case "?", "h", "help":
		d.say(Commands)
	case "t", "trace":
		fmt.Fprint(d.Out, render.Steps(d.Trace))
	case "s", "save":
		d.save(strings.Trim(rest, ` "'`))
	case "u", "undo":
		if rest == "" {
			return d.undo()
		}
		d.say("undo takes back one step, and no number")
	default:
		return d.take(strings.TrimSpace(text))
	}
	return nil
}

func (d *driver) say(text string) { fmt.Fprintln(d.Out, render.CleanLines(text)) }

func (d *driver) save(path string) {
	if path == "" {
		d.say("save needs the name of a file")
	} else if err := d.Save(path, d.Judgement); err != nil {
		d.say(err.Error())
	} else {
		d.say(fmt.Sprintf("Saved %s to %s.", render.Count(len(d.Trace.Steps), "step"), path))
	}
}

func (d *driver) take(text string) error {
	number, err := strconv.Atoi(text)
	if text == "" {
		number, err = 1, nil
	}
	switch {
	case err != nil:
		d.say(spell.Unknown("command", text, []string{"undo", "trace", "save", "quit", "help"}).Error())
	case len(d.menu) == 0:
		d.say("nothing can happen next: undo, save FILE or quit")
	case number < 1 || number > len(d.menu):
		d.say(fmt.Sprintf("there is no event %d: pick one from 1 to %d", number, len(d.menu)))
	default:
		d.Trace.Append(d.menu[number-1])
		return d.show()
	}
	return nil
}

// undo takes back the last step, or the last start handler that had a choice.
func (d *driver) undo() error {
	t := d.Trace
	d.judge.forget(len(t.Steps))
	if len(t.Steps) > 0 {
		t.Steps = t.Steps[:len(t.Steps)-1]
		return d.show()
	}
	for i, step := range slices.Backward(t.Start) {
		if t.Start = t.Start[:i]; len(t.System.Steps(t.Last(), step.Event)) > 1 {
			return d.show()
		}
	}
	d.say("there is nothing to undo")
	return d.show()
}

// offer lists what can happen next, faults last, once it has run the start
// handlers that leave no choice.
func (d *driver) offer() {
	t := d.Trace
	var own, faults []state.Step
	for _, e := range d.events() {
		if ways := t.System.Steps(t.Last(), e); e.Kind.IsFault() {
			faults = append(faults, ways...)
		} else {
			own = append(own, ways...)
		}
	}
	if d.menu = slices.Concat(own, faults); len(own) == 1 && own[0].Kind == state.Start {
		t.Append(own[0])
		d.offer()
	}
}

// mostCrashes is how many ways to crash one node are listed. Each message that
// it has on its way can double their number.
const mostCrashes = 64

// events is [state.Trace.Events], but where a node has too many ways to crash it
// keeps two: the one that loses nothing, and the one that loses all.
func (d *driver) events() []state.Event {
	t := d.Trace
	d.abridged = false
	if _, starting := t.NextStart(); starting || t.Stop() != nil {
		return t.Events()
	}
	var events []state.Event
	for node := range t.System.Labels {
		var crashes []state.Event
		for crash := range t.System.CrashesAt(t.Last(), node) {
			if len(crashes) == mostCrashes {
				all, _ := t.System.CrashLosing(t.Last(), node, t.Last().InFlight())
				crashes, d.abridged = append(crashes[:1], all), true
				break
			}
			crashes = append(crashes, crash)
		}
		events = append(slices.AppendSeq(events, t.System.EventsAt(t.Last(), node)), crashes...)
	}
	return events
}

func (d *driver) show() (err error) {
	d.offer()
	t := d.Trace
	if d.Judgement, err = d.judge.judge(t); err != nil {
		return err
	}
	fmt.Fprint(d.Out, "\n", moment(d.nodes, t, len(t.Steps)), d.findings())
	if len(d.menu) == 0 {
		d.say("Nothing can happen next (undo, trace, save FILE, quit).")
		return nil
	}
	d.say("Next (a number, undo, trace, save FILE, quit):")
	lines := make([]string, len(d.menu))
	for i, step := range d.menu {
		lines[i] = fmt.Sprintf("  %*d  %s", len(strconv.Itoa(len(d.menu))), i+1, render.OutwardStep(t.System, t.Last(), step))
	}
	d.say(strings.Join(lines, "\n"))
	if d.abridged {
		d.say(`A crash can also lose only some of these messages: save one, edit its "lost", and replay with --step.`)
	}
	return nil
}
