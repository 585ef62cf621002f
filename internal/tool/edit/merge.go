package edit

import (
	"slices"

	"go.yaml.in/yaml/v3"
)

// A list of records, such as the rules, has no names to compare by. Two changes to it merge
// if each keeps to a stretch of its own.

// stretch is where two lists differ: items from start to oldEnd have become those from start to newEnd.
type stretch struct{ start, oldEnd, newEnd int }

func stretchBetween(before, after *yaml.Node) stretch {
	s := stretch{oldEnd: len(before.Content), newEnd: len(after.Content)}
	for s.start < min(s.oldEnd, s.newEnd) && same(before.Content[s.start], after.Content[s.start]) {
		s.start++
	}
	for s.start < min(s.oldEnd, s.newEnd) && same(before.Content[s.oldEnd-1], after.Content[s.newEnd-1]) {
		s.oldEnd--
		s.newEnd--
	}
	return s
}

// areListsOfRecords is false for a vector, whose numbers mean nothing apart. A list may be nil.
func areListsOfRecords(lists ...*yaml.Node) bool {
	isScalar := func(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode }
	return !slices.ContainsFunc(lists, func(list *yaml.Node) bool {
		return list == nil || list.Kind != yaml.SequenceNode || slices.ContainsFunc(list.Content, isScalar)
	})
}

// mergeRecords makes my change of a base in their list too, and reports whether the two keep apart.
func mergeRecords(base, mine, theirs *yaml.Node) bool {
	if !areListsOfRecords(base, mine, theirs) {
		return false
	}
	my, their := stretchBetween(base, mine), stretchBetween(base, theirs)
	shift := 0
	switch {
	case same(mine, theirs):
		return true
	case their.oldEnd <= my.start:
		shift = their.newEnd - their.oldEnd
	case their.start < my.oldEnd:
		return false
	}
	var items []*yaml.Node
	for _, item := range mine.Content[my.start:my.newEnd] {
		items = append(items, copyOf(item))
	}
	start, end := my.start+shift, my.oldEnd+shift
	theirs.Content = slices.Replace(theirs.Content, start, end, assignItems(theirs.Content[start:end], items)...)
	return true
}

// keepsTheirRecords reports whether my list has all that they have changed in a base.
func keepsTheirRecords(base, mine, theirs *yaml.Node) bool {
	if !areListsOfRecords(base, mine, theirs) {
		return false
	}
	my, their := stretchBetween(theirs, mine), stretchBetween(base, theirs)
	haveRemoved := their.newEnd < their.oldEnd
	haveIAdded := my.newEnd > my.oldEnd
	if haveRemoved && haveIAdded { // what I add beside the gap may be my edit of what they have removed
		return my.oldEnd < their.start || their.newEnd < my.start
	}
	return my.oldEnd <= their.start || their.newEnd <= my.start
}

// differingRecords returns two lists without the records that both start and end with.
func differingRecords(a, b *yaml.Node) (*yaml.Node, *yaml.Node) {
	s := stretchBetween(a, b)
	return &yaml.Node{Kind: a.Kind, Content: a.Content[s.start:s.oldEnd]},
		&yaml.Node{Kind: b.Kind, Content: b.Content[s.start:s.newEnd]}
}
