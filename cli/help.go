package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

const helpWidth = 100

// examples returns the examples of cmd under the program's name, less those that
// need a protocol that it was not given.
func (a *app) examples(cmd *cobra.Command) string {
	var b strings.Builder
	for line := range strings.Lines(cmd.Example) {
		words := strings.Fields(line)[1:]
		shown, args, err := cmd.Root().Find(words)
		named := err == nil && len(args) > 0 && strings.Contains(shown.Use, "PROTOCOL") && !strings.ContainsRune(args[0], '.') && args[0][0] != '-'
		if !named || slices.Contains(a.names(), args[0]) {
			fmt.Fprintf(&b, "  %s %s\n", a.name, strings.Join(words, " "))
		}
	}
	return b.String()
}

// usage prints a command's help, with its flags under the headings of their groups.
func (a *app) usage(cmd *cobra.Command) error {
	var b strings.Builder
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(&b, "Usage:\n  %s COMMAND [flags]\n\nCommands:\n", cmd.CommandPath())
	} else {
		fmt.Fprintf(&b, "Usage:\n  %s\n", cmd.UseLine())
	}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			fmt.Fprintf(&b, "  %-*s %s\n", sub.NamePadding(), sub.Name(), sub.Short)
		}
	}
	if examples := a.examples(cmd); examples != "" {
		fmt.Fprintf(&b, "\nExamples:\n%s", examples)
	}
	for _, heading := range []string{groupModel, groupFaults, groupSearch, groupOutput, ""} {
		flags := pflag.NewFlagSet(heading, pflag.ContinueOnError)
		flags.SortFlags = false
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if groups := f.Annotations[groupKey]; slices.Contains(groups, heading) || heading == "" && len(groups) == 0 {
				flags.AddFlag(f)
			}
		})
		if flags.HasAvailableFlags() {
			fmt.Fprintf(&b, "\n%s:\n%s", cmp.Or(heading, "Flags"), flags.FlagUsagesWrapped(helpWidth))
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), b.String())
	return err
}
