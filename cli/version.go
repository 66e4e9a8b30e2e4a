package cli

import (
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"

	"github.com/zeebo/xxh3"
)

const module = "github.com/mc/mc"

// version returns the version of this module that the program was built with.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
}

// build identifies the program, whose protocols and counts may differ from
// those of another. A version is the same on every system; a build without one,
// or with changes of its own, goes by the hash of its file.
func (a *app) build() string {
	if a.buildID != "" {
		return a.buildID
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasSuffix(info.Main.Version, "+dirty") {
		return info.Main.Version
	}
	a.buildID = version()
	path, _ := os.Executable()
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		hash := xxh3.New()
		if _, err := io.Copy(hash, file); err == nil {
			a.buildID = fmt.Sprintf("%016x", hash.Sum64())
		}
	}
	return a.buildID
}
