// Package store keeps a search on disk: opaque blocks in badger, and
// checkpoints that say which of them count.
//
// Nothing read back is trusted. Damage gives an error or an earlier checkpoint,
// never other bytes than those that were written.
package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// The entries of a store's folder. Nothing else in it is ever touched.
const (
	manifestFile   = "mc-store.json"
	lockFile       = "mc-store.lock"
	draftFile      = "mc-store.tmp"
	blocksDir      = "blocks"
	checkpointsDir = "checkpoints"
	scratchDir     = "scratch"
	partsDir       = "parts"
)

var (
	// ErrFull says that the disk is nearly full. There is still room for a
	// checkpoint, unless another program has taken it.
	ErrFull = errors.New("the disk is nearly full")
	// ErrInUse says that another search has the store open.
	ErrInUse = errors.New("in use by another process")
	// ErrNotStore says that a folder is missing, or is not a store.
	ErrNotStore = errors.New("not a store of mc")
	// ErrDamaged says that a file of the store is not as it was written.
	ErrDamaged = errors.New("damaged")
)

// A Store is an open folder. Append, Read, Reserve and Checkpoint may be called
// from many goroutines; Reset and Close only when no other call is under way.
type Store struct {
	dir       string
	temporary bool
	lock      *flock.Flock
	seal      uint64 // the manifest's checksum, which ties checkpoints to it
	space     space
	pages     *pages
	log       log

	checkpointing sync.Mutex
	serial        uint64 // of the newest checkpoint
	latest        []byte
	fragileUntil  time.Time // see gracePeriod
	manifestSafe  bool      // the manifest has been synced
}

// Open creates a store in a missing or empty folder, or reopens the one there
// if it has the same Protocol and Search. An empty dir means a new folder in
// the user's cache.
func Open(dir string, m Manifest) (*Store, error) {
	space, err := newSpace()
	if err != nil {
		return nil, err
	}
	s := &Store{temporary: dir == "", space: space, fragileUntil: time.Now().Add(gracePeriod)}
	if s.dir, err = makeFolder(dir); err != nil {
		return nil, fmt.Errorf("cannot make a folder for the search: %w", err)
	}
	if err := checkOwn(s.dir); err != nil {
		return nil, err
	}
	if s.lock, err = acquire(s.dir); err != nil {
		return nil, err
	}
	s.pages = &pages{dir: s.path(blocksDir)}
	if err := s.load(m); err != nil {
		return nil, errors.Join(err, s.Close(false))
	}
	return s, nil
}

func makeFolder(dir string) (string, error) {
	if dir != "" {
		return dir, os.MkdirAll(dir, 0o777)
	}
	cache, err := CacheDir()
	if err == nil && os.MkdirAll(cache, 0o700) == nil {
		if dir, err := os.MkdirTemp(cache, "search-"); err == nil {
			return dir, nil
		}
	}
	return os.MkdirTemp("", "mc-search-") // many containers have no home that can be written to
}

// checkOwn accepts a store, an empty folder, and what a kill leaves of a store
// that was being made.
func checkOwn(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, e := range entries {
		if name := e.Name(); name != lockFile && name != draftFile {
			_, err := Peek(dir)
			if errors.Is(err, ErrNotStore) {
				return fmt.Errorf("%w, and it is not empty; name a new folder", err)
			}
			return err
		}
	}
	return nil
}

// acquire takes a lock that the system drops when the process dies. It waits
// a moment, for List holds the lock while it looks.
func acquire(dir string) (*flock.Flock, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	switch _, err := lock.TryLockContext(ctx, 10*time.Millisecond); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("store %s is %w", dir, ErrInUse)
	case err != nil:
		return nil, fmt.Errorf("cannot write to store %s: %w", dir, err)
	}
	return lock, nil
}

func (s *Store) load(m Manifest) (err error) {
	if s.seal, err = adopt(s.dir, m); err != nil {
		return err
	}
	if err := os.RemoveAll(s.path(scratchDir)); err != nil {
		return err
	}
	return s.restore()
}

func (s *Store) path(name string) string { return filepath.Join(s.dir, name) }

// Dir returns the store's folder.
func (s *Store) Dir() string { return s.dir }

// Scratch returns a folder for temporary files. Open and Close empty it.
func (s *Store) Scratch() (string, error) {
	return s.path(scratchDir), os.MkdirAll(s.path(scratchDir), 0o777)
}

// Part returns the folder for a store within this one, which is removed with it.
func (s *Store) Part(name string) string { return filepath.Join(s.dir, partsDir, name) }

// Reset forgets all blocks and checkpoints, and frees their space.
func (s *Store) Reset() error {
	_ = s.log.wait() // whatever failed is forgotten too
	if err := os.RemoveAll(s.path(checkpointsDir)); err != nil {
		return err
	}
	s.serial, s.latest = 0, nil
	s.log.startAt(extent{})
	return s.pages.destroy()
}

// Close releases the store. Blocks newer than the last checkpoint are lost.
// Unless keep is set, a store that Open made in the cache is removed.
func (s *Store) Close(keep bool) error {
	if s.lock == nil {
		return nil
	}
	lock := s.lock
	s.lock = nil
	_ = s.log.wait() // no checkpoint covers these blocks
	if s.temporary && !keep {
		return errors.Join(s.pages.destroy(), erase(s.dir, lock))
	}
	return errors.Join(s.pages.close(), os.RemoveAll(s.path(scratchDir)), lock.Unlock())
}

// erase removes a store, and its folder unless other files were put there. The
// order leaves a valid store behind if it is cut short.
func erase(dir string, lock *flock.Flock) error {
	for _, name := range []string{checkpointsDir, blocksDir, scratchDir, partsDir, draftFile, manifestFile} {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return errors.Join(err, lock.Unlock())
		}
	}
	err := errors.Join(lock.Unlock(), os.RemoveAll(lock.Path()))
	_ = os.Remove(dir)
	return err
}
