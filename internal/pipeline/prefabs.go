package pipeline

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/stage/assemble"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/check"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// library makes the prefabs of one scene. It reads each file, and makes each prefab, once.
type library struct {
	*Result
	scene     *author.Scene
	files     map[string]*author.Scene // by absolute path; nil after an error
	templates map[string]*author.Scene // by name; nil after an error
	chain     []string                 // the prefabs being made, outermost first
}

func newLibrary(r *Result, scene *author.Scene) *library {
	abs, _ := filepath.Abs(r.Path) // it has just been opened
	for i := range int32(len(scene.Graph.Nodes)) {
		if at := scene.Settings(i).Get(keys.DefinePrefab); at != nil && at.Value != "" {
			prefab := project.Prefab{Name: at.Value.(string), File: r.Path, Node: scene.Graph.Nodes[i].Path, Place: scene.Place(i, at)}
			scene.Project = scene.Project.WithPrefab(prefab, &r.Diagnostics)
		}
	}
	return &library{Result: r, scene: scene, files: map[string]*author.Scene{abs: scene}, templates: map[string]*author.Scene{}}
}

// template returns a prefab with its own instances expanded, or nil. at and node are what asks for it.
func (l *library) template(name string, at diag.Place, node string) *author.Scene {
	diags, proj := &l.Diagnostics, l.scene.Project
	prefab := proj.Prefab(name)
	if prefab == nil {
		if !proj.Broken {
			diags.Add(diag.UnknownName, at, "there is no prefab %q", name).On(node).Fix("%s", text.Suggest(name, proj.PrefabNames(), "declare it under `prefabs` in ksbuild.yaml"))
		}
		return nil
	}
	if start := slices.Index(l.chain, name); start >= 0 {
		diags.Add(diag.PrefabCycle, at, "the prefab contains itself: %s -> %s", strings.Join(l.chain[start:], " -> "), name).On(node)
		return nil
	}
	t, made := l.templates[name]
	if !made {
		l.chain = append(l.chain, name)
		t = l.make(prefab)
		l.chain, l.templates[name] = l.chain[:len(l.chain)-1], t
	}
	return t
}

func (l *library) make(prefab *project.Prefab) *author.Scene {
	if prefab.Base != "" {
		if base := l.template(prefab.Base, prefab.Place, ""); base != nil {
			return base.Template(prefab, 0, &l.Diagnostics)
		}
	}
	if prefab.File == "" {
		return nil
	}
	file := l.file(prefab.File)
	if file == nil {
		return nil
	}
	root, ok := l.root(prefab, file)
	if !ok {
		return nil
	}
	t := file.Template(prefab, root, &l.Diagnostics).Expand(l.template, &l.Diagnostics)
	if t != nil && file != l.scene && prefab.Node == "" {
		t.PlaceEntries(file, &l.Diagnostics)
	}
	return t
}

func (l *library) file(path string) *author.Scene {
	abs, _ := filepath.Abs(path) // if this fails, so does opening it
	file, read := l.files[abs]
	if read {
		return file
	}
	sidecar := l.Project.LoadSidecar(path, l.opts.seen, &l.Diagnostics)
	if source, g := l.open(path, sidecar); g != nil {
		in := l.scene.Input
		in.Graph, in.Source, in.Sidecar, in.Follow = g, source, sidecar, nil
		if in.TablePrefix, _ = l.Project.Relative(path); in.TablePrefix != "" {
			in.TablePrefix += ":"
		}
		file = author.Run(in, &l.Diagnostics)
		for i, matched := range file.Matched[:len(l.Project.Rules)] {
			l.scene.Matched[i] = l.scene.Matched[i] || matched
		}
	}
	l.files[abs] = file
	return file
}

// root returns a prefab's root in its file, or graph.None if the file has several.
// Bare empties, such as cameras and lights, do not count.
func (l *library) root(prefab *project.Prefab, file *author.Scene) (int32, bool) {
	g := file.Graph
	if prefab.Node == "" {
		roots := slices.DeleteFunc(slices.Collect(g.Children(graph.None)), func(i int32) bool {
			return !g.Nodes[i].HasMesh && g.Nodes[i].End == i+1 && len(file.Settings(i)) == 0
		})
		if len(roots) == 1 {
			return roots[0], true
		}
		return graph.None, true
	}
	if i, ok := file.Find(prefab.Node); ok {
		return i, true
	}
	named := g.ByName(prefab.Node)
	if len(named) == 1 {
		return named[0], true
	}
	l.Diagnostics.Add(diag.UnknownNode, prefab.Place, "%s has %s with the path or the name %q", prefab.File, text.Count(len(named), "node"), prefab.Node).
		Fix("%s", cmp.Or(g.Suggest(prefab.Node), "use the node's path"))
	return graph.None, false
}

// buildAll takes every prefab through the stages that the scene goes through. They are in ID order.
func (l *library) buildAll(ctx context.Context) (out []assemble.Prefab) {
	for _, prefab := range l.scene.Project.Prefabs {
		t := l.template(prefab.Name, prefab.Place, "")
		if t == nil || ctx.Err() != nil {
			continue
		}
		t.Project, t.Rooms = l.scene.Project, l.scene.Rooms
		var found diag.List
		part := assemble.Part{Scene: resolve.Run(t, &found)}
		if len(part.Entities) == 0 || part.Entities[0].Node != 0 {
			found.Add(diag.BadValue, prefab.Place, "the root of the prefab %q is left out", prefab.Name).Fix("remove `ignore` from it, and check its scale")
		} else if l.build(ctx, &part, &found); ctx.Err() == nil {
			part.IDs = localIDs(part.Scene)
			check.Scene(part.Scene, part.Fits, part.Built, nil, &found)
			out = append(out, assemble.Prefab{ID: prefab.ID, Name: prefab.Name, Part: part})
		}
		l.Diagnostics.Join(check.Silence(found, t))
	}
	slices.SortFunc(out, func(a, b assemble.Prefab) int { return cmp.Compare(a.ID, b.ID) })
	return out
}

// localIDs gives a prefab's root the ID 1, and each other entity a hash of its path from the root.
func localIDs(prefab *resolve.Scene) *ids.Assignment {
	out, taken := &ids.Assignment{IDs: make([]uint32, len(prefab.Entities))}, map[uint32]bool{0: true}
	for i, e := range prefab.Entities {
		out.IDs[i], out.Order, taken[e.Spec.ID] = e.Spec.ID, append(out.Order, int32(i)), true
	}
	for i, e := range prefab.Entities {
		if e.Spec.ID != 0 {
			continue
		}
		id := uint32(1)
		if i > 0 {
			id = scripts.NameID(prefab.Graph.Nodes[e.Node].Path[len(prefab.Graph.Nodes[0].Path):])
		}
		for taken[id] {
			id = id%ids.MaxID + 1
		}
		out.IDs[i], taken[id] = id, true
	}
	slices.SortStableFunc(out.Order, func(a, b int32) int { return cmp.Compare(out.IDs[a], out.IDs[b]) })
	return out
}
