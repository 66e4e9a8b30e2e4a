package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// An arity says how many protocols a command takes.
type arity int

const (
	oneProtocol arity = iota
	optionalProtocol
	severalProtocols
)

// takes makes protocols the arguments of cmd, and completes them. Call it once
// the flags are added, so that it completes --set too.
func (a *app) takes(cmd *cobra.Command, want arity) {
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0 && want != optionalProtocol:
			return a.needsProtocol(cmd)
		case len(args) > 1 && want != severalProtocols:
			return fmt.Errorf("%s takes one protocol, but %q follows it: put quotes around a value with spaces", cmd.Name(), args[1])
		}
		return nil
	}
	cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 && want != severalProtocols {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return a.completeProtocol(prefix), cobra.ShellCompDirectiveDefault
	}
	if cmd.Flags().Lookup("set") != nil {
		cobra.CheckErr(cmd.RegisterFlagCompletionFunc("set", a.completeSetting))
	}
}

func (a *app) needsProtocol(cmd *cobra.Command) error {
	return fmt.Errorf("%s needs a protocol: `%s list` shows their names", cmd.Name(), a.name)
}

// completeProtocol offers names. Where none fits, the shell offers files.
func (a *app) completeProtocol(prefix string) []cobra.Completion {
	return slices.DeleteFunc(a.names(), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

func (a *app) completeSetting(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	const directive = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	if len(args) == 0 {
		return nil, directive
	}
	p, err := a.resolve(args[0])
	if err != nil {
		return nil, directive
	}
	var settings []cobra.Completion
	for _, param := range p.Params {
		if len(param.Values) == 0 {
			settings = append(settings, cobra.CompletionWithDesc(param.Name+"=", param.Help))
		}
		for _, value := range param.Values {
			settings = append(settings, cobra.CompletionWithDesc(param.Name+"="+value, param.Help))
		}
	}
	return settings, directive
}
