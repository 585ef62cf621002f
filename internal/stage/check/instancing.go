package check

import (
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// checkSplitBodies warns where the settings of one thing have gone to each of its parts. With
// GPU instancing on, Blender makes the parent of linked copies the node that lists them, and
// that node's settings go to its instances.
func (c *checker) checkSplitBodies(layout *Layout) {
	nodes := c.Resolved.Graph.Nodes
	for _, e := range layout.firstInstances {
		if c.isReplaced(e) {
			continue
		}
		entity := &c.entities[e]
		setting, thing := wholeness(entity.Spec)
		if setting == nil {
			continue
		}
		holder, count := nodes[entity.Node].Parent, int32(1)
		for next := entity.Node + 1; next < nodes[holder].End && nodes[next].Instance == count+1; next++ {
			count++
		}
		// Other tools instance whole objects. So does a designer who reaches them by a rule.
		isFromBlender := strings.Contains(nodes[holder].Source.Generator, "Blender") && setting.Direct()
		if part, ok := c.firstPart(entity.Node+count, nodes[holder].End); ok {
			c.warn(diag.SplitBody, holder,
				"each of the node's GPU instances got its %s, and %q is part of none of them", thing, nodes[part].Path)
		} else if isFromBlender && count > 1 {
			c.warn(diag.SplitBody, holder, "each of the node's %d GPU instances got its own %s", count, thing)
		}
	}
}

// wholeness returns the setting by which an entity moves or acts as one, and a word for it. Scenery has none.
func wholeness(spec *resolve.Spec) (*keys.Setting, string) {
	if spec.Body != "" && spec.Body != sceneconfig.Static {
		return spec.Settings.Get(keys.BodyType), "body"
	}
	if spec.Scripts != nil {
		first := slices.IndexFunc(spec.Settings, func(s keys.Setting) bool { return s.Key.Script != 0 })
		return &spec.Settings[first], "scripts"
	}
	return nil, ""
}

// firstPart returns a node in a range of whole subtrees that would give a shape to an entity above them.
func (c *checker) firstPart(lo, hi int32) (int32, bool) {
	for i := lo; i < hi; i++ {
		spec := c.Resolved.Spec(i)
		switch {
		case spec.Entity || c.Resolved.Owner[i] == resolve.LeftOut:
			i = c.Resolved.Graph.Nodes[i].End - 1
		case spec.Named != nil, !spec.Main.Off && (spec.Main.Marked || c.Authored.HasMesh(i)):
			return i, true
		}
	}
	return 0, false
}
