package tui

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/sceneconfig"
)

// document is what the inspector shows: a glTF scene with its settings, or a published one.
// Its nodes are in depth-first order. No method but the first two may take time that grows with the scene.
type document interface {
	problems() diag.List
	find(path string) (int32, bool)

	// tables has the rooms, filters and prefabs. It is nil if the scene could not be read.
	tables() *sceneconfig.Scene
	pools() map[string]int
	navigation() []*route.Mesh
	count() int32
	node(i int32) node
	// has reports whether a node has a component, as `ksbuild query` names them.
	has(i int32, component string) bool
	role(i int32) string
	// nodeSheet shows what some nodes have in common. There is at least one.
	nodeSheet(nodes []int32, room int) sheet
	roomSheet(room int) sheet
	// surfaces returns a node's colliders, hitboxes and lines in world space, and
	// with sources the meshes that the colliders were fitted to.
	surfaces(i int32, sources bool) []surface
}

// node is a line of the tree.
type node struct {
	label, path string
	parent, end int32
	id          uint32
	style       int // an index in look.Styles, or plain or hidden
}

// Styles of nodes that are not entities.
const (
	plain  = -1
	hidden = -2
)

// surface is triangles to draw, or for the style of a line, a strip of vertices.
type surface struct {
	vertices  [][3]float32
	triangles [][3]uint32
	world     vec.Affine
	style     int     // an index in look.Styles, or plain for a source mesh
	off       float64 // the fit error in metres
	kind      string
}
