package author

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
)

// Find returns the node that has a path, or once had it.
func (in *Input) Find(path string) (int32, bool) {
	if i, ok := in.Graph.ByPath(path); ok || in.Follow == nil {
		return i, ok
	}
	return in.Follow(path)
}

// sidecarEntries returns the sidecar's settings by node.
func (s *Scene) sidecarEntries(diags *diag.List) map[int32]keys.Set {
	entries := make(map[int32]keys.Set, len(s.Sidecar.Entities))
	for _, entry := range s.Sidecar.Entities {
		s.checkEntry(entry, diags)
		if i, ok := s.findEntry(entry, diags); !ok {
			s.unplaced = append(s.unplaced, entry)
		} else {
			entries[i] = s.layerEntry(i, entries[i], entry)
		}
	}
	return entries
}

func (s *Scene) checkEntry(entry keys.Record, diags *diag.List) {
	first := len(*diags)
	s.checkNames(entry.Settings, diags)
	for i := first; i < len(*diags); i++ {
		(*diags)[i].Entity = entry.Name
	}
}

// layerEntry adds an entry to a node's others. One under its present path wins over one under a former path.
func (s *Scene) layerEntry(i int32, others keys.Set, entry keys.Record) keys.Set {
	if s.Graph.Nodes[i].Path == entry.Name {
		return slices.Concat(others, entry.Settings)
	}
	return slices.Concat(entry.Settings, others)
}

func (s *Scene) findEntry(entry keys.Record, diags *diag.List) (int32, bool) {
	i, ok := s.Find(entry.Name)
	if !ok {
		return i, false
	}
	if s.Flawed[i] = s.Flawed[i] || entry.Failed; s.Graph.Nodes[i].Positional {
		diags.Add(diag.UnstablePath, entry.Place(), "the path of this entry depends on the order of nodes in the file").On(s.Graph.Nodes[i].Path)
	}
	return i, true
}

// PlaceEntries applies the sidecar entries that matched no node of file to the
// nodes that instances have added to it, and reports those that still match none.
func (s *Scene) PlaceEntries(file *Scene, diags *diag.List) {
	for _, entry := range file.unplaced {
		if i, ok := s.findEntry(entry, diags); ok {
			if at := entry.Settings.Get(keys.Prefab); at != nil {
				diags.Add(diag.BadValue, at.Place(), "a node inside an instance cannot become an instance").Fix("nest the prefab in the prefab's own file")
			}
			s.Profile[i] = s.addProfile(concat(s.Settings(i), entry.Settings))
			continue
		}
		d := diags.Add(diag.UnknownNode, entry.Place(), "no node has the path %q", entry.Name)
		if hint := s.Graph.Suggest(entry.Name); hint != "" {
			d.Hint = hint
		}
	}
}
