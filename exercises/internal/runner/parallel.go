package runner

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Progress announces a batch of jobs, and returns what to call as each ends.
type Progress func(label string, total int) (tick func())

// Parallel calls f on every item, one call a core at a time, and returns the
// results in order. The first error stops it.
func Parallel[In, Out any](ctx context.Context, items []In, f func(context.Context, In) (Out, error)) ([]Out, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	results := make([]Out, len(items))
	var taken atomic.Int64
	var wg sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		wg.Go(func() {
			for ctx.Err() == nil {
				i := int(taken.Add(1)) - 1
				if i >= len(items) {
					return
				}
				var err error
				results[i], err = f(ctx, items[i])
				if err != nil {
					stop(err)
				}
			}
		})
	}
	wg.Wait()
	return results, context.Cause(ctx)
}
