package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func manifest() Manifest {
	return Manifest{Protocol: "p", Source: "p.star", Search: json.RawMessage(`{"n": 3, "channels": "fifo"}`)}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir, manifest())
	must(t, err)
	t.Cleanup(func() { must(t, s.Close(true)) })
	return s
}

func useCache(t testing.TB) {
	dir := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
}

// block is determined by its size, so that a Ref is enough to check it.
func block(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size), byte(size >> 8), byte(size >> 16)}).Read(data)
	return data
}

func fill(t testing.TB, s *Store, sizes ...int) (refs []Ref) {
	for _, size := range sizes {
		ref, err := s.Append(block(size))
		if err != nil {
			t.Error(err)
		}
		refs = append(refs, ref)
	}
	return refs
}

func check(t testing.TB, s *Store, refs []Ref) {
	t.Helper()
	for _, ref := range refs {
		if got, err := s.Read(ref, nil); err != nil || !bytes.Equal(got, block(int(ref.Len))) {
			t.Errorf("block %v came back wrong, with error %v", ref, err)
		}
	}
}

// save makes a checkpoint whose payload lists the blocks.
func save(t testing.TB, s *Store, refs []Ref) {
	t.Helper()
	payload, err := json.Marshal(refs)
	must(t, err)
	must(t, s.Checkpoint(payload))
}

// saved checks the blocks that the latest checkpoint lists, and returns them.
func saved(t testing.TB, s *Store) (refs []Ref) {
	t.Helper()
	if s.Latest() != nil {
		must(t, json.Unmarshal(s.Latest(), &refs))
	}
	check(t, s, refs)
	return refs
}

func TestWorkersReadWhatTheyAppend(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	var workers sync.WaitGroup
	refs := make([][]Ref, 8)
	for w := range refs {
		workers.Go(func() {
			for _, size := range []int{0, 20, pageSize, 999, batchSize + 1, 20} {
				refs[w] = append(refs[w], fill(t, s, size+w)...)
				check(t, s, refs[w][len(refs[w])-1:])
				if err := s.Checkpoint(nil); err != nil {
					t.Error(err)
				}
			}
		})
	}
	workers.Wait()
	must(t, s.Close(false))
	s = open(t, dir)
	for _, r := range refs {
		check(t, s, r)
	}
	if _, err := s.Read(Ref{}, nil); err == nil {
		t.Error("the zero Ref was read")
	}
}

func TestReopeningDiscardsWhatFollowedTheCheckpoint(t *testing.T) {
	dir := t.TempDir()
	for round := range 5 {
		s := open(t, dir)
		refs := saved(t, s)
		if len(refs) != 2*round {
			t.Fatalf("round %d found %d blocks", round, len(refs))
		}
		save(t, s, append(refs, fill(t, s, 30+round, 200_000+round)...))
		fill(t, s, batchSize+round+1)
		must(t, s.Close(true))
	}
	if files, _ := os.ReadDir(filepath.Join(dir, checkpointsDir)); len(files) != keptCheckpoints {
		t.Errorf("%d checkpoints are kept", len(files))
	}
}

func TestReset(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	old := fill(t, s, 2*batchSize)
	save(t, s, old)
	must(t, s.Reset())
	if _, err := os.Stat(s.path(blocksDir)); err == nil {
		t.Error("the blocks are still on disk")
	}
	check(t, s, fill(t, s, 3*batchSize))
	if _, err := s.Read(old[0], nil); !errors.Is(err, ErrDamaged) {
		t.Errorf("reading a forgotten block: %v", err)
	}
	must(t, s.Close(true))
	if open(t, dir).Latest() != nil {
		t.Error("a checkpoint outlived Reset")
	}
}

