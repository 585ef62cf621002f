package author

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
)

// sidecarEntries returns the sidecar's settings by node, and the entries that match none.
func (s *Scene) sidecarEntries(diags *diag.List) (byNode map[int32]keys.Set, unplaced []keys.Record) {
	byNode = make(map[int32]keys.Set, len(s.Sidecar.Entities))
	for _, entry := range s.Sidecar.Entities {
		s.checkEntry(entry, diags)
		if i, ok := s.bindEntry(entry, diags); ok {
			byNode[i] = s.layerEntry(i, byNode[i], entry)
		} else {
			unplaced = append(unplaced, entry)
		}
	}
	return byNode, unplaced
}

func (s *Scene) checkEntry(entry keys.Record, diags *diag.List) {
	first := len(*diags)
	s.Declared.checkNames(entry.Settings, diags)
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

// bindEntry returns the node that an entry is for, which shares the entry's flaws.
func (s *Scene) bindEntry(entry keys.Record, diags *diag.List) (int32, bool) {
	i, ok := s.FindEntry(entry.Name)
	if !ok {
		return i, false
	}
	if entry.Failed {
		s.Nodes[i].Flawed = true
	}
	if n := &s.Graph.Nodes[i]; n.Positional {
		diags.Add(diag.UnstablePath, entry.Place(),
			"the path of this entry depends on the order of nodes in the file").On(n.Path)
	}
	return i, true
}

// placeEntries applies the entries that matched no node of the file to the nodes
// that instances have added, and reports those that still match none.
func (s *Scene) placeEntries(unplaced []keys.Record, diags *diag.List) {
	for _, entry := range unplaced {
		i, ok := s.bindEntry(entry, diags)
		if present, isBound := s.moved[entry.Name]; isBound && present == "" {
			continue // bindPaths has reported it
		}
		if !ok {
			d := diags.Add(diag.UnknownNode, entry.Place(), "no node has the path %q", entry.Name)
			if hint := s.Graph.Suggest(entry.Name); hint != "" {
				d.Hint = hint
			}
			continue
		}
		if prefab := entry.Settings.Get(keys.Prefab); prefab != nil {
			diags.Add(diag.BadValue, prefab.Place(), "a node inside an instance cannot become an instance").
				Fix("nest the prefab in the prefab's own file")
		}
		s.Nodes[i].Profile = s.addProfile(concat(s.Settings(i), entry.Settings))
	}
}
