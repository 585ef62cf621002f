package build

import (
	"cmp"
	"context"
	"slices"

	"ksbuild/collider"
)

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

// load looks for a task's shape in the local cache.
func (f *fitter) load(t *task) {
	if f.Cache == nil {
		return
	}
	get := f.Cache.Get
	if f.ReadOnly {
		get = f.Cache.Peek
	}
	if data, ok := get(*t.key); ok {
		t.accept(data)
	}
}

// accept takes an encoded collider as the task's shape, if the request could have given it.
func (t *task) accept(data []byte) bool {
	c, r := new(collider.Collider), &t.request
	if c.UnmarshalBinary(data) != nil || len(c.Parts) == 0 || c.MaxVertices != cmp.Or(r.MaxVertices, collider.DefaultMaxVertices) {
		return false
	}
	if !r.Type.Searches() && (len(c.Parts) > 1 || c.Parts[0].Shape.Type != r.Type) {
		return false
	}
	// Only the collider of a search holds its own error. Measuring another needs the mesh.
	if r.Type.Searches() != (c.Tolerance > 0) || slices.ContainsFunc(c.Parts, func(p collider.Part) bool { return p.Shape.Type == collider.Plane }) {
		return false
	}
	t.found = c
	return true
}

// share puts a new shape in both caches.
func (f *fitter) share(ctx context.Context, t *task, c *collider.Collider) {
	if t.key == nil || f.ReadOnly {
		return
	}
	data, err := c.MarshalBinary()
	if err != nil {
		f.failed.Do(func() { f.cacheErr = err })
		return
	}
	if f.store(t, data); f.Remote != nil {
		f.Remote.Put(ctx, *t.key, data)
	}
}

// store puts an encoded shape in the local cache.
func (f *fitter) store(t *task, data []byte) {
	if f.Cache == nil || f.ReadOnly {
		return
	}
	if err := f.Cache.Put(*t.key, data); err != nil {
		f.failed.Do(func() { f.cacheErr = err })
	}
}
