package checker

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mc/mc/checker/internal/step"
	"github.com/mc/mc/internal/executable"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/specs"
)

// An identity is what a stored search depends on, beyond its options and what
// its memo shows of the handlers.
type identity struct {
	Declared   string
	Properties []string
	// Code stands for the code that the memo does not cover, if there is any.
	Code string
}

func (c *check) identity() (id identity, err error) {
	p := c.spec.Protocol
	id.Declared = fmt.Sprint(p.Topology, p.Halts, p.Revisable)
	for kind := protocols.OnStart; kind <= protocols.OnPeerDown; kind++ {
		id.Declared += fmt.Sprint(" ", p.Program.Handles(kind))
	}
	// A sweep over graphs keeps no memo.
	graphs := c.networks != nil && p.Topology == protocols.Graph
	opaque := graphs
	for _, claim := range c.config.Claims {
		name := claim.Name
		if isBound(claim) && !graphs {
			system, _ := c.system() // it was made before
			err = cmp.Or(err, step.Guard(func() { name += fmt.Sprintf(" (%d)", step.Bound(&claim, system.Size())) }))
		} else {
			opaque = opaque || !claim.IsStandard()
		}
		id.Properties = append(id.Properties, name)
	}
	if id.Code = c.spec.Digest; !opaque {
		id.Code = ""
	} else if id.Code == "" && err == nil {
		id.Code, err = executable.Hash()
	}
	return id, err
}

func isBound(p specs.Property) bool {
	return p.Always == nil && p.AtEnd == nil && p.Sometimes == nil && p.Reachable == nil && !p.Terminates
}

// compare says how the spec has changed since id was saved, if it has.
func (id identity) compare(now identity) error {
	switch {
	case id.Declared != now.Declared:
		return errors.New("the protocol now behaves differently: its topology, its handlers or what it declares have changed")
	case !slices.Equal(id.Properties, now.Properties):
		return fmt.Errorf("its properties were %q, and are now %q", id.Properties, now.Properties)
	case id.Code != now.Code:
		return errors.New("the code has changed, and may now behave differently or judge a property differently; to start again, remove the store")
	}
	return nil
}
