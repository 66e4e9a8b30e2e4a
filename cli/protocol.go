package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/mc/mc/bounds"
	"github.com/mc/mc/protocols/script"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/specs/gallery"
	"github.com/mc/mc/state"
)

// A protocol is what the argument PROTOCOL stands for.
type protocol struct {
	specs.Spec
	// source finds it again from any folder: its name, or an absolute path.
	source string
	// entry is set for a protocol of the gallery.
	entry *gallery.Entry
}

// faults returns those that p is checked with if no flag gives any.
func (p protocol) faults() state.Faults {
	if p.entry == nil {
		return state.Faults{}
	}
	return p.entry.Faults
}

// resolve finds the protocol that an argument, or a store's source, stands for.
func (a *app) resolve(arg string) (protocol, error) {
	if original, ok := strings.CutPrefix(arg, bounds.FullInformationPrefix); ok {
		return a.fullInformation(original)
	}
	i, err := lookup("protocol", arg, a.names())
	switch path := strings.TrimSpace(arg); {
	case hasScriptExt(path):
		return loadScript(path)
	case err != nil:
		if _, missing := os.Stat(path + script.Ext); missing == nil {
			err = fmt.Errorf("unknown protocol %q: for the file, write %s", arg, path+script.Ext)
		} else if info, missing := os.Stat(path); missing == nil && !info.IsDir() {
			err = fmt.Errorf("%s is not a protocol file: its name must end in %s", path, script.Ext)
		}
		return protocol{}, err
	case i < len(a.protocols):
		return protocol{Spec: a.protocols[i], source: a.protocols[i].Name}, nil
	default:
		entry := a.gallery()[i-len(a.protocols)]
		spec, err := entry.Spec()
		return protocol{Spec: spec, source: entry.Name, entry: &entry}, err
	}
}

func hasScriptExt(path string) bool { return strings.EqualFold(filepath.Ext(path), script.Ext) }

func loadScript(path string) (protocol, error) {
	spec, err := script.Load(path)
	if err != nil {
		return protocol{}, err
	}
	source, err := filepath.Abs(path)
	return protocol{Spec: spec, source: source}, err
}

// names lists the names that resolve knows: the app's own, then the gallery's.
func (a *app) names() []string {
	var names []string
	for _, spec := range a.protocols {
		names = append(names, spec.Name)
	}
	for _, entry := range a.gallery() {
		names = append(names, entry.Name)
	}
	return names
}

// fullInformation finds the protocol that follows the prefix of such a name, and
// returns its full-information algorithm.
func (a *app) fullInformation(arg string) (p protocol, err error) {
	if p, err = a.resolve(arg); err == nil {
		p.source = bounds.FullInformationPrefix + p.source
		p.Spec, err = bounds.FullInformation(p.Spec)
	}
	return p, err
}

// splitSource parts a protocol's source into the prefixes that derive it from
// another, and that one's name or path.
func splitSource(source string) (prefix, rest string) {
	for rest = source; strings.HasPrefix(rest, bounds.FullInformationPrefix); {
		rest = rest[len(bounds.FullInformationPrefix):]
	}
	return source[:len(source)-len(rest)], rest
}
