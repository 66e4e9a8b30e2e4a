package bounds

import (
	"context"
	"fmt"
	"math/big"

	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
)

// A Derivation is a protocol's set E of Theorem 3.3 over the labels 1 to n, and
// what the report claims of it.
type Derivation struct {
	Set *Set
	Counts
	// Sent is the mean number of messages that the runs on n nodes sent.
	Sent *big.Rat

	// Each claim is nil if it holds, and otherwise says where it fails.

	// Prefix and Cyclic are the two properties of an exhaustive set.
	Prefix, Cyclic error
	// Lemma32 is that a ring sends content t exactly if the ring t does, for
	// every ring of up to n nodes and each subsequence t.
	Lemma32 error
	// Theorem31 is that [FullInformation] sends as many messages as the
	// protocol, on every ring of n nodes.
	Theorem31 error
	// Theorem33 is that every ring s of n nodes sends at least N(s,E) messages.
	Theorem33 error
}

// Derive runs a protocol on every ring of distinct labels from 1 to n, of every
// size, and collects E: the sequences t for which the ring t sends a message
// whose full-information content is t. params may be nil.
//
// Where delays matter it selects, as the appendix asks, executions that agree
// on common segments: messages arrive in order, and only once their receiver
// can do nothing new without them. It refuses other topologies, coins, choices
// and timers. If ctx ends first, it returns ctx's error.
func Derive(ctx context.Context, spec specs.Spec, n int, params map[string]int) (*Derivation, error) {
	if err := covered(spec.Protocol); err != nil {
		return nil, err
	}
	if err := checkSize(n); err != nil {
		return nil, err
	}
	m := newMachine(spec.Protocol, params)
	d := deriver{Derivation: Derivation{Set: emptySet(n)}, original: m, informed: m}
	for k := 1; k <= n; k++ {
		if _, err := (state.Model{N: k, Params: params}).Resolve(spec.Protocol); err != nil {
			return nil, fmt.Errorf("the set comes from runs at every size from 1, but at size %d: %w", k, err)
		}
		for ring := range rings(n, k) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := d.run(ring); err != nil {
				return nil, fmt.Errorf("%s, on the ring %s: %w", spec.Name, Sequence(ring), err)
			}
		}
	}
	d.Counts, d.Sent = d.Set.Counts(), big.NewRat(d.messages, d.rings)
	d.Prefix, d.Cyclic = d.Set.prefixProperty(), d.Set.cyclicProperty()
	return new(d.Derivation), nil
}

type deriver struct {
	Derivation
	original, informed *machine // one and the same, unless a test sets them at odds
	letters            []letter
	lines              [MaxSize]line
	messages, rings    int64 // of the full size
}

// run takes in one ring. All shorter ones have been.
func (d *deriver) run(ring []int) (err error) {
	if d.letters, err = d.original.ring(ring, d.letters); err != nil {
		return err
	}
	d.collect(ring, d.letters)
	if len(ring) < d.Set.n {
		return nil
	}
	sent := len(d.letters)
	d.messages, d.rings = d.messages+int64(sent), d.rings+1
	for s := range rotations(ring) {
		if count := d.Set.count(s); sent < count && d.Theorem33 == nil {
			d.Theorem33 = fmt.Errorf("the ring %s sends %d messages, but N(s,E) is %d", Sequence(s), sent, count)
		}
	}
	if d.letters, err = d.informed.informedRing(ring, d.letters, &d.lines); err != nil {
		return err
	}
	if len(d.letters) != sent && d.Theorem31 == nil {
		d.Theorem31 = fmt.Errorf("the ring %s sends %d messages, but %d with full information", Sequence(ring), sent, len(d.letters))
	}
	return nil
}

// collect adds to E the rotations of a ring that were sent on it, and holds its
// shorter contents against E.
func (d *deriver) collect(ring []int, letters []letter) {
	k := len(ring)
	var sent [MaxSize][MaxSize + 1]bool // by the place where the content begins, and its length
	for _, l := range letters {
		if l.length <= k {
			sent[l.origin(k)][l.length] = true
		}
	}
	place := 0
	for s := range rotations(ring) {
		var c cursor
		for _, label := range s {
			c = d.Set.extend(c, label)
			member := &d.Set.member[d.Set.at(c)]
			if c.length == k {
				*member = sent[place][k]
			} else if *member != sent[place][c.length] && d.Lemma32 == nil {
				d.Lemma32 = fmt.Errorf("content %s is sent on only one of the rings %[1]s and %[2]s", Sequence(s[:c.length]), Sequence(s))
			}
		}
		place++
	}
}
