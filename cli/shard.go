package cli

import (
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/zeebo/xxh3"

	"github.com/mc/mc/checker"
	"github.com/mc/mc/internal/resultjson"
	"github.com/mc/mc/state/store"
)

// shardMark returns what merging needs to know of a job, or nil if it is no shard.
func (a *app) shardMark(job sweepJob) *resultjson.Shard {
	if job.opts.Shard.Count == 0 {
		return nil
	}
	return &resultjson.Shard{
		Shard: job.opts.Shard, KeepGoing: job.opts.KeepGoing || job.opts.Outcomes, NoReduce: job.opts.NoReduce,
		Source: job.protocol.source, Digest: job.protocol.Digest, Build: build(),
	}
}

// placeStore chooses the folder for the jobs of one command: the user's, or for
// a shard one in the cache that the same command finds again, or else none.
// Call done at the end, which removes a shard's unless the shard was stopped.
func (a *app) placeStore(jobs ...sweepJob) (dir string, done func(stopped bool) (removed bool)) {
	opts := jobs[0].opts
	a.noticeStores(opts)
	cache, err := store.CacheDir()
	if opts.Store != "" || opts.Shard.Count == 0 || err != nil {
		return opts.Store, func(bool) bool { return false }
	}
	hash := xxh3.New()
	encoder := json.NewEncoder(hash)
	for _, job := range jobs {
		_, _ = encoder.Encode(job.opts), encoder.Encode(a.shardMark(job)) // these types always encode
	}
	dir = filepath.Join(cache, fmt.Sprintf("shard-%d-%016x", opts.Shard.Index, hash.Sum64()))
	return dir, func(stopped bool) bool { return !stopped && checker.RemoveStore(dir) == nil }
}
