package bounds

import (
	"iter"
	"slices"
	"strconv"
)

// A Sequence is a list of labels that prints as --labels takes it.
type Sequence []int

func (s Sequence) String() string {
	var text []byte
	for i, label := range s {
		if i > 0 {
			text = append(text, ',')
		}
		text = strconv.AppendInt(text, int64(label), 10)
	}
	return string(text)
}

// The iterators of this file use one slice for all that they yield.

// sequences yields the sequences of k distinct labels from 1 to n, in lexical order.
func sequences(n, k int) iter.Seq[[]int] {
	return func(yield func([]int) bool) { complete(make([]int, 0, k), 1, n, 0, yield) }
}

// rings yields those of the sequences that begin with their least label: one
// rotation of each ring.
func rings(n, k int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		for least := 1; least <= n; least++ {
			if !complete(append(make([]int, 0, k), least), least+1, n, 0, yield) {
				return
			}
		}
	}
}

// complete fills t to its capacity in every way, with unused labels from low to high.
func complete(t []int, low, high int, used uint, yield func([]int) bool) bool {
	if len(t) == cap(t) {
		return yield(t)
	}
	for label := low; label <= high; label++ {
		if bit := uint(1) << label; used&bit == 0 && !complete(append(t, label), low, high, used|bit, yield) {
			return false
		}
	}
	return true
}

// rotations yields C(s), the cyclic permutations of s.
func rotations(s []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		twice := slices.Concat(s, s)
		for i := range s {
			if !yield(twice[i : i+len(s)]) {
				return
			}
		}
	}
}

// pattern returns t with each label replaced by its rank in t, counted from 1.
func pattern(t []int) []int {
	ranks := make([]int, len(t))
	for i, a := range t {
		for _, b := range t {
			if b <= a {
				ranks[i]++
			}
		}
	}
	return ranks
}
