package build

import (
	"context"
	"sync"

	"ksbuild/collider"
)

// Searches holds the decompositions and other searched shapes of one run. Scenes
// that start together would all miss the cache for the props that they share, and
// `validate` never fills it. With this, the first builds each and the others go on.
type Searches struct{ byKey sync.Map }

type search struct {
	done     chan struct{}
	collider *collider.Collider
	err      error
}

// build makes a task's shape and puts it in the caches. It reports false, and
// leaves the task for collect, if another has begun the same search.
func (f *fitter) build(ctx context.Context, t *task, fit *Fit) bool {
	if f.Searches != nil && t.key != nil && t.request.Type.Searches() {
		first, begun := f.Searches.byKey.LoadOrStore(*t.key, &search{done: make(chan struct{})})
		s := first.(*search)
		if begun {
			f.mu.Lock()
			defer f.mu.Unlock()
			t.search, f.borrowed = s, append(f.borrowed, t)
			return false
		}
		defer close(s.done)
		defer func() { s.collider, s.err = fit.Collider, fit.Err }()
	}
	if t.mesh != nil {
		f.built.Add(1)
	}
	if fit.Collider, fit.Err = collider.Fit(t.mesh, t.request); fit.Err == nil {
		f.share(ctx, t, fit.Collider)
	}
	return true
}

// collect waits for the searches that others have begun.
func (f *fitter) collect(ctx context.Context) {
	for _, t := range f.borrowed {
		select {
		case <-t.search.done:
			t.found, f.fits[t.job].Err = t.search.collider, t.search.err
		case <-ctx.Done():
		}
		f.finish(ctx, t)
	}
}
