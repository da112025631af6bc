package cache

import (
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// downloaders is how many files are fetched at once, as each small one costs two round trips.
const downloaders = 8

// copiers is how many goroutines copy so many files. Few files get one, to spare the machine's threads.
func copiers(files int) int { return min(4, 1+files/64) }

// inParallel calls do with each number below n, on up to atOnce goroutines. It stops at the first error.
func inParallel(n, atOnce int, do func(i int) error) error {
	var next atomic.Int64
	var group errgroup.Group
	for range min(n, atOnce) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := do(i); err != nil {
					next.Store(int64(n))
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
