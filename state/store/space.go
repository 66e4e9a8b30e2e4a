package store

import (
	"fmt"
	"math"
	"os"
	"sync/atomic"

	"github.com/dustin/go-humanize"
)

// limitVariable names the environment variable that caps the size of a store,
// for disks whose quota does not show in their free space.
const limitVariable = "MC_STORE_LIMIT"

// Badger writes through a memory map, so a full disk would kill the process.
// Blocks are refused at the margin; what lies between it and the floor is for
// the last checkpoint.
const (
	marginBytes = 16 << 20
	floorBytes  = 4 << 20
)

type space struct {
	free    func(dir string) (int64, error)
	limit   int64
	payload *atomic.Int64 // the size of the last checkpoint
}

func newSpace() (space, error) {
	s := space{free: freeBytes, limit: math.MaxInt64, payload: new(atomic.Int64)}
	if text := os.Getenv(limitVariable); text != "" {
		limit, err := humanize.ParseBytes(text)
		if err != nil {
			return s, fmt.Errorf("%s is %q, which is not a size such as 50GB", limitVariable, text)
		}
		s.limit = int64(min(limit, math.MaxInt64))
	}
	return s, nil
}

// room returns how much a store of some size may grow, or ErrFull if that is less than need.
func (s space) room(dir string, size, need int64) (int64, error) {
	if need > s.limit-size {
		return 0, fmt.Errorf("%w: store %s has reached %s", ErrFull, dir, limitVariable)
	}
	spare, err := s.spare(dir, marginBytes+2*s.payload.Load(), need)
	return min(spare, s.limit-size), err
}

// floor returns ErrFull unless need more bytes are safe to write at all.
func (s space) floor(dir string, need int64) error {
	_, err := s.spare(dir, floorBytes, need)
	return err
}

func (s space) spare(dir string, reserved, need int64) (int64, error) {
	free, err := s.free(dir)
	if err != nil {
		return 0, fmt.Errorf("cannot read the free space of store %s: %w", dir, err)
	}
	if free-reserved < need {
		return 0, fmt.Errorf("%w: %s is left for store %s", ErrFull, humanize.Bytes(uint64(free)), dir)
	}
	return free - reserved, nil
}

// Reserve returns ErrFull unless the disk has room for so many more bytes, and a margin.
func (s *Store) Reserve(bytes int64) error {
	s.log.appending.Lock()
	size := s.log.size
	s.log.appending.Unlock()
	_, err := s.space.room(s.dir, size, bytes)
	return err
}
