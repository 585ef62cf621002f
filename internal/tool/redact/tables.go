package redact

import "strings"

// table is a list whose items are named by index.
type table string

const (
	nodes         table = "nodes"
	meshes        table = "meshes"
	skins         table = "skins"
	cameras       table = "cameras"
	materials     table = "materials"
	textures      table = "textures"
	images        table = "images"
	accessors     table = "accessors"
	views         table = "bufferViews"
	lights        table = "lights"
	khronosShapes table = "Khronos shapes"
	khronosJoints table = "Khronos joints"
	omiShapes     table = "OMI shapes"
	omiJoints     table = "OMI joints"
)

// item is an entry of a table.
type item struct {
	table table
	index int64
}

// tables has the places where each may be, and the least item that is valid there. Those of images and views need
// bytes, so repack makes them. A blank mesh gets its positions when it is put in.
var tables = map[table]struct {
	paths []string
	blank string
}{
	nodes:     {[]string{"nodes"}, `{}`},
	meshes:    {[]string{"meshes"}, `{}`},
	skins:     {[]string{"skins"}, `{}`},
	cameras:   {[]string{"cameras"}, `{"type":"perspective","perspective":{"yfov":1,"znear":1}}`},
	materials: {[]string{"materials"}, `{}`},
	textures:  {[]string{"textures"}, `{}`},
	images:    {[]string{"images"}, ""},
	accessors: {[]string{"accessors"}, blankPositions},
	views:     {[]string{"bufferViews"}, ""},
	lights:    {[]string{"extensions/KHR_lights_punctual/lights"}, `{"type":"point"}`},
	khronosShapes: {
		[]string{"extensions/KHR_implicit_shapes/shapes", "extensions/KHR_collision_shapes/shapes"}, blankShape,
	},
	khronosJoints: {
		[]string{"extensions/KHR_physics_rigid_bodies/physicsJoints", "extensions/KHR_rigid_bodies/physicsJoints"}, `{}`,
	},
	omiShapes: {[]string{"extensions/OMI_physics_shape/shapes", "extensions/OMI_collider/colliders"}, blankShape},
	omiJoints: {
		[]string{"extensions/OMI_physics_joint/physicsJoints", "extensions/OMI_physics_joint/constraints"}, `{}`,
	},
}

const (
	blankPositions = `{"componentType":5126,"type":"VEC3","count":1,"min":[0,0,0],"max":[0,0,0]}`
	blankShape     = `{"type":"box","box":{}}`
)

// items returns those of a table.
func (d *document) items(t table) []any {
	for _, path := range tables[t].paths {
		if found := list(at(d.root, strings.Split(path, "/")...)); found != nil {
			return found
		}
	}
	return nil
}

// get returns nil for an item that does not exist.
func (d *document) get(it item) any {
	if all := d.items(it.table); it.index >= 0 && it.index < int64(len(all)) {
		return all[it.index]
	}
	return nil
}

// blank replaces items with ones that say nothing.
func (d *document) blank(gone map[item]bool) {
	positions, joint := -1, -1
	for it := range gone {
		if blank := tables[it.table].blank; blank != "" && d.get(it) != nil {
			d.items(it.table)[it.index] = decode(blank)
		}
	}
	for i, mesh := range objects(d.root["meshes"]) {
		if gone[item{meshes, int64(i)}] {
			if positions < 0 {
				positions = d.add(accessors, decode(blankPositions))
			}
			mesh["primitives"] = []any{object{"attributes": object{"POSITION": positions}, "mode": 0}}
		}
	}
	for i, skin := range objects(d.root["skins"]) {
		if gone[item{skins, int64(i)}] {
			if joint < 0 {
				joint = d.add(nodes, object{})
			}
			skin["joints"] = []any{joint}
		}
	}
}

// add appends an item to a top-level table, and returns its index.
func (d *document) add(t table, value any) int {
	all := append(d.items(t), value)
	d.root[string(t)] = all
	return len(all) - 1
}
