package author

import (
	"cmp"
	"slices"
	"strconv"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
)

// editorLayer returns the layer of a key under which an editor's add-on puts settings that are
// not a node's own. Such a key holds maps of settings, by a name for their source, weakest first.
func editorLayer(key string) (layer keys.Layer, isLayer bool) {
	switch key {
	case "imported": // translated from the editor's own physics
		return keys.FromExtension, true
	case "inherited":
		return keys.FromCollection, true
	}
	return 0, false
}

// IsEditorLayer reports whether a key holds maps of extras, by their source.
func IsEditorLayer(key string) bool {
	_, isLayer := editorLayer(key)
	return isLayer
}

// readEditorLayer returns those of r, and the settings under the key of a layer.
func (e *extrasReader) readEditorLayer(r keys.Reader, layer keys.Layer, sources *tree.Node) keys.Set {
	own, members := *r.Origin, value.Unquote(sources)
	if members.Kind != tree.Map {
		r.Diags.Add(diag.BadValue, own.Doc.Place(sources), "%s: expected a map, found %s", sources.Key, sources.Describe()).
			Fix("remove it; the Blender add-on writes this key when it exports")
		return r.Set
	}
	for i := range members.Items {
		source := &members.Items[i]
		r.Origin = &keys.Origin{Layer: layer, Label: source.Key, Doc: own.Doc, Declared: own.Declared}
		r.Begin(e.root)
		if source.Kind != tree.Map {
			r.Member("", source)
		}
		for k := 0; source.Kind == tree.Map && k < len(source.Items); k++ {
			if path, ours := SettingPath(source.Items[k].Key); ours {
				r.Member(path, &source.Items[k])
			}
		}
	}
	return r.Set
}

// inLayerOrder returns settings with the weakest first. Only those with an editor's layers need sorting.
func inLayerOrder(settings keys.Set) keys.Set {
	byLayer := func(a, b keys.Setting) int { return cmp.Compare(a.Origin.Layer, b.Origin.Layer) }
	if slices.IsSortedFunc(settings, byLayer) {
		return settings
	}
	return slices.SortedStableFunc(slices.Values(settings), byLayer)
}

// sceneMaterials is the key in a glTF scene's extras under which the add-on
// declares physics materials, for the friction of the editor's rigid bodies.
const sceneMaterials = "ks.materials"

// readSceneMaterials adds those of a file. One that the project has under the same name stands for it.
func (d *Declarations) readSceneMaterials(file *graph.Source, diags *diag.List) {
	for i, scene := range file.Scenes {
		extras, _ := tree.ParseJSON(scene.Extras) // what is not JSON declares nothing
		declared := extras.Get(sceneMaterials)
		if declared == nil {
			continue
		}
		doc := &tree.Doc{File: file.Path, Pointer: "/scenes/" + strconv.Itoa(i) + "/extras", Root: extras}
		materials := value.Unquote(declared).Items
		for k := range materials {
			r := keys.Reader{Origin: &keys.Origin{Layer: keys.FromExtension, Doc: doc}, Diags: diags}
			r.Read(keys.MaterialDef, &materials[k])
			if name := materials[k].Key; !d.Tables.Allows(keys.Material, name) {
				d.Tables.AddMaterial(project.Material(name, r.Set))
			}
		}
	}
}
