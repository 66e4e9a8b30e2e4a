package cli

import (
	"cmp"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mc/mc/internal/executable"
)

const module = "github.com/mc/mc"

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(*cobra.Command, []string) error { return a.print(a.name + " version " + version() + "\n") },
	}
}

// version returns the version of this module that the program was built with. In
// a clone, Go makes one from the commit, unless it is told -buildvcs=false.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m = cmp.Or(m.Replace, m); m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}

// build identifies the program, whose protocols and counts may differ from
// those of another. A version is the same on every system; a build that no
// version pins goes by the hash of its file.
func build() string {
	if info, ok := debug.ReadBuildInfo(); ok && pinned(info) {
		return info.Main.Version
	}
	if hash, err := executable.Hash(); err == nil {
		return hash[:16]
	}
	return version()
}

// pinned reports whether a build's version stands for all of its code. It does not
// with changes that are not committed, or with a module that comes from a folder.
func pinned(info *debug.BuildInfo) bool {
	return !slices.ContainsFunc(append(info.Deps, &info.Main), func(m *debug.Module) bool {
		v := cmp.Or(m.Replace, m).Version
		return !strings.HasPrefix(v, "v") || strings.HasSuffix(v, "+dirty")
	})
}
