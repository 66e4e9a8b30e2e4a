// Package spell words the error for a name that is not known.
package spell

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// nearest returns the valid name that is the fewest edits from name. valid must
// not be empty.
func nearest(name string, valid []string) string {
	distance := func(s string) int {
		return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(s))
	}
	return slices.MinFunc(valid, func(a, b string) int { return distance(a) - distance(b) })
}

// Unknown returns the error for a name that is not among the valid ones. what
// says what it should have named, as in "protocol".
func Unknown(what, name string, valid []string) error {
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q: there are none", what, name)
	}
	return fmt.Errorf("unknown %s %q: the nearest is %q", what, name, nearest(name, valid))
}
