package scenediff

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"ksbuild/internal/settings/value"
	"ksbuild/sceneconfig"
)

// NameReferences rewrites the IDs in the values of some changes as the paths and names
// that they stand for, each in its own scene. The changes must be those of the two scenes.
func NameReferences(changes []Change, before, after *sceneconfig.Scene) {
	was, is := newDirectory(before), newDirectory(after)
	for i := range changes {
		c := &changes[i]
		for j := range c.Values {
			v := &c.Values[j]
			old, now := was.rewrite(c, v.Key, v.Old, byName), is.rewrite(c, v.Key, v.New, byName)
			if old == now { // a path has another ID
				old = was.rewrite(c, v.Key, v.Old, byNameAndID)
				now = is.rewrite(c, v.Key, v.New, byNameAndID)
			}
			v.Old, v.New = old, now
		}
	}
}

// style is a way to write a reference.
type style func(name string, id uint32) string

func byName(name string, _ uint32) string { return strconv.Quote(name) }

func byNameAndID(name string, id uint32) string { return fmt.Sprintf("%q (ID %d)", name, id) }

// directory has what the IDs of one scene stand for.
type directory struct {
	scene *sceneconfig.Scene
	// entities has their paths by prefab, which has IDs of its own. The level's are under "".
	entities        map[string]map[uint32]string
	prefabs, assets map[uint32]string
	types           map[string]*sceneconfig.ScriptType
}

func newDirectory(scene *sceneconfig.Scene) *directory {
	d := &directory{
		scene:    scene,
		entities: map[string]map[uint32]string{"": pathsByID(scene.Entities)},
		prefabs:  map[uint32]string{},
		assets:   map[uint32]string{},
		types:    map[string]*sceneconfig.ScriptType{},
	}
	for _, prefab := range scene.Prefabs {
		d.entities[prefab.Name] = pathsByID(prefab.Entities)
		d.prefabs[prefab.ID] = prefab.Name
	}
	for _, asset := range scene.Assets {
		d.assets[asset.ID] = asset.Name
	}
	for i, t := range scene.ScriptTypes {
		d.types[t.Name] = &scene.ScriptTypes[i]
	}
	return d
}

func pathsByID(entities []sceneconfig.Entity) map[uint32]string {
	paths := make(map[uint32]string, len(entities))
	for i := range entities {
		paths[entities[i].ID] = entities[i].Path
	}
	return paths
}

var digits = regexp.MustCompile(`\d+`)

// rewrite returns the text of a value, which may be a list, with its IDs in a style if it is a reference.
func (d *directory) rewrite(c *Change, key, text string, write style) string {
	names, isReference := d.namesFor(c, key)
	if !isReference {
		return text
	}
	return digits.ReplaceAllStringFunc(text, func(number string) string {
		id, _ := strconv.ParseUint(number, 10, 32) // one that does not fit has no name
		name, isKnown := names[uint32(id)]
		switch {
		case isKnown:
			return write(name, uint32(id))
		case id == 0 && c.Kind == jointKind:
			return "(the world)"
		case id == 0:
			return "(none)"
		}
		return number
	})
}

// namesFor returns what the IDs under a key of a subject stand for, and whether it holds IDs.
func (d *directory) namesFor(c *Change, key string) (map[uint32]string, bool) {
	group, rest, _ := strings.Cut(key, ".")
	var typeName string
	switch {
	case c.Kind == entityKind && key == "parent", c.Kind == jointKind && key == "entities":
		return d.entities[c.Prefab], true
	case c.Kind == entityKind && key == "fracture":
		return d.prefabs, true
	case c.Kind == assetKind && group == "set":
		typeName = d.propertyType(d.assetType(c.Name), rest)
	case group == "scripts" || group == "playerScripts":
		script, path, _ := strings.Cut(rest, ".")
		typeName = d.propertyType(script, path)
	}

	kind := value.Raw
	if script := d.types[typeName]; script != nil && script.Kind == "entity" {
		kind = value.EntityRef
	} else if script != nil && script.Kind != "struct" {
		kind = value.AssetRef
	} else if builtIn := value.Named(typeName); builtIn != nil && builtIn.Name == typeName {
		kind = builtIn.Kind
	}
	switch kind {
	case value.EntityRef:
		return d.entities[c.Prefab], true
	case value.PrefabRef:
		return d.prefabs, true
	case value.AssetRef:
		return d.assets, true
	}
	return nil, false
}

func (d *directory) assetType(name string) string {
	for _, asset := range d.scene.Assets {
		if asset.Name == name {
			return asset.Type
		}
	}
	return ""
}

// propertyType returns the type at a path such as waves[2].target below a script, or of its items; or "".
func (d *directory) propertyType(typeName, path string) string {
	for part := range strings.SplitSeq(path, ".") {
		name, _, _ := strings.Cut(part, "[")
		holder := d.types[typeName]
		typeName = ""
		if holder == nil {
			break
		}
		for _, property := range holder.Properties {
			if property.Name == name {
				typeName = strings.TrimRight(property.Type, "[]")
			}
		}
	}
	return typeName
}
