// Package graph lays a glTF scene out as a flat list of nodes with paths and
// world transforms. Parents come before their children and a subtree is a
// range, so no later stage recurses.
package graph

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/vec"
)

// None is the index of no node.
const None = -1

// Node is one node of the scene.
type Node struct {
	Path   string
	Source *Source
	World  vec.Affine
	Index  int32 // in Source.Nodes
	Parent int32
	End    int32 // the subtree is the nodes from this one up to End
	// Instance counts from 1 on a GPU instance, which is a child of the node that
	// lists it. That node is then Instanced and has no mesh.
	Instance  int32
	Instanced bool
	// HasMesh is set when the node has a mesh with triangles.
	HasMesh bool
	// Positional is set when the path depends on the order of nodes in the file.
	Positional bool

	nameBytes uint16      // the name is the path's last bytes, which are quicker to reach; 0 if it is not
	local     *vec.Affine // replaces the file's, where a prefab has changed it
	outer     *placement  // nil but for an instance of a prefab
}

// placement is the node that places a prefab, as its own file has it.
type placement struct {
	*Node
	prefabScale *vec.Affine // what the prefab's root has added to its transform
}

// Written returns the node whose name and place n has. That is n itself, except
// for an instance of a prefab, whose Source and Index are those of the prefab's root.
func (n *Node) Written() *Node {
	if n.outer != nil {
		return n.outer.Node
	}
	return n
}

// Raw returns the node as it is in its file.
func (n *Node) Raw() *gltf.Node { return &n.Source.Nodes[n.Index] }

// Name returns the node's name, which may be empty.
func (n *Node) Name() string { return n.NameIn(n.Path) }

// NameIn is Name, as a part of a copy of the node's path where it can be.
func (n *Node) NameIn(path string) string {
	if n.nameBytes != 0 {
		return path[len(path)-int(n.nameBytes):]
	}
	return n.Written().Raw().Name
}

// Place returns where the node is in its file.
func (n *Node) Place() diag.Place { return n.Locate(diag.Place{}) }

// Locate completes a place that is relative to the node. Others are returned as they are.
func (n *Node) Locate(p diag.Place) diag.Place {
	if p.File != "" {
		return p
	}
	n = n.Written()
	return diag.Place{File: n.Source.Path, Pointer: "/nodes/" + strconv.Itoa(int(n.Index)) + p.Pointer}
}

// Local returns the transform from the node's space to its parent's.
func (n *Node) Local() vec.Affine {
	if n.local != nil {
		return *n.local
	}
	if n.Instance > 0 {
		t := &n.Source.instances[n.Index][n.Instance-1]
		return vec.TRS(vec.From64(t.Translation), vec.QuatFrom64(t.Rotation), vec.From64(t.Scale))
	}
	return Local(n.Raw())
}

// Local returns the transform from a glTF node's space to its parent's.
func Local(raw *gltf.Node) (local vec.Affine) {
	setLocal(&local, raw)
	return local
}

func setLocal(local *vec.Affine, raw *gltf.Node) {
	if m := raw.Matrix; m != nil {
		*local = vec.FromColumns([4][3]float64{[3]float64(m[0:]), [3]float64(m[4:]), [3]float64(m[8:]), [3]float64(m[12:])})
		return
	}
	t, r, s := &raw.Translation, &raw.Rotation, &raw.Scale
	local.SetTRS(vec.V3{X: t[0], Y: t[1], Z: t[2]}, vec.Quat{X: r[0], Y: r[1], Z: r[2], W: r[3]}, vec.V3{X: s[0], Y: s[1], Z: s[2]})
}

// Graph is a scene's nodes in depth-first order.
type Graph struct {
	Nodes  []Node
	byPath pathIndex
	byName map[string][]int32 // made on first use
	named  sync.Once
}

// ByPath returns the node with a path.
func (g *Graph) ByPath(path string) (int32, bool) {
	s := g.byPath.find(g.Nodes, path, hashPath(path))
	return s.node, s.hash != 0
}

// ByName returns the nodes with a name.
func (g *Graph) ByName(name string) []int32 {
	g.named.Do(func() {
		g.byName = make(map[string][]int32, len(g.Nodes))
		for i := range g.Nodes {
			if name := g.Nodes[i].Name(); name != "" && g.Nodes[i].Instance == 0 {
				g.byName[name] = append(g.byName[name], int32(i))
			}
		}
	})
	return g.byName[name]
}

// Children visits the children of a node, or the roots for None.
func (g *Graph) Children(parent int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		end := int32(len(g.Nodes))
		if parent != None {
			end = g.Nodes[parent].End
		}
		for i := parent + 1; i < end; i = g.Nodes[i].End {
			if !yield(i) {
				return
			}
		}
	}
}

// Suggest returns a hint for a path that matches no node, or "". It looks for
// the last name elsewhere, then for a near miss where the path goes astray.
func (g *Graph) Suggest(path string) string {
	if same := g.ByName(path[strings.LastIndexAny(path, `/\`)+1:]); len(same) > 0 {
		return "did you mean " + strconv.Quote(g.Nodes[same[0]].Path) + "?"
	}
	at, start := int32(None), 0
	for _, part := range strings.Split(path, "/") {
		const most = 2000 // keeps many mistakes in a huge scene from taking quadratic time
		var names []string
		for child := range g.Children(at) {
			if g.Nodes[child].Instance > 0 {
				continue
			}
			if names = append(names, g.Nodes[child].Path[start:]); len(names) == most {
				break
			}
		}
		above := ""
		if at != None {
			above = g.Nodes[at].Path + "/"
		}
		next, ok := g.ByPath(above + part)
		if !ok {
			near, ok := text.Nearest(part, names)
			if !ok {
				return g.suggestName(path)
			}
			next, _ = g.ByPath(above + near)
		}
		at, start = next, len(g.Nodes[next].Path)+1
	}
	return "did you mean " + strconv.Quote(g.Nodes[at].Path) + "?"
}

// Paths returns the paths of some nodes.
func (g *Graph) Paths(nodes []int32) []string {
	paths := make([]string, len(nodes))
	for i, node := range nodes {
		paths[i] = g.Nodes[node].Path
	}
	return paths
}

// Child returns the first child of a node with a name. The parent may be None.
func (g *Graph) Child(parent int32, name string) (int32, bool) {
	if parent == None {
		return g.ByPath(escapeName.Replace(name))
	}
	return g.ByPath(g.Nodes[parent].Path + "/" + escapeName.Replace(name))
}

// suggestName takes a path for a misspelled name. It is not worth the time in a huge scene.
func (g *Graph) suggestName(name string) string {
	if len(g.byName) > 5000 {
		return ""
	}
	if near, ok := text.Nearest(name, slices.Sorted(maps.Keys(g.byName))); ok {
		return "did you mean " + strconv.Quote(g.Nodes[g.byName[near][0]].Path) + "?"
	}
	return ""
}
