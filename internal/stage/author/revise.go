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
	entries := make(map[int32]keys.Set, len(nodes))
	for _, i := range nodes {
		entries[i] = nil
	}
	for _, entry := range sidecar.Entities {
		i, ok := s.Find(entry.Name)
		if earlier, wanted := entries[i]; ok && wanted {
			s.checkEntry(entry, diags)
			entries[i] = s.layerEntry(i, earlier, entry)
		}
	}
	file := project.Beside(s.Source.Path, project.SidecarEnding)
	for _, i := range nodes {
		n, old := &s.Graph.Nodes[i], s.Settings(i)
		revised := concat(slices.DeleteFunc(slices.Clone(old), func(s keys.Setting) bool {
			return s.Origin.Layer == keys.FromSidecar && s.Origin.Doc.File == file
		}), entries[i])
		if n.Name() == "" || n.Instanced || n.Instance > 0 || old.Word(keys.Prefab) != revised.Word(keys.Prefab) || old.Word(keys.DefinePrefab) != revised.Word(keys.DefinePrefab) {
			return false
		}
		// Problems below an ignored node are not reported, so they would have to be found or dropped.
		if old.Bool(keys.Ignore) != revised.Bool(keys.Ignore) && slices.Contains(s.Flawed[i+1:n.End], true) {
			return false
		}
		s.Profile[i] = s.addProfile(revised)
	}
	s.Sidecar = sidecar
	return true
}

// Reported reports whether d came from reading a node's settings, and still
// holds after Revise. That is so unless it is about the entry of a revised node.
func (s *Scene) Reported(d *diag.Diagnostic, revised bool) bool {
	return s.read[d.Identity()] && (!revised || d.File != project.Beside(s.Source.Path, project.SidecarEnding))
}

// Remember records the diagnostics of reading, for Reported.
func (s *Scene) Remember(diags diag.List) {
	if s.read == nil {
		s.read = map[diag.Identity]bool{}
	}
	for i := range diags {
		s.read[diags[i].Identity()] = true
	}
}
