package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mc/mc/internal/replay"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/state"
)

func (a *app) stepCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:   "step PROTOCOL",
		Short: "Drive one execution by hand: pick each event, undo, and save it as a trace",
		Long: "Drive one execution by hand. A ring is labelled 1 to n unless --labels is given.\n" +
			"The output files are written when you quit.\n\n" + replay.Commands,
		Example: `  mc step le-lann --labels 3,1,2 --channels unordered
  mc step bully -n 3 --crashes 1 --html run.html`,
		RunE: func(_ *cobra.Command, args []string) error { return a.runStep(args[0], &f) },
	}
	f.addNetwork(cmd)
	f.addModel(cmd)
	f.addFaults(cmd)
	f.files.addSchedule(cmd)
	a.takes(cmd, oneProtocol)
	return cmd
}

func (a *app) runStep(arg string, f *flags) error {
	p, opts, err := a.prepare(arg, f)
	if err != nil {
		return err
	}
	if p.Topology == protocols.Graph && len(opts.Graph) == 0 && opts.N != 1 {
		return fmt.Errorf("%s runs on any graph: give one with --graph, such as ring:4", p.Name)
	}
	system, err := state.NewSystem(p.Protocol, opts.Model)
	if err != nil {
		return err
	}
	return a.drive(p, &state.Trace{System: system}, f.files)
}

// drive lets the user go on from the end of t, and writes the files when they
// quit or interrupt.
func (a *app) drive(p protocol, t *state.Trace, f files) error {
	ctx, stop := a.interruptible(0)
	defer stop()
	j, err := replay.Drive(ctx, p.Spec, t, replay.Console{
		In: a.stdin, Out: a.stdout,
		Save: func(path string, j replay.Judgement) error {
			one := files{trace: path, graph: f.graph}
			if err := one.check(nil); err != nil {
				return err
			}
			return one.saveSchedule(p, judgedSchedule(j))
		},
	})
	return cmp.Or(f.saveJudged(p, j), err, judgedStatus(j))
}
