package read

import (
	"cmp"
	"strconv"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
)

// roots returns the root nodes of the chosen glTF scene, or of the default one if choice is nil.
func roots(source *graph.Source, choice *keys.Setting, diags *diag.List) []int32 {
	if choice == nil {
		if count := len(source.Scenes); count > 1 {
			place := diag.Place{File: source.Path, Pointer: "/scenes"}
			diags.Add(diag.OtherScenes, place, "the file has %d scenes; publishing scene %d, %q",
				count, source.Scene, source.Scenes[source.Scene].Name)
		}
		return defaultRoots(source)
	}
	want := choice.Value.(string)
	var names []string
	for i, scene := range source.Scenes {
		if scene.Name == want {
			return scene.Nodes
		}
		names = append(names, cmp.Or(scene.Name, strconv.Itoa(i)))
	}
	if i, err := strconv.Atoi(want); err == nil && i >= 0 && i < len(source.Scenes) {
		return source.Scenes[i].Nodes
	}
	diags.Add(diag.UnknownName, choice.Place(), "%s has no scene %q", source.Path, want).
		Fix("%s", text.Suggest(want, names, "remove this key"))
	return defaultRoots(source)
}

// defaultRoots gives every node that has no parent for a file without scenes.
func defaultRoots(source *graph.Source) []int32 {
	if source.Scene >= 0 {
		return source.Scenes[source.Scene].Nodes
	}
	var parentless []int32
	for i := range source.Nodes {
		if source.Nodes[i].Parent < 0 {
			parentless = append(parentless, int32(i))
		}
	}
	return parentless
}

// noteLostParents tells of the roots that a parent outside the scene would move.
func noteLostParents(source *graph.Source, roots []int32, diags *diag.List) {
	seen := map[int32]bool{} // an ancestor is told of once, however many roots it has
	for _, root := range roots {
		for at := source.Nodes[root].Parent; at >= 0 && !seen[at]; at = source.Nodes[at].Parent {
			seen[at] = true
			if ancestor := &source.Nodes[at]; graph.Local(ancestor) != vec.Identity {
				place := diag.Place{File: source.Path, Pointer: "/nodes/" + strconv.Itoa(int(at))}
				diags.Add(diag.ParentedRoot, place,
					"%q is not in the scene, so its transform does not move %q below it",
					ancestor.Name, source.Nodes[root].Name)
			}
		}
	}
}
