// Package cli is the mc command line. A main of your own gets all of it, over
// your protocols, with one call:
//
//	func main() { cli.Main(myproto.Spec()) }
//
// It parses, calls and prints: the checking is in package checker.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/specs"
)

// Main runs the command that os.Args names over the given protocols, and ends
// the process with its exit status: 0 if every property holds, 1 if one is
// violated, 2 for bad input or a failure, and 3 if the search was inconclusive.
func Main(protocols ...specs.Spec) {
	a := &app{
		name:      strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"),
		protocols: protocols,
		stdin:     os.Stdin, stdout: os.Stdout, stderr: os.Stderr,
	}
	cobra.EnableCaseInsensitive, cobra.EnableCommandSorting = true, false
	os.Exit(int(a.exit(a.root().Execute())))
}

// An app is what every command shares.
type app struct {
	// name is what the program was run as, for the commands that it suggests.
	name           string
	protocols      []specs.Spec
	stdin          io.Reader
	stdout, stderr io.Writer
	defaultMemory  int64 // see [app.limitMemory]
	// ballast is never touched, so it takes no memory. It spares a short check the
	// many collections of a small heap, which would add a tenth to its time.
	ballast []byte
}

// commands lists the subcommands, in the order that help shows them.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.checkCommand(),
		a.sweepCommand(),
		a.matrixCommand(),
		a.boundsCommand(),
		a.replayCommand(),
		a.stepCommand(),
		a.resumeCommand(),
		a.storesCommand(),
		a.submitCommand(),
		a.mergeCommand(),
		a.listCommand(),
		a.newCommand(),
		a.versionCommand(),
	}
}

// A status is an exit status. A command that has printed its answer returns
// one as its error, and nothing more is printed.
type status int

const (
	statusHolds status = iota
	statusViolated
	statusError
	statusInconclusive
)

func (s status) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// statusOf returns the status for all of the verdicts together: a violation
// outweighs an unfinished search. It is nil if they all hold.
func statusOf(verdicts ...checker.Verdict) error {
	var err error
	for _, verdict := range verdicts {
		if verdict == checker.Violated {
			return statusViolated
		}
		if verdict != checker.Holds {
			err = statusInconclusive
		}
	}
	return err
}

// exit prints a command's error, and returns the status to exit with.
func (a *app) exit(err error) status {
	if err == nil {
		return statusHolds
	}
	if s, ok := errors.AsType[status](err); ok {
		return s
	}
	a.notef("%s", err)
	fmt.Fprint(a.stderr, render.StepsTo(err))
	return statusError
}

// notef prints a message on standard error, under the program's name.
func (a *app) notef(format string, args ...any) {
	fmt.Fprintf(a.stderr, "%s: %s\n", a.name, render.CleanLines(fmt.Sprintf(format, args...)))
}

// print writes to standard output.
func (a *app) print(text string) error {
	_, err := fmt.Fprint(a.stdout, text)
	return err
}
