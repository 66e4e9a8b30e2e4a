package checker_test

import (
	"bytes"
	"encoding/gob"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/protocols"
	"github.com/mc/mc/specs"
	"github.com/mc/mc/state"
	"github.com/mc/mc/state/store"
)

var regenerate = flag.Bool("regenerate", false, "make the stores in testdata/stores anew")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withStore opens the store of a check behind its back.
func withStore(t *testing.T, dir string, use func(*store.Store) error) {
	t.Helper()
	manifest, err := store.Peek(dir)
	must(t, err)
	s, err := store.Open(dir, manifest)
	must(t, err)
	must(t, use(s))
	must(t, s.Close(true))
}

// TestStoresOfEveryFormat finishes stores that earlier builds made. If it fails
// after a change to the search, that change needs a new checkpointFormat and a
// migration. These fixtures stay: -regenerate makes those of a new format beside them.
func TestStoresOfEveryFormat(t *testing.T) {
	for name, c := range map[string]struct {
		protocol string
		opts     checker.Options
	}{
		"stopped-search":    {"hirschberg-sinclair", checker.Options{Model: falling(5, protocols.FIFO), MaxStates: 20}},
		"stopped-unreduced": {"chang-roberts", checker.Options{Model: falling(4, protocols.Unordered), NoReduce: true, MaxStates: 50}},
		"stopped-sweep":     {"chang-roberts", checker.Options{Model: state.Model{N: 5, Channels: protocols.Unordered}, MaxStates: 30}},
		"finished":          {"le-lann", checker.Options{Model: falling(3, protocols.Unordered), KeepGoing: true}},
	} {
		for format := 1; format <= checker.CheckpointFormat; format++ {
			fixture := filepath.Join(fmt.Sprint("format", format), name)
			t.Run(fixture, func(t *testing.T) {
				finishFixture(t, filepath.Join("testdata", "stores", fixture), format, builtIn(c.protocol), checker.Tuned(c.opts, 4, 0, 0))
			})
		}
	}
}

func finishFixture(t *testing.T, fixture string, format int, spec specs.Spec, opts checker.Options) {
	stoppedAt := opts.MaxStates
	if opts.Store = fixture; *regenerate && format == checker.CheckpointFormat {
		must(t, os.RemoveAll(fixture))
		if stopped := mustCheck(t, spec, opts).Limit != ""; stopped != (stoppedAt > 0) {
			t.Fatal("the search ends before its limit")
		}
		must(t, os.RemoveAll(filepath.Join(fixture, "blocks", "DISCARD"))) // a megabyte that is never read
	}
	opts.Store, opts.MaxStates = "", 0
	want := mustCheck(t, spec, opts)

	opts.Store = t.TempDir()
	must(t, os.CopyFS(opts.Store, os.DirFS(fixture)))
	var head struct{ Format int }
	withStore(t, opts.Store, func(s *store.Store) error { return gob.NewDecoder(bytes.NewReader(s.Latest())).Decode(&head) })
	if head.Format != format {
		t.Fatalf("the fixture has format %d", head.Format)
	}
	// A search that began again would stop far sooner.
	opts.MaxStates = 1
	if got := mustCheck(t, spec, opts); got.States < stoppedAt || stoppedAt == 0 && got.Limit != "" {
		t.Errorf("the store's work is lost:\n%s", inFull(got))
	}
	opts.MaxStates = 0
	gotText, wantText := inFull(mustCheck(t, spec, opts)), inFull(want)
	if format < checker.CheckpointFormat { // the verdicts and counts, without the schedules that show them
		gotText, _, _ = strings.Cut(gotText, "\n")
		wantText, _, _ = strings.Cut(wantText, "\n")
	}
	if gotText != wantText {
		t.Errorf("the store gives\n%s\nand a new search\n%s", gotText, wantText)
	}
}

func TestALaterFormatIsRefused(t *testing.T) {
	spec, opts := builtIn("chang-roberts"), checker.Options{Model: falling(4, protocols.Unordered), Store: t.TempDir()}
	mustCheck(t, spec, opts)
	var payload bytes.Buffer
	must(t, gob.NewEncoder(&payload).Encode(struct {
		Format int
		Found  string
	}{checker.CheckpointFormat + 1, "of another shape"}))
	withStore(t, opts.Store, func(s *store.Store) error { return s.Checkpoint(payload.Bytes()) })
	if _, err := checker.Check(t.Context(), spec, opts); !strings.Contains(fmt.Sprint(err), "this version reads format") {
		t.Errorf("a later format gives %v", err)
	}
}

