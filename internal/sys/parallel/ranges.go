package parallel

// EachRange is Chunks for work that has no result.
func (w *Workers) EachRange(n int, do func(lo, hi int)) {
	w.Each((n+ChunkSize-1)/ChunkSize, func(i int) { do(i*ChunkSize, min(n, (i+1)*ChunkSize)) })
}
