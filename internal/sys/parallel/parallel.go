// Package parallel spreads numbered work over a bounded number of goroutines.
// Callers store results by number, so the schedule cannot reach the output.
package parallel

import (
	"sync"
	"sync/atomic"
)

// Workers is a budget of goroutines that nested and concurrent loops share. Nil
// runs everything on the caller's goroutine.
type Workers struct{ spare atomic.Int64 }

// New returns a budget of n workers, the caller included.
func New(n int) *Workers {
	w := new(Workers)
	w.spare.Store(int64(max(n-1, 0)))
	return w
}

// Each calls do for every number below n. The caller works too and takes on
// helpers as they become free, so a nested loop never waits for a worker.
func (w *Workers) Each(n int, do func(i int)) {
	var next, working atomic.Int64
	var helpers sync.WaitGroup
	var work func()
	work = func() {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			if i+1 < n && w.take() {
				working.Add(1)
				helpers.Go(work)
			}
			do(i)
		}
		// Whoever finishes early frees its place, and the caller goes on in that of the last.
		if working.Add(-1) > 0 {
			w.spare.Add(1)
		}
	}
	working.Store(1)
	work()
	helpers.Wait()
}

func (w *Workers) take() bool {
	for w != nil {
		spare := w.spare.Load()
		if spare == 0 {
			break
		}
		if w.spare.CompareAndSwap(spare, spare-1) {
			return true
		}
	}
	return false
}

// Do runs the tasks.
func (w *Workers) Do(tasks ...func()) { w.Each(len(tasks), func(i int) { tasks[i]() }) }

// ChunkSize is the length of each range of Chunks but the last.
const ChunkSize = 2048

// Chunks splits the numbers below n into ranges, and returns each range's result in order.
func Chunks[T any](w *Workers, n int, do func(lo, hi int) T) []T {
	results := make([]T, (n+ChunkSize-1)/ChunkSize)
	w.Each(len(results), func(i int) { results[i] = do(i*ChunkSize, min(n, (i+1)*ChunkSize)) })
	return results
}
