package identify

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
)

// checkUIDs warns of siblings with one uid, which no ancestor can tell apart.
func checkUIDs(level *author.Scene, diags *diag.List) {
	type sibling struct {
		parent int32
		uid    string
	}
	first := map[sibling]int32{}
	for i, uid := range level.UIDs() {
		node, n := int32(i), &level.Graph.Nodes[i]
		if uid == "" || n.Instance > 0 { // GPU instances all have the settings of the node that lists them
			continue
		}
		key := sibling{n.Parent, uid}
		other, isTaken := first[key]
		if !isTaken {
			first[key] = node
			continue
		}
		place := level.Place(node, level.Settings(node).Get(keys.UID))
		twin := level.Graph.Nodes[other].Path
		diags.Add(diag.DuplicateUID, place, "%q has the same uid, so it does not tell the two apart", twin).On(n.Path)
	}
}