func TestOnlyAnUnwantedCacheStoreIsRemoved(t *testing.T) {
	useCache(t)
	for _, c := range []struct {
		dir         string
		keep, stays bool
	}{{"", false, false}, {"", true, true}, {t.TempDir(), false, true}} {
		s := open(t, c.dir)
		fill(t, s, batchSize+1)
		scratch, err := s.Scratch()
		must(t, err)
		must(t, os.WriteFile(filepath.Join(scratch, "run"), nil, 0o666))
		must(t, s.Close(c.keep))
		if _, err := os.Stat(s.Dir()); (err == nil) != c.stays {
			t.Errorf("%+v: %v", c, err)
		}
		if _, err := os.Stat(scratch); err == nil {
			t.Errorf("%+v: the scratch folder stayed", c)
		}
	}
}

func TestRefusals(t *testing.T) {
	refused := func(dir string, m Manifest, want string) {
		t.Helper()
		if _, err := Open(dir, m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	dir := t.TempDir()
	s := open(t, dir)
	save(t, s, fill(t, s, 50))
	refused(dir, manifest(), "in use by another process")
	must(t, s.Close(true))
	refused(dir, Manifest{Protocol: "q"}, `protocol is "p" there and "q" here`)
	refused(dir, Manifest{Protocol: "p", Search: []byte(`{"channels":"fifo","n":4,"drops":1}`)},
		"another search: drops is not set there and 1 here; n is 3 there and 4 here")
	if len(saved(t, open(t, dir))) != 1 {
		t.Error("a refusal harmed the store")
	}

	foreign := t.TempDir()
	notes := filepath.Join(foreign, scratchDir)
	must(t, os.WriteFile(notes, []byte("mine"), 0o666))
	refused(foreign, manifest(), "not a store of mc")
	refused(notes, manifest(), "cannot make a folder for the search")
	if entries, _ := os.ReadDir(foreign); len(entries) != 1 {
		t.Errorf("a foreign folder now holds %v", entries)
	}
	must(t, os.WriteFile(filepath.Join(foreign, manifestFile), []byte(`{"format":2}`), 0o666))
	refused(foreign, manifest(), "has format 2")
}

func TestWithNoHomeAStoreIsInTheTemporaryFolder(t *testing.T) {
	temporary := t.TempDir()
	for name, value := range map[string]string{"XDG_CACHE_HOME": "", "HOME": "", "LocalAppData": "", "TMPDIR": temporary, "TMP": temporary} {
		t.Setenv(name, value)
	}
	s := open(t, "")
	if filepath.Dir(s.Dir()) != temporary {
		t.Errorf("the store is %s", s.Dir())
	}
	must(t, s.Close(false))
}

func TestFullDiskLeavesRoomForACheckpoint(t *testing.T) {
	for name, shrink := range map[string]func(*Store){
		"limit": func(s *Store) { s.space.limit = 5 << 20 },
		"disk": func(s *Store) {
			s.space.free = func(string) (int64, error) { return marginBytes + 5<<20 - s.log.size, nil }
		},
	} {
		dir := t.TempDir()
		s := open(t, dir)
		shrink(s)
		must(t, s.Reserve(5<<20))
		refs := fill(t, s, 1<<20, 2<<20, 1<<20, 1<<20)
		if _, err := s.Append(block(20)); !errors.Is(err, ErrFull) || !errors.Is(s.Reserve(1), ErrFull) {
			t.Errorf("%s: got %v, want ErrFull", name, err)
		}
		save(t, s, refs)
		must(t, s.Close(true))
		if got := saved(t, open(t, dir)); len(got) != len(refs) {
			t.Errorf("%s: %d blocks were kept", name, len(got))
		}
	}
}

func BenchmarkSmallSearch(b *testing.B) {
	useCache(b)
	for b.Loop() {
		s, err := Open("", manifest())
		must(b, err)
		fill(b, s, 20, 300, 4000)
		must(b, s.Close(false))
	}
}

func BenchmarkAppend(b *testing.B) {
	s, data := open(b, b.TempDir()), block(64<<10)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		_, err := s.Append(data)
		must(b, err)
	}
}
