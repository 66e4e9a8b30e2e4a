package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mc/mc/internal/spell"
)

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   a.name,
		Short: "Check every execution of a leader-election protocol",
		Long: `Check every execution of a leader-election protocol, and count its messages.

Exit status: 0 every property holds, 1 one is violated, 2 bad input or a failure,
3 inconclusive (a limit, an interrupt, or no execution that ends).`,
		Example: `  mc list
  mc check chang-roberts -n 6 --channels unordered
  mc check bully -n 4 --down 3 --restarts 1
  mc sweep dolev-klawe-rodeh -n 2..8`,
		Version:       version(),
		Args:          knownCommand,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(flagError)
	root.SetGlobalNormalizationFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(strings.ToLower(name))
	})
	root.AddCommand(a.commands()...)
	root.SetUsageFunc(a.usage)
	return root
}

// knownCommand refuses what is left over when no subcommand matched.
func knownCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			names = append(names, sub.Name())
		}
	}
	return spell.Unknown("command", args[0], names)
}

// flagError rewords the flag parser's errors to name the flag first, and the
// nearest valid one for a flag that is not known.
func flagError(cmd *cobra.Command, err error) error {
	switch err := err.(type) { //nolint:errorlint // pflag returns these unwrapped
	case *pflag.InvalidValueError:
		return fmt.Errorf("--%s: %w", err.GetFlag().Name, err.Unwrap())
	case *pflag.NotExistError:
		if !cmd.HasParent() && cmd.Flags().NArg() > 0 {
			return knownCommand(cmd, cmd.Flags().Args())
		}
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		if short := err.GetSpecifiedShortnames(); short != "" {
			return spell.Unknown("flag", "-"+short, names)
		}
		return spell.Unknown("flag", "--"+err.GetSpecifiedName(), names)
	default:
		return err
	}
}
