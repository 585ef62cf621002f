package edit

import (
	"slices"

	"ksbuild/internal/stage/author"

	"go.yaml.in/yaml/v3"
)

// patch is one difference between two project files. Maps are compared key by key.
// A list is one value, since its items have no names, unless it has only grown at its end or is one of records.
type patch struct {
	path  []string
	was   *yaml.Node   // the value before, if it is replaced
	value *yaml.Node   // nil if the key is removed, or if items are added
	added []*yaml.Node // the new items of a list
	// newName, unless empty, is all that the patch changes. The record keeps its place and its comments.
	newName string
}

// patchesBetween returns what turns one file into another.
func patchesBetween(from, to []byte) []patch {
	return patchesOfMembers(nil, rootOf(from), rootOf(to))
}

// rootOf returns the map at the top of a file. One that does not parse, and so takes no edits, counts as empty.
func rootOf(text []byte) *yaml.Node {
	if _, root, err := parseMapping(text); err == nil {
		return root
	}
	return mapping()
}

// patchesBelow takes a nil before for a key that is new.
func patchesBelow(path []string, before, after *yaml.Node) (patches []patch) {
	if before != nil && same(before, after) {
		return nil
	}
	isNew := before == nil || isEmpty(before)
	switch {
	case isNew && len(after.Content) > 0:
		before = &yaml.Node{Kind: after.Kind} // someone else may start the same section
	case isNew:
		return []patch{{path: path, value: after}}
	case isNull(after) && before.Kind == yaml.MappingNode:
		after = mapping()
	}

	switch kept := len(before.Content); {
	case before.Kind == yaml.MappingNode && after.Kind == yaml.MappingNode:
		return patchesOfMembers(path, before, after)
	case before.Kind != yaml.SequenceNode || after.Kind != yaml.SequenceNode:
	case kept < len(after.Content) && slices.EqualFunc(before.Content, after.Content[:kept], same):
		return []patch{{path: path, added: after.Content[kept:]}}
	}
	return []patch{{path: path, was: before, value: after}}
}

func patchesOfMembers(path []string, before, after *yaml.Node) (patches []patch) {
	isRenamed := map[string]bool{} // by the new name
	for i := 0; i < len(before.Content); i += 2 {
		name := before.Content[i].Value
		if find(after, name) >= 0 {
			continue
		}
		gone := patch{path: append(slices.Clip(path), name)}
		hasStandIn := i < len(after.Content) && find(before, after.Content[i].Value) < 0
		if hasStandIn && same(before.Content[i+1], after.Content[i+1]) {
			gone.newName = after.Content[i].Value
			gone.value = after.Content[i+1]
			isRenamed[gone.newName] = true
		}
		patches = append(patches, gone)
	}
	for pair := range slices.Chunk(after.Content, 2) {
		if isRenamed[pair[0].Value] {
			continue
		}
		below := append(slices.Clip(path), pair[0].Value)
		patches = append(patches, patchesBelow(below, valueAt(before, below[len(path):]), pair[1])...)
	}
	return patches
}

// valueAt returns the value at a path below n, or nil.
func valueAt(n *yaml.Node, path []string) *yaml.Node {
	for _, key := range path {
		i := find(n, key)
		if i < 0 {
			return nil
		}
		n = n.Content[i+1]
	}
	return n
}

// overlaps reports whether two patches are to the same value, or one is to a part of the other's.
func (p patch) overlaps(other patch) bool {
	shared := min(len(p.path), len(other.path))
	return slices.Equal(p.path[:shared], other.path[:shared])
}

func applyPatches(text []byte, patches []patch) ([]byte, error) {
	var others []patch
	for _, p := range patches {
		if p.newName == "" {
			others = append(others, p)
		} else if renamed, ok := p.renameIn(text); ok {
			text = renamed
		} else {
			newPath := append(slices.Clone(p.path[:len(p.path)-1]), p.newName)
			others = append(others, patch{path: p.path}, patch{path: newPath, value: p.value})
		}
	}
	return rewrite(text, func(root *yaml.Node) error {
		for _, p := range others {
			p.apply(root)
		}
		return nil
	})
}

func (p patch) apply(root *yaml.Node) {
	above, key := p.path[:len(p.path)-1], p.path[len(p.path)-1]
	if p.value == nil && p.added == nil {
		if m := valueAt(root, above); m != nil {
			removeMember(m, key)
		}
		return
	}
	m := root
	for _, name := range above {
		slot := memberSlot(m, name)
		if _, err := ownMapping(slot); err != nil { // the other side has made it something else
			assign(slot, mapping())
		}
		m = *slot
	}
	slot := memberSlot(m, key)
	if p.value == nil {
		p.appendTo(slot)
	} else if !mergeRecords(p.was, p.value, *slot) {
		assign(slot, copyOf(p.value))
	}
}

// renameIn changes a key where it stands, if the text still has it and the new name is free.
func (p patch) renameIn(text []byte) (renamed []byte, ok bool) {
	above := parse(text)
	for _, key := range p.path[:len(p.path)-1] {
		above = above.Get(key)
	}
	record := above.Get(p.path[len(p.path)-1])
	if record == nil || above.Get(p.newName) != nil {
		return nil, false
	}
	renamed, err := replacePaths(text, []author.PathUse{{At: record.KeyAt, Path: record.Key, Present: p.newName}})
	return renamed, err == nil
}

// appendTo adds those of the patch's items to a list that the other side has not added too.
func (p patch) appendTo(slot **yaml.Node) {
	if (*slot).Kind != yaml.SequenceNode {
		assign(slot, &yaml.Node{Kind: yaml.SequenceNode})
	}
	list := *slot
	theirs := slices.Clone(list.Content)
	for _, item := range p.added {
		if !slices.ContainsFunc(theirs, func(n *yaml.Node) bool { return same(n, item) }) {
			list.Content = append(list.Content, copyOf(item))
		}
	}
	if len(theirs) == 0 && p.added[0].Kind == yaml.ScalarNode {
		list.Style = yaml.FlowStyle
	}
}
