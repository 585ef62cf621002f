package build

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/store/cache"
)

// Fit is the result of one job.
type Fit struct {
	Collider *collider.Collider // nil after an error
	Diagonal float64            // of the mesh, in the job's space
	Err      error
	// Unread is the file whose mesh could not be read, if that is the error.
	Unread *graph.Source

	// Surface is what the collider is made of. If a triangle mesh's faces differ, Faces has each one's instead.
	Surface author.Surface
	Faces   []author.Surface

	measured *measured // nil without a mesh
	moved    float64   // see movedBy
}

type memoKey struct {
	mesh    string
	request collider.Request
}

// fitter runs a list of jobs.
type fitter struct {
	*Builder
	jobs     []resolve.Job
	fits     []Fit
	finished atomic.Int64
	total    int

	// Tasks arrive in answered when the remote cache has answered for them.
	answered    chan *task
	asked, held atomic.Int64 // tasks that nobody waits for yet, and the bytes of their meshes

	mu       sync.Mutex
	borrowed []*task // see collectSearches
}

// task is a job whose mesh has been read.
type task struct {
	job     int
	source  *SourceMesh    // nil for a job without pieces
	mesh    *collider.Mesh // the source's
	request collider.Request
	key     *cache.Key // nil if the shape is not cached

	found   *collider.Collider // in a cache
	fetched []byte             // its encoding, if that was the remote one
	search  *search            // that another task has begun
}

// fit runs the jobs after those that are done. If ctx ends, the jobs that are left get its error.
func (b *Builder) fit(ctx context.Context, jobs []resolve.Job, done []Fit) []Fit {
	f := fitter{Builder: b, jobs: jobs, fits: append(done, make([]Fit, len(jobs)-len(done))...)}
	byMesh := f.groupByMesh(len(done))
	if b.opts.Remote != nil {
		f.answered = make(chan *task, f.total)
	}
	b.opts.Workers.Each(len(byMesh), func(m int) { f.start(ctx, byMesh[m]) })
	b.opts.Workers.Each(int(f.asked.Load()), func(int) { f.finish(ctx, f.nextAnswer()) })
	f.collectSearches(ctx)
	return f.fits
}

// groupByMesh lists the jobs from first on that no other scene of the level has run, so that each mesh is read once.
func (f *fitter) groupByMesh(first int) (byMesh [][]int) {
	for j := first; j < len(f.jobs); j++ {
		job := &f.jobs[j]
		if known, ok := f.memo.Load(memoKey{job.Key, job.Request}); ok {
			f.fits[j] = known.(Fit)
			continue
		}
		for int(job.Mesh) >= len(byMesh) {
			byMesh = append(byMesh, nil)
		}
		byMesh[job.Mesh] = append(byMesh[job.Mesh], j)
		f.total++
	}
	return slices.DeleteFunc(byMesh, func(jobs []int) bool { return jobs == nil })
}

// start runs the jobs that share a mesh, except those that it asks the remote cache for.
func (f *fitter) start(ctx context.Context, jobs []int) {
	var source *SourceMesh
	var mesh *collider.Mesh
	fit := Fit{Err: ctx.Err(), Surface: author.PlainSurface}
	if first := &f.jobs[jobs[0]]; fit.Err == nil && len(first.Pieces) > 0 {
		source, fit.Unread, fit.Err = ReadMesh(first)
	}
	if source != nil {
		mesh = source.Mesh
		lo, hi := vec.Bounds(mesh.Vertices)
		fit.Diagonal = hi.Sub(lo).Len()
	}
	digest := sync.OnceValue(func() []byte { return Digest(mesh) })
	for _, j := range jobs {
		f.fits[j] = fit
		t := &task{job: j, source: source, mesh: mesh, request: f.jobs[j].Request}
		if mesh != nil && f.HasCache() && worthCaching(mesh, t.request) {
			t.key = new(cache.Key(sha256.Sum256(fmt.Appendf(nil, "collider %d %x %+v", collider.Version, digest(), t.request))))
			if !f.loadLocal(*t.key, t.accept) && f.opts.Remote != nil {
				f.ask(ctx, t)
				continue
			}
		}
		f.finish(ctx, t)
	}
}

// finish builds a task's shape unless a cache had it, and stores it where it was missing.
func (f *fitter) finish(ctx context.Context, t *task) {
	fit := &f.fits[t.job]
	fit.Err = cmp.Or(fit.Err, ctx.Err())
	switch {
	case fit.Err != nil:
	case t.found != nil:
		f.countFound(*t.key)
		fit.Collider = t.found
		if t.fetched != nil {
			f.storeLocal(*t.key, t.fetched)
		}
	default:
		search, begunByAnother := f.claimSearch(t)
		if begunByAnother {
			return
		}
		f.build(ctx, t, fit)
		search.end(fit)
	}
	if t.mesh != nil && fit.Collider != nil {
		fit.addSurfaces(t.source)
		fit.moved = movedBy(t.request, fit.Collider, t.mesh)
	}
	if t.mesh != nil && ctx.Err() == nil {
		fit.measured = new(measured)
		f.memo.Store(memoKey{f.jobs[t.job].Key, t.request}, *fit)
	}
	if f.opts.Progress != nil {
		f.opts.Progress(int(f.finished.Add(1)), f.total)
	}
}

// build makes a task's shape, and puts it in the caches.
func (f *fitter) build(ctx context.Context, t *task, fit *Fit) {
	if t.mesh != nil {
		f.built.Add(1)
	}
	f.noteBuilt(t.key)
	fit.Collider, fit.Err = collider.FitOn(f.opts.Workers, t.mesh, t.request)
	if fit.Err == nil && t.key != nil {
		f.Store(ctx, *t.key, fit.Collider)
	}
}

// worthCaching leaves out the shapes that are built sooner than a file is opened, and the
// large triangle meshes, which are cleaned about as fast as they are hashed and read back.
func worthCaching(mesh *collider.Mesh, request collider.Request) bool {
	switch request.Type {
	case collider.Decompose, collider.Auto:
		return true
	case collider.Convex:
		return len(mesh.Vertices) > 64
	case collider.TriangleMesh:
		return len(mesh.Triangles) > 512 && len(mesh.Triangles) <= 1<<16
	}
	return false
}

// accept takes an encoded collider as the task's shape, if the request could have given it.
func (t *task) accept(data []byte) bool {
	c := new(collider.Collider)
	if c.UnmarshalBinary(data) != nil || !Answers(c, t.request) {
		return false
	}
	t.found = c
	return true
}

// Answers reports whether a request could have given a collider that came from a cache.
func Answers(c *collider.Collider, r collider.Request) bool {
	if len(c.Parts) == 0 || c.MaxVertices != cmp.Or(r.MaxVertices, collider.DefaultMaxVertices) {
		return false
	}
	isDecomposition := r.Type == collider.Decompose || len(c.Parts) > 1
	for i := range c.Parts {
		if t := c.Parts[i].Shape.Type; t == collider.Plane || isDecomposition && !mayBePart(t, r) {
			return false
		}
	}
	// Only the collider of a search holds its own error. Measuring another needs the mesh.
	if r.Type.Searches() {
		return c.Tolerance > 0
	}
	return c.Tolerance <= 0 && len(c.Parts) == 1 && c.Parts[0].Shape.Type == r.Type
}

// mayBePart reports whether a request's decomposition may have a part of a type.
func mayBePart(t collider.Type, r collider.Request) bool {
	switch t {
	case collider.Box:
		return r.Primitives
	case collider.Sphere, collider.Capsule:
		return r.Primitives && !r.BoxesOnly
	}
	return t == collider.Convex
}
