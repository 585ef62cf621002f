// Package build makes the shapes that resolve asks for, and places them on their entities.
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
	"ksbuild/internal/geom/meshbytes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/store/remotecache"
	"ksbuild/internal/sys/parallel"
)

// Options says how shapes are built. None of it changes the result.
type Options struct {
	Workers *parallel.Workers
	Cache   *cache.Cache // nil for none
	// Remote, unless nil, is asked after Cache. A run that has one ends with Finish.
	Remote   *remotecache.Client
	Searches *Searches // nil for none
	Memo     *Memo
	// ReadOnly leaves both caches as they are.
	ReadOnly bool
	// Progress, if set, is called from any goroutine as shapes are done.
	Progress func(done, total int)

	waiting func(change int) // tells EachScene that a goroutine starts or stops waiting for Remote
}

// Memo holds the shapes of open files, so that a scene and its prefabs build each once.
type Memo struct{ fits sync.Map }

type memoKey struct {
	mesh    string
	request collider.Request
}

// Fit is the result of one job.
type Fit struct {
	Collider *collider.Collider // nil after an error
	Diagonal float64            // of the mesh, in the job's space
	Err      error
	// Unread is the file whose mesh could not be read, if that is the error.
	Unread *graph.Source

	measured *measured // nil without a mesh
}

// Stats counts the shapes that came from meshes.
type Stats struct {
	Built, Cached int
	CacheErr      error // the first failure to store a shape
}

type fitter struct {
	Options
	scene         *resolve.Scene
	fits          []Fit
	built, cached atomic.Int64
	failed        sync.Once
	cacheErr      error
	finished      atomic.Int64
	total         int

	// Tasks arrive in answered when the remote cache has answered for them.
	answered    chan *task
	asked, held atomic.Int64 // tasks that nobody waits for yet, and the bytes of their meshes

	mu       sync.Mutex
	borrowed []*task // see collect
}

// task is a job whose mesh has been read.
type task struct {
	job     int
	mesh    *collider.Mesh
	request collider.Request
	key     *cache.Key // nil if the shape is not cached

	found   *collider.Collider // in a cache
	fetched []byte             // its encoding, if that was the remote one
	search  *search            // that another task has begun
}

// Fits runs the jobs of a scene after those that are done. If ctx ends, the jobs that are left get its error.
func Fits(ctx context.Context, scene *resolve.Scene, done []Fit, opts Options, stats *Stats) []Fit {
	f := fitter{Options: opts, scene: scene, fits: append(done, make([]Fit, len(scene.Jobs)-len(done))...)}
	var byMesh [][]int
	for j := len(done); j < len(scene.Jobs); j++ {
		job := &scene.Jobs[j]
		if known, ok := opts.Memo.fits.Load(memoKey{job.Key, job.Request}); ok {
			f.fits[j] = known.(Fit)
			continue
		}
		for int(job.Mesh) >= len(byMesh) {
			byMesh = append(byMesh, nil)
		}
		byMesh[job.Mesh] = append(byMesh[job.Mesh], j)
		f.total++
	}
	byMesh = slices.DeleteFunc(byMesh, func(jobs []int) bool { return jobs == nil })
	if opts.Remote != nil {
		f.answered = make(chan *task, f.total)
	}
	opts.Workers.Each(len(byMesh), func(m int) { f.start(ctx, byMesh[m]) })
	opts.Workers.Each(int(f.asked.Load()), func(int) { f.finish(ctx, f.nextAnswer()) })
	f.collect(ctx)
	*stats = Stats{stats.Built + int(f.built.Load()), stats.Cached + int(f.cached.Load()), cmp.Or(stats.CacheErr, f.cacheErr)}
	return f.fits
}

// start runs the jobs that share a mesh, except those that it asks the remote cache for.
func (f *fitter) start(ctx context.Context, jobs []int) {
	var mesh *collider.Mesh
	fit := Fit{Err: ctx.Err()}
	if pieces := f.scene.Jobs[jobs[0]].Pieces; fit.Err == nil && len(pieces) > 0 {
		mesh, fit.Unread, fit.Err = Mesh(pieces)
	}
	if mesh != nil {
		fit.Diagonal = diagonal(mesh.Vertices)
	}
	digest := sync.OnceValue(func() []byte {
		h := sha256.New()
		fmt.Fprintln(h, len(mesh.Vertices))
		_ = meshbytes.Write(h, mesh.Vertices, mesh.Triangles) // a hash takes every write
		return h.Sum(nil)
	})
	for _, j := range jobs {
		f.fits[j] = fit
		t := &task{job: j, mesh: mesh, request: f.scene.Jobs[j].Request}
		if mesh != nil && (f.Cache != nil || f.Remote != nil) && worthCaching(mesh, t.request) {
			t.key = new(cache.Key(sha256.Sum256(fmt.Appendf(nil, "collider %d %x %+v", collider.Version, digest(), t.request))))
			if f.load(t); t.found == nil && f.Remote != nil {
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
	switch fit.Err = cmp.Or(fit.Err, ctx.Err()); {
	case fit.Err != nil:
	case t.found != nil:
		f.cached.Add(1)
		if fit.Collider = t.found; t.fetched != nil {
			f.store(t, t.fetched)
		}
	case !f.build(ctx, t, fit):
		return
	}
	if t.mesh != nil && ctx.Err() == nil {
		fit.measured = new(measured)
		f.Memo.fits.Store(memoKey{f.scene.Jobs[t.job].Key, t.request}, *fit)
	}
	if f.Progress != nil {
		f.Progress(int(f.finished.Add(1)), f.total)
	}
}

// Mesh reads the pieces of a job as one mesh. On an error it returns the file at fault.
func Mesh(pieces []resolve.Piece) (*collider.Mesh, *graph.Source, error) {
	mesh := &collider.Mesh{}
	for _, piece := range pieces {
		part, err := piece.Geometry()
		if err != nil {
			return nil, piece.Source, err
		}
		if len(pieces) == 1 && piece.Transform == vec.Identity {
			return &collider.Mesh{Vertices: part.Vertices, Triangles: part.Triangles}, nil, nil
		}
		if len(mesh.Triangles)+len(part.Triangles) > maxJoinedTriangles {
			return nil, nil, fmt.Errorf("the meshes below the node have more than %d triangles together", maxJoinedTriangles)
		}
		first, mirrored := uint32(len(mesh.Vertices)), piece.Transform.M.Det() < 0
		for _, v := range part.Vertices {
			mesh.Vertices = append(mesh.Vertices, piece.Transform.Apply(vec.From32(v)).To32())
		}
		for _, t := range part.Triangles {
			if mirrored {
				t[1], t[2] = t[2], t[1]
			}
			mesh.Triangles = append(mesh.Triangles, [3]uint32{first + t[0], first + t[1], first + t[2]})
		}
	}
	return mesh, nil, nil
}

// maxJoinedTriangles stops a small file from joining one mesh to itself a million times.
const maxJoinedTriangles = 10_000_000

func diagonal(points [][3]float32) float64 {
	lo, hi := vec.Bounds(points)
	return hi.Sub(lo).Len()
}
