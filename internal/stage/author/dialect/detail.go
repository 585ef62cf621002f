package dialect

import (
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/stage/read/graph"
)

// Detail is a node named like Rock_LOD1. Level 0 is the finest.
type Detail struct {
	Node  int32
	Level int
}

// detailGroups gathers the levels of detail of each object.
type detailGroups struct {
	groups [][]Detail
	index  map[detailKey]int
}

// detailKey is equal for the levels of one object. Blender's .001 is not a part of
// it: each name is numbered by itself, so the levels of a copy need not agree.
type detailKey struct {
	parent int32
	object string
}

func (d *detailGroups) add(g *graph.Graph, i int32) {
	n := &g.Nodes[i]
	object, level, ok := cutDetail(n.Name())
	isEmpty := !n.HasMesh && n.End == i+1 // it cannot stand for the others
	if !ok || isEmpty {
		return
	}
	if d.index == nil {
		d.index = map[detailKey]int{}
	}
	key := detailKey{n.Parent, strings.ToLower(object)}
	group, known := d.index[key]
	if !known {
		group = len(d.groups)
		d.index[key] = group
		d.groups = append(d.groups, nil)
	}
	d.groups[group] = append(d.groups[group], Detail{i, level})
}

// several returns the groups that have more than one node.
func (d *detailGroups) several() [][]Detail {
	return slices.DeleteFunc(d.groups, func(group []Detail) bool { return len(group) < 2 })
}

// cutDetail splits a name such as Rock_LOD1.001 into Rock and 1.
func cutDetail(name string) (object string, level int, ok bool) {
	const marker = "_lod"
	name, _ = cutNumber(name, '.')
	digits := len(name)
	for digits > 0 && name[digits-1] >= '0' && name[digits-1] <= '9' {
		digits--
	}
	start := digits - len(marker)
	if start < 0 || !strings.EqualFold(name[start:digits], marker) {
		return "", 0, false
	}
	level, err := strconv.Atoi(name[digits:])
	return name[:start], level, err == nil
}
