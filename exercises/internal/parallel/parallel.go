// Package parallel spreads jobs over the machine's cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Map calls f on every item, one call a core at a time, and returns the
// results in order. The first error stops it.
func Map[In, Out any](ctx context.Context, items []In, f func(context.Context, In) (Out, error)) ([]Out, error) {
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
				if results[i], err = f(ctx, items[i]); err != nil {
					stop(err)
				}
			}
		})
	}
	wg.Wait()
	return results, context.Cause(ctx)
}
