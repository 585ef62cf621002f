package author

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
)

// checkUnreadExtras warns of settings in the extras of anything but a node or a material.
func checkUnreadExtras(source *graph.Source, diags *diag.List) {
	for i := range source.Meshes {
		mesh := &source.Meshes[i]
		if !hasSettings(mesh.Extras) {
			continue
		}
		place := diag.Place{File: source.Path, Pointer: fmt.Sprintf("/meshes/%d/extras", i)}
		diags.Add(diag.NoEffect, place, "the mesh %q has ks settings, which are read only from nodes", mesh.Name).
			Fix("in Blender, add the properties in the Object tab, not the Data tab")
	}
	check := func(pointer, raw, fix string) {
		if key, found := firstSetting(raw); found {
			place := diag.Place{File: source.Path, Pointer: pointer}
			diags.Add(diag.NoEffect, place,
				"%q does nothing here: settings are read only from nodes and materials", key).
				Fix("%s", fix)
		}
	}
	for i := range source.Scenes {
		check(fmt.Sprintf("/scenes/%d/extras", i), source.Scenes[i].Extras,
			"in Blender, move it from the scene or the collection to the objects, or write a rule for them")
	}
	others := source.OtherExtras()
	for _, pointer := range slices.Sorted(maps.Keys(others)) {
		check(pointer, others[pointer], "move it to the node; in Blender, that is the Object tab")
	}
}

// firstSetting returns the first key of ours in raw extras.
func firstSetting(raw string) (key string, found bool) {
	root, err := tree.ParseJSON(raw)
	if err != nil {
		return "", false
	}
	for _, member := range value.Unquote(&root).Items {
		path, ours := SettingPath(member.Key)
		switch {
		case !ours, member.Key == sceneMaterials:
		case path != "":
			return strings.TrimSpace(member.Key), true
		default: // a nested object. Another tool's "ks", such as a specular colour, has no keys
			if nested := value.Unquote(&member); nested.Kind == tree.Map && len(nested.Items) > 0 {
				return "ks." + nested.Items[0].Key, true
			}
		}
	}
	return "", false
}
