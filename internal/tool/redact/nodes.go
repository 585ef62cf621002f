package redact

import (
	"maps"
	"slices"
)

// cutNodes takes server-only nodes out of the hierarchy, and returns them. One that a shared skin needs as a
// joint, or above a joint, stays as a bone with nothing but its pose.
func (d *document) cutNodes(secrets []nodeSecrets) map[item]bool {
	isBone := d.sharedBones(secrets)
	gone := map[item]bool{}
	for i, node := range objects(d.root["nodes"]) {
		switch {
		case !secrets[i].whole:
		case isBone[i]:
			for key := range maps.Clone(node) {
				isPose := slices.Contains([]string{"translation", "rotation", "scale", "matrix", "children"}, key)
				d.cutIf(!isPose, node, key, "")
			}
		default:
			gone[item{nodes, int64(i)}] = true
		}
	}
	isGone := func(index any) bool { return gone[item{nodes, whole(index)}] }
	for i, node := range objects(d.root["nodes"]) {
		if !gone[item{nodes, int64(i)}] {
			deleteItems(node, "children", isGone)
		}
	}
	for _, scene := range objects(d.root["scenes"]) {
		deleteItems(scene, "nodes", isGone)
	}
	return gone
}

func (d *document) sharedBones(secrets []nodeSecrets) []bool {
	isShared := map[int64]bool{}
	for i, node := range objects(d.root["nodes"]) {
		if !secrets[i].whole {
			isShared[whole(node["skin"])] = true
		}
	}
	isBone := make([]bool, len(secrets))
	for i, skin := range objects(d.root["skins"]) {
		if !isShared[int64(i)] {
			continue
		}
		for _, joint := range list(skin["joints"]) {
			for at := whole(joint); at >= 0 && at < int64(len(isBone)) && !isBone[at]; {
				isBone[at] = true
				at = int64(d.source.Nodes[at].Parent)
			}
		}
	}
	return isBone
}
