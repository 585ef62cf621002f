// Package gltf reads the nodes and the triangles of a glTF 2.0 file.
//
// Open parses the JSON and checks the hierarchy. Buffers are read when Geometry
// asks for them, and then only the ranges that it needs; images are opened only by ReadURI.
package gltf

import (
	"errors"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
)

// Workers is a budget of goroutines that a caller shares among all its work.
type Workers interface {
	// Each calls do once for every number below n, on any goroutines, and returns when all
	// calls have. It may be called concurrently and from within do, so it must not wait for
	// a free worker.
	Each(n int, do func(i int))
}

// Options changes how a file is opened.
type Options struct {
	// Roots lists folders, besides the file's own, that buffers may lie under.
	// A symbolic link may not lead out of them.
	Roots []string
	// Workers runs what Open and the File's methods do in parallel. Nil uses every core.
	Workers Workers
	// BadTransform, unless nil, lets Open succeed though a node's translation, rotation, scale
	// or matrix is not finite or is malformed. That member counts as missing, and Open calls
	// the function with the node and an *Error.
	BadTransform func(node int, err error)
}

// File is an open .gltf or .glb file. Its fields must not be changed; its
// methods may be called concurrently. Its strings share the memory of its JSON.
type File struct {
	Nodes          []Node
	Scenes         []Scene
	Scene          int // the default scene, else 0; -1 with no scenes
	Meshes         []Mesh
	Materials      []Material
	ExtensionsUsed []string
	Extensions     string // raw JSON, "" for none
	Generator      string // the tool that wrote the file, if it says

	path         string
	text         string   // its JSON
	roots        []string // of Options
	file         *os.File
	trace        tracer
	workers      Workers
	accessors    []accessor
	views        []bufferView
	buffers      []*buffer
	signatures   []atomic.Uint64 // by mesh; 0 until computed
	size         int64           // in bytes, with the external buffers
	decodedBytes int64           // of all meshopt views
	total        func() error    // checkTotal, once

	unread map[string]string // the raw JSON of top-level lists that Open only passes over
	extras map[string]string // by pointer: those that Open has met and no field holds

	// Few nodes have these, so they are kept apart from Node.
	instanced map[int]instancing
	deforms   map[int]*deform

	variants   []int32 // the mesh of each GeometryID past the meshes
	skins      []*skin
	worlds     map[int32]vec.Affine // of joints and their ancestors
	worldsLock sync.Mutex
}

// Scene is a list of root nodes. A node may be in several scenes, but is in each once.
// Some exporters list a root that has a Parent. That parent is then not in the scene, and does not move it.
type Scene struct {
	Name               string
	Nodes              []int32
	Extras, Extensions string // raw JSON, "" for none
}

// Node is one object of the hierarchy. Its numbers are finite, even as float32.
type Node struct {
	Name         string
	Parent, Mesh int32 // -1 for none
	Children     []int32
	Translation  [3]float64
	Rotation     [4]float64 // x, y, z, w, of unit length
	Scale        [3]float64
	// Matrix is column-major. If it is not nil, it replaces the three fields above.
	Matrix             *[16]float64
	Extras, Extensions string // raw JSON, "" for none
}

// Mesh is a mesh's description. File.Geometry reads its triangles.
type Mesh struct {
	Name   string
	Extras string // raw JSON, "" for none

	primitives []primitive
	weights    []float64
	jointed    bool // a primitive has joints and weights
}

// Open reads the structure of a .gltf or .glb file, whatever its extension.
// The error is an *Error, or several joined by errors.Join.
func Open(path string, opts Options) (*File, error) { return open(path, opts, nil) }

func newFile(path string, trace tracer) *File {
	f := &File{
		path:      path,
		trace:     trace,
		Scene:     -1,
		unread:    map[string]string{},
		extras:    map[string]string{},
		instanced: map[int]instancing{},
		deforms:   map[int]*deform{},
		worlds:    map[int32]vec.Affine{},
	}
	f.total = sync.OnceValue(f.checkTotal)
	return f
}

func open(path string, opts Options, trace tracer) (*File, error) {
	f := newFile(path, trace)
	if err := f.load(opts); err != nil {
		_ = f.Close() // it was only read, and err says more
		return nil, err
	}
	return f, nil
}

func (f *File) load(opts Options) error {
	f.workers = parallel.OrAllCores(opts.Workers)
	c, err := f.readContainer()
	if err != nil {
		return err
	}
	f.text = c.text
	f.roots = opts.Roots
	p := parser{f: f, container: c, stretch: stretchBytes}
	if p.parse(); len(p.errs) == 0 {
		p.checkNodes()
		p.checkMeshes()
		p.checkDeforms()
		p.locateBuffers(opts.Roots)
		p.checkInstances()
	}
	p.reportTransforms(opts.BadTransform)
	f.signatures = make([]atomic.Uint64, len(f.Meshes))
	return p.err()
}

// Close releases the file and its buffers. No call to Geometry may be running.
func (f *File) Close() error {
	var errs []error
	if f.file != nil {
		errs = append(errs, f.file.Close())
		f.file = nil
	}
	for _, b := range f.buffers {
		if b.file != nil {
			errs = append(errs, b.file.Close())
			b.file = nil
		}
	}
	return errors.Join(errs...)
}

// Inputs returns the files that f depends on: its own path, as given to Open,
// then those of its external buffers, sorted.
func (f *File) Inputs() []string {
	var paths []string
	for _, b := range f.buffers {
		if b.path != "" {
			paths = append(paths, b.path)
		}
	}
	slices.Sort(paths)
	return append([]string{f.path}, slices.Compact(paths)...)
}
