// Package read is the first stage. It opens the glTF files of a level and its
// prefabs, lays each out as a graph, and reads the sidecar beside it.
package read

import (
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/store/ledger"
	"ksbuild/internal/sys/parallel"
)

// File is a glTF file and its sidecar. Meshes are read on demand.
type File struct {
	Source  *graph.Source
	Graph   *graph.Graph
	Sidecar *project.Sidecar
}

// Files opens the files of one level, and keeps them open until Close.
type Files struct {
	project *project.Project
	ledger  *ledger.Ledger
	workers *parallel.Workers
	locate  Locator

	sources []*graph.Source
	inputs  []string // besides the known ones
}

// Locator returns the glTF file to read for a scene, such as the export of a .blend file, or "" after an error.
type Locator func(scene string, diags *diag.List) string

// NewFiles returns the reader for a level of a project. seen, unless nil, notes what is read.
// Without a locator, each scene is its own glTF file.
func NewFiles(proj *project.Project, seen *ledger.Ledger, workers *parallel.Workers, locate Locator) *Files {
	return &Files{project: proj, ledger: seen, workers: workers, locate: locate}
}

// Level opens the level. Unless sidecarText is nil, it stands for the sidecar's
// file. The result is nil after an error that leaves no graph.
func (f *Files) Level(path string, sidecarText []byte, diags *diag.List) *File {
	if f.project.File == "" {
		project.CheckMisnamed(filepath.Dir(path), f.ledger, diags)
	}
	if sidecarText == nil {
		return f.Open(path, diags)
	}
	return f.openWith(path, f.ParseSidecar(path, sidecarText, diags), diags)
}

// Open opens a file with the sidecar that lies beside it, or returns nil.
func (f *Files) Open(path string, diags *diag.List) *File {
	return f.openWith(path, f.project.LoadSidecar(path, f.ledger, diags), diags)
}

// ParseSidecar reads text as the sidecar of a scene.
func (f *Files) ParseSidecar(scene string, text []byte, diags *diag.List) *project.Sidecar {
	doc := tree.ParseYAML(project.Beside(scene, project.SidecarEnding), text, diags)
	return f.project.ReadSidecar(doc, f.ledger, diags)
}

func (f *Files) openWith(path string, sidecar *project.Sidecar, diags *diag.List) *File {
	f.inputs = append(f.inputs, sidecar.Manifest)
	source := f.openSource(path, diags)
	if source == nil {
		return nil
	}
	top := roots(source, sidecar.Settings.Get(keys.Scene), diags)
	noteLostParents(source, top, diags)
	g := graph.New(source, top, diags)
	reportTransforms(source, g, diags)
	if g == nil {
		return nil
	}
	return &File{Source: source, Graph: g, Sidecar: sidecar}
}

func (f *Files) openSource(path string, diags *diag.List) *graph.Source {
	actual := path
	if f.locate != nil {
		actual = f.locate(path, diags)
	}
	if actual == "" {
		return nil
	}
	projectDir := f.project.Dir()
	badTransforms := map[int32][]error{}
	opts := gltf.Options{
		Workers: f.workers,
		BadTransform: func(node int, err error) {
			badTransforms[int32(node)] = append(badTransforms[int32(node)], err)
		},
	}
	if projectDir != "" {
		opts.Roots = []string{projectDir}
	}
	var mu sync.Mutex
	var buffersSought []string
	file, err := gltf.OpenTraced(actual, opts, func(name string, offset int64, data []byte) {
		if actual != path { // the locator has noted what it was made from
			return
		}
		f.ledger.Trace(name, offset, data)
		isFolder := name == projectDir || name == filepath.Dir(path)
		if data == nil && !isFolder {
			mu.Lock()
			defer mu.Unlock()
			buffersSought = append(buffersSought, name)
		}
	})
	if err != nil {
		graph.Report(path, err, "", diags)
		suggestScene(path, &(*diags)[len(*diags)-1])
		f.inputs = append(f.inputs, spelledAs(path, buffersSought)...)
		return nil
	}
	source := graph.NewSource(path, file, uint32(len(f.sources)+1))
	source.BadTransforms = badTransforms
	f.sources = append(f.sources, source)
	if actual == path {
		f.inputs = append(f.inputs, file.Inputs()...)
	}
	return source
}

// reportTransforms reports the bad transforms of a file, with the paths of the nodes that are in g. g may be nil.
func reportTransforms(source *graph.Source, g *graph.Graph, diags *diag.List) {
	if len(source.BadTransforms) == 0 {
		return
	}
	paths := map[int32]string{}
	for i := 0; g != nil && i < len(g.Nodes); i++ {
		if n := &g.Nodes[i]; n.Instance == 0 {
			paths[n.Index] = n.Path
		}
	}
	for _, node := range slices.Sorted(maps.Keys(source.BadTransforms)) {
		for _, err := range source.BadTransforms[node] {
			graph.Report(source.Path, err, paths[node], diags)
		}
	}
}

// Close releases the files.
func (f *Files) Close() {
	for _, source := range f.sources {
		_ = source.Close() // it was only read
	}
}
