package parallel

import "sync"

// InOrder is Each for results that are used up in order as they come, so that few
// exist at once. use is never called concurrently, and no worker waits for it.
func InOrder[T any](w Budget, n int, do func(i int) T, use func(T)) {
	if w == nil {
		w = Serial
	}
	var mu sync.Mutex
	ready, next := map[int]T{}, 0
	w.Each(n, func(i int) {
		result := do(i)
		mu.Lock()
		defer mu.Unlock()
		// Whoever takes the next result goes on with those after it.
		ready[i] = result
		for result, ok := ready[next]; ok; result, ok = ready[next] {
			delete(ready, next)
			mu.Unlock()
			use(result)
			mu.Lock()
			next++
		}
	})
}

// Stream is InOrder over the ranges of Chunks.
func Stream[T any](w *Workers, n int, do func(lo, hi int) T, use func(T)) {
	InOrder(w, (n+ChunkSize-1)/ChunkSize, func(i int) T { return do(i*ChunkSize, min(n, (i+1)*ChunkSize)) }, use)
}
