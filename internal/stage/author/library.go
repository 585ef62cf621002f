package author

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
)

// library makes the prefabs of one level. It reads each file, and makes each prefab, once.
type library struct {
	*author
	placed  []*layeredFile          // the level and its parts
	files   map[string]*layeredFile // by absolute path; nil after an error
	prefabs map[string]*Scene       // by name; nil after an error
	making  []string                // the prefabs being made, outermost first
}

func newLibrary(a *author, level *layeredFile, parts []*layeredFile) *library {
	l := &library{author: a, files: map[string]*layeredFile{}, prefabs: map[string]*Scene{}}
	l.placed = append([]*layeredFile{level}, parts...)
	for _, file := range l.placed {
		abs, _ := filepath.Abs(file.Source.Path) // it has just been opened
		l.files[abs] = file
	}
	return l
}

// all returns every prefab that can be made, in ID order.
func (l *library) all() (scenes []*Scene) {
	for _, declared := range l.declared.Prefabs.All {
		if scene := l.prefab(declared.Name, declared.Place, ""); scene != nil {
			scenes = append(scenes, scene)
		}
	}
	slices.SortStableFunc(scenes, func(a, b *Scene) int { return cmp.Compare(a.Prefab.ID, b.Prefab.ID) })
	return scenes
}

// prefab returns a prefab with its own instances filled in, or nil. at and node are what asks for it.
func (l *library) prefab(name string, at diag.Place, node string) *Scene {
	declared := l.declared.Prefabs.Find(name)
	if declared == nil {
		if !l.Project.Broken {
			l.diags.Add(diag.UnknownName, at, "there is no prefab %q", name).On(node).Fix("%s", l.declared.Prefabs.Suggest(name))
		}
		return nil
	}
	if start := slices.Index(l.making, name); start >= 0 {
		cycle := strings.Join(l.making[start:], " -> ")
		l.diags.Add(diag.PrefabCycle, at, "the prefab contains itself: %s -> %s", cycle, name).On(node)
		return nil
	}
	scene, made := l.prefabs[name]
	if !made {
		l.making = append(l.making, name)
		scene = l.make(declared)
		l.making = l.making[:len(l.making)-1]
		l.prefabs[name] = scene
	}
	return scene
}

func (l *library) make(prefab *project.Prefab) *Scene {
	if prefab.Base != "" {
		base := l.prefab(prefab.Base, prefab.Place, "")
		if base == nil {
			return nil
		}
		return base.extract(prefab, 0, l.diags)
	}
	if prefab.File == "" {
		return nil
	}
	file := l.file(prefab.File)
	if file == nil {
		return nil
	}
	root, ok := l.root(prefab, file.Scene)
	if !ok {
		return nil
	}
	scene := l.expand(file.extract(prefab, root, l.diags))
	isWholeFile := !slices.Contains(l.placed, file) && prefab.Node == ""
	if scene != nil && isWholeFile {
		scene.placeEntries(file.unplaced, l.diags)
		if include := file.Sidecar.Settings.Get(keys.Include); include != nil {
			l.diags.Add(diag.LevelOnly, include.Place(), "the file of a prefab cannot include others").
				Fix("make them prefabs too, and place them with `prefab`")
		}
	}
	return scene
}

func (l *library) file(path string) *layeredFile {
	abs, _ := filepath.Abs(path) // if this fails, so does opening it
	layered, known := l.files[abs]
	if known {
		return layered
	}
	if file := l.Open(path, l.diags); file != nil {
		layered = l.layer(file)
	}
	l.files[abs] = layered
	return layered
}

// root returns a prefab's root in its file, or graph.None if the file has several.
func (l *library) root(prefab *project.Prefab, file *Scene) (int32, bool) {
	if prefab.Node == "" {
		return onlyRoot(file), true
	}
	if i, ok := file.Find(prefab.Node); ok {
		return i, true
	}
	named := file.Graph.ByName(prefab.Node)
	if len(named) == 1 {
		return named[0], true
	}
	l.diags.Add(diag.UnknownNode, prefab.Place, "%s has %s with the path or the name %q",
		prefab.File, text.Count(len(named), "node"), prefab.Node).
		Fix("%s", cmp.Or(file.Graph.Suggest(prefab.Node), "give the node's whole path; `ksbuild inspect` on that file lists them"))
	return graph.None, false
}

// onlyRoot returns a file's one root, or graph.None. Bare empties, such as cameras and lights, do not count.
func onlyRoot(file *Scene) int32 {
	g := file.Graph
	roots := slices.DeleteFunc(slices.Collect(g.Children(graph.None)), func(i int32) bool {
		return !g.Nodes[i].HasMesh && g.Nodes[i].End == i+1 && len(file.Settings(i)) == 0
	})
	if len(roots) != 1 {
		return graph.None
	}
	return roots[0]
}

// expand returns a scene with the nodes of each instance's prefab, or nil past a limit.
func (l *library) expand(scene *Scene) *Scene {
	var prefabs []*Scene // by node; most levels have none
	for i := range int32(len(scene.Nodes)) {
		name := scene.Settings(i).Get(keys.Prefab)
		if name == nil || name.Value == "" {
			continue
		}
		prefab := l.prefab(name.Value.(string), scene.Place(i, name), scene.Graph.Nodes[i].Path)
		if prefab == nil {
			scene.Nodes[i].Flawed = true
			continue
		}
		if prefabs == nil {
			prefabs = make([]*Scene, len(scene.Nodes))
		}
		prefabs[i] = prefab
	}
	if prefabs == nil {
		return scene
	}
	return scene.instantiate(prefabs, l.diags)
}
