package author

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
)

// Revise gives some nodes their entries in another sidecar, whose other parts are
// as before. It returns false if that changes which nodes there are or whose mesh is whose.
func (s *Scene) Revise(sidecar *project.Sidecar, nodes []int32, diags *diag.List) bool {
	sidecar = s.redirected(sidecar)
	entries := make(map[int32]keys.Set, len(nodes))
	for _, i := range nodes {
		entries[i] = nil
	}
	for _, entry := range sidecar.Entities {
		i, found := s.FindEntry(entry.Name)
		earlier, wanted := entries[i]
		if found && wanted {
			s.checkEntry(entry, diags)
			entries[i] = s.layerEntry(i, earlier, entry)
		}
	}
	file := project.Beside(s.Source.Path, project.SidecarEnding)
	for _, i := range nodes {
		kept := slices.DeleteFunc(slices.Clone(s.Settings(i)), func(s keys.Setting) bool {
			return s.Origin.Layer == keys.FromSidecar && s.Origin.Doc.File == file
		})
		revised := concat(kept, entries[i])
		if s.reachesFurther(i, revised) {
			return false
		}
		s.Nodes[i].Profile = s.addProfile(s.anchored(i, revised))
	}
	s.Sidecar = sidecar
	return true
}

// reachesFurther reports whether giving a node other settings may change more than its profile.
func (s *Scene) reachesFurther(i int32, revised keys.Set) bool {
	n, old := &s.Graph.Nodes[i], s.Settings(i)
	mayBeAdopted := n.Name() == ""
	isGPUInstance := n.Instanced || n.Instance > 0
	changesPrefabs := old.Word(keys.Prefab) != revised.Word(keys.Prefab) ||
		old.Word(keys.DefinePrefab) != revised.Word(keys.DefinePrefab)
	changesUID := old.Word(keys.UID) != revised.Word(keys.UID)
	if mayBeAdopted || isGPUInstance || changesPrefabs || changesUID || s.Nodes[i].inDetail {
		return true
	}
	// Problems below an ignored node are not reported, so they would have to be found or dropped.
	return old.Bool(keys.Ignore) != revised.Bool(keys.Ignore) &&
		slices.ContainsFunc(s.Nodes[i+1:n.End], func(n Node) bool { return n.Flawed })
}
