package cli

import (
	"github.com/spf13/cobra"

	"github.com/mc/mc/internal/render"
	"github.com/mc/mc/internal/resultjson"
	"github.com/mc/mc/specs"
)

func (a *app) listCommand() *cobra.Command {
	var f flags
	cmd := &cobra.Command{
		Use:     "list [PROTOCOL]",
		Short:   "List the protocols, or show what one assumes and claims",
		Example: "  mc list\n  mc list coordinator-total-order",
		RunE:    func(_ *cobra.Command, args []string) error { return a.runList(args, &f) },
	}
	f.addJSON(cmd)
	a.takes(cmd, optionalProtocol)
	return cmd
}

func (a *app) runList(args []string, f *flags) error {
	names := args
	if len(args) == 0 {
		names = a.names()
	}
	listed := make([]specs.Spec, len(names))
	var story string
	for i, name := range names {
		p, err := a.resolve(name)
		if err == nil {
			story, err = a.story(p.entry)
		}
		if err != nil {
			return err
		}
		listed[i] = p.Spec
	}
	switch {
	case f.json:
		return resultjson.Write(a.stdout, resultjson.FromSpecs(listed))
	case len(args) > 0:
		return a.print(render.Spec(listed[0]) + story)
	default:
		return a.print(a.listing(listed))
	}
}
