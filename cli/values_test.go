package cli

import (
	"fmt"
	"slices"
	"testing"

	"github.com/mc/mc/protocols/catalog"
	"github.com/mc/mc/state"
)

// accepts checks that each text parses to the value that prints as its entry,
// where "" stands for an error.
func accepts[T any](t *testing.T, parse func(string) (T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		var target T
		got := ""
		if err := parsed(&target, "", parse).Set(text); err == nil {
			got = fmt.Sprint(target)
		}
		if got != want {
			t.Errorf("%q parses as %q, want %q", text, got, want)
		}
	}
}

func TestValuesAsPeopleTypeThem(t *testing.T) {
	accepts(t, parseInts, map[string]string{
		"3,1,2": "[3 1 2]", " 3, 1 ,2\r\n": "[3 1 2]", "3 1 2": "[3 1 2]", "[3, 1, 2]": "[3 1 2]", "3,1,": "[3 1]",
		"-3,−4,+5": "[-3 -4 5]", "010": "[10]", "3,\u00a01": "[3 1]",
		"4,...,1": "[4 3 2 1]", "9, 1, …, 3": "[9 1 2 3]", "1,2,...,4,7": "[1 2 3 4 7]", "-1 ... 1": "[-1 0 1]", "1,...,2": "[1 2]",
		"2,4,...,8": "", "...,3": "", "3,...": "", "1,...,...,3": "", "1,...,1000": "",
		"": "", ",": "", "[]": "", "3,,2": "", "3,x": "", "1.5": "", "0x10": "", "99999999999999999999": "",
	})
	accepts(t, parseSizes, map[string]string{
		"2..4": "[2 3 4]", "2 .. 4": "[2 3 4]", "3": "[3]", "3..3": "[3]",
		"4..2": "", "0..2": "", "2..": "", "..2": "", "2-4": "", "2..1000000": "",
	})
	accepts(t, parseCount, map[string]string{"1,000,000": "1000000", "1_000": "1000", "0": "", "-1": "", "1,5": "", "many": ""})
	accepts(t, parseMemory, map[string]string{
		"256MB": "256000000", "256 mb": "256000000", "1.5GiB": "1610612736", "2g": "2000000000", "256": "", "-1GB": "", "lots": "",
	})
	accepts(t, parseDuration, map[string]string{"10m": "10m0s", "1h 30M": "1h30m0s", "10": "", "0s": "", "-1s": ""})
	accepts(t, parseShard, map[string]string{"0/8": "{0 8}", "7 / 8": "{7 8}", "8/8": "", "-1/8": "", "0/0": "", "3": ""})
	accepts(t, oneOf("mode", "blocking", "nonblocking"), map[string]string{"Blocking": "blocking", "non-blocking": "nonblocking", "block": ""})
}

// Labels that are read can be written and read again, and a ring takes them only
// if they are distinct.
func FuzzLabels(f *testing.F) {
	for _, seed := range []string{"3,1,2", "[1 2]", "-3, −4,+5,", "1,1", "3,,2", "9,...,1", "9223372036854775807,-9223372036854775808"} {
		f.Add(seed)
	}
	p := catalog.ChangRoberts().Protocol
	f.Fuzz(func(t *testing.T, text string) {
		labels, err := parseInts(text)
		if err != nil {
			return
		}
		if again, _ := parseInts(fmt.Sprint(labels)); len(labels) == 0 || !slices.Equal(again, labels) {
			t.Fatalf("%q parses as %v, and that as %v", text, labels, again)
		}
		distinct := len(slices.Compact(slices.Sorted(slices.Values(labels)))) == len(labels)
		if _, err := state.NewSystem(p, state.Model{Labels: labels}); (err == nil) != (distinct && len(labels) <= state.MaxNodes) {
			t.Fatalf("the ring %v gives the error %v", labels, err)
		}
	})
}

func FuzzRanges(f *testing.F) {
	for _, seed := range []string{"2..10", " 3 ", "4..2", "1..256", "0..99999999999999999999", "2...3", "0/8", "8/8"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if sizes, err := parseSizes(text); err == nil {
			first, last := sizes[0], sizes[len(sizes)-1]
			again, _ := parseSizes(fmt.Sprintf("%d..%d", first, last))
			if first < 1 || last > state.MaxNodes || len(sizes) != last-first+1 || !slices.Equal(again, sizes) {
				t.Errorf("%q parses as the sizes %v", text, sizes)
			}
		}
		if shard, err := parseShard(text); err == nil && (shard.Index < 0 || shard.Index >= shard.Count) {
			t.Errorf("%q parses as the shard %v", text, shard)
		}
	})
}
