package step

import (
	"errors"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Share runs job for each of count tasks, on up to so many workers, and returns
// what Guard does. Worker 0 is the caller. No task begins after one has failed.
func Share(workers, count int, job func(worker, task int)) error {
	var next atomic.Int64
	work := func(worker int) error {
		err := Guard(func() {
			for task := int(next.Add(1)) - 1; task < count; task = int(next.Add(1)) - 1 {
				job(worker, task)
			}
		})
		next.Store(int64(count))
		return err
	}
	var group errgroup.Group
	for worker := 1; worker < min(workers, count); worker++ {
		group.Go(func() error { return work(worker) })
	}
	return errors.Join(work(0), group.Wait())
}
