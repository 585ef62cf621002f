package build

import (
	"cmp"
	"context"
	"sync"

	"ksbuild/internal/diag"
)

const (
	// maxHeldBytes bounds the meshes that a scene keeps in memory while it asks for their shapes.
	maxHeldBytes = 32 << 20
	// openPerThread bounds the scenes that are open at once because others are waiting.
	openPerThread = 8
)

func (t *task) meshBytes() int64 { return 12 * int64(len(t.mesh.Vertices)+len(t.mesh.Triangles)) }

// ask looks a task up in the background, so that the worker can go on to the next mesh.
func (f *fitter) ask(ctx context.Context, t *task) {
	held := f.held.Add(t.meshBytes())
	go func() {
		t.fetched = f.opts.Remote.Get(ctx, *t.key, t.accept)
		f.answered <- t
	}()
	if held > maxHeldBytes {
		f.finish(ctx, f.nextAnswer())
	} else {
		f.asked.Add(1)
	}
}

// nextAnswer returns whichever task is answered first.
func (f *fitter) nextAnswer() *task {
	if len(f.answered) == 0 && f.opts.waiting != nil {
		f.opts.waiting(1)
		defer f.opts.waiting(-1)
	}
	t := <-f.answered
	f.held.Add(-t.meshBytes())
	return t
}

// EachScene calls do for every number below n, with the options for that scene.
// It is Workers.Each, except that while a scene waits for the remote cache
// another may start, so that many small scenes do not pay a round trip each.
func (o Options) EachScene(n int, do func(i int, opts Options)) {
	if o.Remote == nil {
		o.Workers.Each(n, func(i int) { do(i, o) })
		return
	}
	threads := max(o.threads, 1)
	open, idle := 0, 0 // scenes that have started, and those of them that wait
	changed := sync.NewCond(new(sync.Mutex))
	update := func(change func()) {
		changed.L.Lock()
		defer changed.L.Unlock()
		change()
		changed.Signal()
	}
	var scenes sync.WaitGroup
	for i := range n {
		update(func() {
			for open-idle >= threads || open >= threads*openPerThread {
				changed.Wait()
			}
			open++
		})
		opts, waiters := o, 0
		opts.waiting = func(change int) {
			update(func() {
				idle += min(waiters+change, 1) - min(waiters, 1)
				waiters += change
			})
		}
		scenes.Go(func() {
			defer update(func() { open-- })
			do(i, opts)
		})
	}
	scenes.Wait()
}

// Finish ends a run. It waits a bounded time for uploads, and returns one warning,
// placed on scene, if the remote cache failed. A dead cache must not block a
// release, so where warnings fail the run it is a note.
func (o Options) Finish(scene string, strict bool) (diags diag.List) {
	if o.Remote == nil {
		return nil
	}
	if failure := o.Remote.Finish(); failure != nil {
		code := *diag.RemoteFailed
		if strict {
			code.Severity = diag.Note
		}
		diags.Add(&code, diag.Place{File: scene}, "%s", failure.Message).Fix("%s", cmp.Or(failure.Hint, code.Fix))
	}
	return diags
}
