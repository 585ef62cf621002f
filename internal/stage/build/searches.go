package build

import (
	"context"
	"sync"

	"ksbuild/collider"
)

// Searches holds the decompositions and other searched shapes of one run. Scenes
// that start together would all miss the cache for the props that they share, and
// `validate` never fills it. With this, the first builds each and the others go on.
type Searches struct {
	byKey sync.Map
	built sync.Map // the set of the keys of all shapes that the run has built
}

type search struct {
	done     chan struct{}
	collider *collider.Collider
	err      error
}

// claimSearch returns the search that a task is to make for the whole run, or nil if its
// shape needs none. If another has begun it, the task is left for collectSearches.
func (f *fitter) claimSearch(t *task) (_ *search, begunByAnother bool) {
	if f.opts.Searches == nil || t.key == nil || !t.request.Type.Searches() {
		return nil, false
	}
	first, begun := f.opts.Searches.byKey.LoadOrStore(*t.key, &search{done: make(chan struct{})})
	if begun {
		t.search = first.(*search)
		f.mu.Lock()
		defer f.mu.Unlock()
		f.borrowed = append(f.borrowed, t)
	}
	return first.(*search), begun
}

// end hands a search's result to those who wait for it. s may be nil.
func (s *search) end(fit *Fit) {
	if s != nil {
		s.collider, s.err = fit.Collider, fit.Err
		close(s.done)
	}
}

// collectSearches waits for the searches that others have begun.
func (f *fitter) collectSearches(ctx context.Context) {
	for _, t := range f.borrowed {
		select {
		case <-t.search.done:
			t.found = t.search.collider
			f.fits[t.job].Err = t.search.err
		case <-ctx.Done():
		}
		f.finish(ctx, t)
	}
}
