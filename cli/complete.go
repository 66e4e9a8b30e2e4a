package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

// completeProtocol offers names and, where none fits, leaves files to the shell.
func (a *app) completeProtocol(_ *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var names []cobra.Completion
	for _, name := range a.names() {
		if strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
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
