package checker

import (
	"bytes"
	"cmp"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mc/mc/checker/internal/single"
	"github.com/mc/mc/checker/internal/sweep"
	"github.com/mc/mc/state/memo"
	"github.com/mc/mc/state/store"
)

// checkpointFormat must go up when a checkpoint changes its shape, or when the
// search changes which states it stores. Stores of every released format must
// still open with all their work, so a new format comes with a migration in upgrade.
const checkpointFormat = 2

// A checkpoint is what a store holds beside the states. One of One, All and Found is set.
type checkpoint struct {
	Format   int
	Identity identity
	One      *single.Progress
	All      *sweep.Progress
	Found    *findings
	// Memos go with Found.
	Memos []memo.Snapshot
}

// upgrade brings a checkpoint of an earlier format to the present one.
func (c *checkpoint) upgrade() {
	if c.Format == 1 && c.One != nil { // its blocks have the nodes that are asleep, not the moves
		for i := range c.One.Pass.Levels {
			c.One.Pass.Levels[i].Awake = true
		}
	}
}

// A keeper keeps a check in its store.
type keeper struct {
	*store.Store
	check *check
	// progress returns a point to resume from, or nil if there is none just now.
	progress func() *checkpoint
	memos    func() []memo.Snapshot
	due      time.Time
	// every is the time between checkpoints, or 0 to go by what they take.
	every time.Duration
}

const (
	leastInterval = time.Second
	// The time between checkpoints is at least this many times what one takes.
	intervalFactor = 25
	// intervalVariable names the environment variable that fixes that time.
	intervalVariable = "MC_CHECKPOINT_EVERY"
)

func openKeeper(c *check) (*keeper, error) {
	search, err := json.Marshal(c.opts)
	if err != nil {
		return nil, err
	}
	every := c.opts.tuning.interval
	if text := os.Getenv(intervalVariable); text != "" {
		if every, err = time.ParseDuration(strings.TrimSpace(text)); err != nil || every <= 0 {
			return nil, fmt.Errorf("%s is %q, which is not a time such as 10m", intervalVariable, text)
		}
	}
	s, err := store.Open(c.opts.Store, store.Manifest{Protocol: c.spec.Name, Source: c.opts.Source, Search: search})
	return &keeper{Store: s, check: c, every: every, due: time.Now().Add(cmp.Or(every, leastInterval))}, err
}

// inner opens a store for states that no checkpoint refers to.
func (k *keeper) inner() (*store.Store, error) {
	dir, err := k.Scratch()
	if err != nil {
		return nil, err
	}
	return store.Open(filepath.Join(dir, "network"), store.Manifest{Protocol: k.check.spec.Name, Search: []byte("{}")})
}

// load returns the latest checkpoint, which is empty if there is none.
func (k *keeper) load() (*checkpoint, error) {
	saved := new(checkpoint)
	if k.Latest() == nil {
		return saved, nil
	}
	// The format is read alone, since the rest of another may not decode.
	var head struct{ Format int }
	err := gob.NewDecoder(bytes.NewReader(k.Latest())).Decode(&head)
	switch {
	case err != nil:
	case head.Format > checkpointFormat:
		return nil, fmt.Errorf("store %s has a checkpoint of format %d, and this version reads formats up to %d", k.Dir(), head.Format, checkpointFormat)
	default:
		err = gob.NewDecoder(bytes.NewReader(k.Latest())).Decode(saved)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the checkpoint in store %s: %w", k.Dir(), err)
	}
	saved.upgrade()
	now, err := k.check.identity()
	if err != nil {
		return nil, err
	}
	if err := saved.Identity.compare(now); err != nil {
		return nil, fmt.Errorf("cannot go on with store %s: %w", k.Dir(), err)
	}
	return saved, nil
}

// verify sees that the protocol still does what it did in a finished search.
func (k *keeper) verify(saved *checkpoint) error {
	for _, snapshot := range saved.Memos {
		system, err := k.check.system()
		if err != nil {
			return err
		}
		if _, err := memo.New(system, nil, k.check.config.MemoBudget()).Restore(snapshot); err != nil {
			return err
		}
	}
	return nil
}

// rest makes a checkpoint if one is due.
func (k *keeper) rest() error {
	began := time.Now()
	if began.Before(k.due) {
		return nil
	}
	err := k.save()
	k.due = time.Now().Add(cmp.Or(k.every, max(leastInterval, intervalFactor*time.Since(began))))
	return err
}

func (k *keeper) save() error {
	if k.progress == nil {
		return nil
	}
	return k.write(k.progress())
}

// finish saves the end of the search.
func (k *keeper) finish(found findings) error {
	return k.write(&checkpoint{Found: &found, Memos: k.memos()})
}

func (k *keeper) write(saved *checkpoint) (err error) {
	if saved == nil {
		return nil
	}
	if saved.Identity, err = k.check.identity(); err != nil {
		return err
	}
	saved.Format = checkpointFormat
	var payload bytes.Buffer
	if err := gob.NewEncoder(&payload).Encode(saved); err != nil {
		return err
	}
	return k.Checkpoint(payload.Bytes())
}
