package redact

import (
	"maps"
	"slices"
	"strings"
)

// unused returns the nodes that are gone, with all that only they and the cut parts refer to.
// What nothing is seen to refer to stays, since an unknown extension may.
func (d *document) unused(gone map[item]bool) map[item]bool {
	var secret []item
	for it := range gone {
		if it.table == nodes {
			secret = append(secret, it)
		}
	}
	suspect := d.reach(slices.Concat(secret, d.cut), nil)

	shared := appendReferences(nil, d.root["animations"], "")
	inScene := d.nodesInScenes()
	for t := range tables {
		for i := range d.items(t) {
			if it := (item{t, int64(i)}); !suspect[it] || inScene[it] {
				shared = append(shared, it)
			}
		}
	}
	barred := map[item]bool{}
	for _, it := range secret {
		barred[it] = true
	}
	needed := d.reach(shared, barred)
	maps.DeleteFunc(suspect, func(it item, _ bool) bool { return needed[it] })
	return suspect
}

// nodesInScenes tells those from nodes that are only there to be named, such as the mesh of a collider.
func (d *document) nodesInScenes() map[item]bool {
	var pending []any
	for _, scene := range objects(d.root["scenes"]) {
		pending = append(pending, list(scene["nodes"])...)
	}
	found := map[item]bool{}
	for i := 0; i < len(pending); i++ {
		if it := (item{nodes, whole(pending[i])}); !found[it] {
			found[it] = true
			pending = append(pending, list(at(d.get(it), "children"))...)
		}
	}
	return found
}

// reach returns some items and all that they refer to, without passing those that are barred.
func (d *document) reach(pending []item, barred map[item]bool) map[item]bool {
	found := map[item]bool{}
	for i := 0; i < len(pending); i++ {
		if it := pending[i]; !found[it] && !barred[it] {
			found[it] = true
			pending = appendReferences(pending, d.get(it), "")
		}
	}
	return found
}

// keyTables says what the numbers under a key are. Extensions keep to the names of the core.
var keyTables = map[string]table{
	"children": nodes, "node": nodes, "mesh": meshes, "skin": skins, "camera": cameras, "material": materials,
	"source": images, "light": lights, "bufferView": views,
	"attributes": accessors, "targets": accessors, "indices": accessors, "inverseBindMatrices": accessors,
	"input": accessors, "output": accessors,
}

// tableOf returns the table that the numbers under a key count in, or "".
func tableOf(key, extension string) table {
	isOMI := strings.HasPrefix(extension, "OMI_")
	switch {
	case key == "attributes" && extension == "KHR_draco_mesh_compression": // these count within the Draco data
		return ""
	case key == "ids" && extension == "MSFT_lod":
		return nodes
	case (key == "shape" || key == "collider") && isOMI:
		return omiShapes
	case (key == "joint" || key == "constraints") && isOMI:
		return omiJoints
	case key == "shape":
		return khronosShapes
	case key == "joint":
		return khronosJoints
	}
	return keyTables[key]
}

// appendReferences appends the items that a value names. extension is the one that the value lies in, if any.
func appendReferences(out []item, value any, extension string) []item {
	for _, element := range list(value) {
		out = appendReferences(out, element, extension)
	}
	for key, member := range members(value) {
		switch t := tableOf(key, extension); {
		case key == "extras", key == "channels": // a channel does not keep its target alive
		case key == "extensions":
			for name, content := range members(member) {
				out = appendReferences(out, content, name)
			}
		case strings.HasSuffix(key, "Texture"):
			out = append(out, item{textures, whole(at(member, "index"))})
		case t != "" && (key == "attributes" || key == "targets"):
			out = appendNumbers(out, t, member)
		case t != "" && members(member) == nil:
			out = appendNumbers(out, t, member)
		default:
			out = appendReferences(out, member, extension)
		}
	}
	return out
}

// appendNumbers appends an item for every number in a value.
func appendNumbers(out []item, t table, value any) []item {
	for _, element := range list(value) {
		out = appendNumbers(out, t, element)
	}
	for _, member := range members(value) {
		out = appendNumbers(out, t, member)
	}
	if index := whole(value); index >= 0 {
		out = append(out, item{t, index})
	}
	return out
}