func TestAnotherSearchIsRefusedWithTheReason(t *testing.T) {
	type search struct {
		specs.Spec
		checker.Options
	}
	bound := func(most int) specs.Property { return specs.AtMost("few", func(specs.Size) int { return most }) }
	own := specs.Always("own", func(specs.State) error { return nil })
	changes := map[string]func(*search){
		`protocol is "chang-roberts" there`: func(s *search) { s.Name = "another" },
		`channels is "unordered" there`:     func(s *search) { s.Model.Channels = protocols.FIFO },
		"drops is not set there":            func(s *search) { s.Drops = 1 },
		"no_reduce is true there":           func(s *search) { s.NoReduce = false },
		"keep_going is not set there":       func(s *search) { s.KeepGoing = true },
		"no longer does what it did":        func(s *search) { s.Program = builtIn("le-lann").Program },
		"or what it declares":               func(s *search) { s.Halts = !s.Halts },
		`are now ["few (99)" "own"]`:        func(s *search) { s.Properties = []specs.Property{bound(99), own} },
		`are now ["few (100)"]`:             func(s *search) { s.Properties = s.Properties[:1] },
		"the code has changed":              func(s *search) { s.Digest = "edited" },
	}
	for _, model := range []state.Model{falling(4, protocols.Unordered), {N: 4, Channels: protocols.Unordered}} {
		for _, maxStates := range []uint64{30, 0} {
			first := search{builtIn("chang-roberts"), checker.Options{Model: model, NoReduce: true}}
			first.Properties, first.Digest = []specs.Property{bound(100), own}, "first"
			want := mustCheck(t, first.Spec, first.Options)
			first.Store, first.MaxStates = t.TempDir(), maxStates
			mustCheck(t, first.Spec, first.Options)
			first.MaxStates = 0
			for reason, change := range changes {
				changed := first
				change(&changed)
				if _, err := checker.Check(t.Context(), changed.Spec, changed.Options); !strings.Contains(fmt.Sprint(err), reason) {
					t.Errorf("after %d states of %v: got %v, want %s", maxStates, model, err, reason)
				}
			}
			if got := mustCheck(t, first.Spec, first.Options); inFull(got) != inFull(want) {
				t.Errorf("after the refusals the store gives\n%s", inFull(got))
			}
		}
	}
}

// A deaf node counts down by a timer, and ignores its neighbour. One that is
// touchy ignores it only until the count is over.
type (
	deaf   struct{ left int }
	touchy struct{ deaf }
)

func (n *deaf) Start(env protocols.Env[int]) {
	n.left = 6
	env.Decide(3)
	env.Send(protocols.Next, 0)
	env.SetTimer("tick")
}

func (n *deaf) Timeout(env protocols.Env[int], _ string) {
	if n.left--; n.left > 0 {
		env.SetTimer("tick")
	}
}

func (*deaf) Receive(protocols.Env[int], protocols.Port, int) {}

func (n *touchy) Receive(env protocols.Env[int], _ protocols.Port, _ int) {
	env.Assert(n.left > 0, "it is too late")
}

// The search takes an inert message at once, so no reaction shows what the
// message would do later.
func TestAChangeToWhatWasSkippedIsRefused(t *testing.T) {
	spec := specs.Spec{
		Protocol:   protocols.Protocol{Name: "deaf", Program: protocols.Handlers[deaf, int](), Topology: protocols.Ring},
		Properties: []specs.Property{specs.Agreement()},
	}
	changed := spec
	changed.Program = protocols.Handlers[touchy, int]()
	for _, model := range []state.Model{{Labels: []int{3, 2, 1}}, {N: 3}} {
		opts := checker.Tuned(checker.Options{Model: model, Store: t.TempDir()}, 1, 0, 0)
		mustCheck(t, spec, opts)
		if result, err := checker.Check(t.Context(), changed, opts); !strings.Contains(fmt.Sprint(err), "now behaves differently") {
			t.Errorf("on %v: %+v, %v", model, result, err)
		}
	}
}
