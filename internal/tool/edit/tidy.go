package edit

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
)

// Tidy makes the sidecar call every node by its present path, and returns the paths that
// did not. It cannot be undone, and like an edit it is not saved yet.
func (s *Session) Tidy(ctx context.Context) ([]author.PathUse, error) {
	if err := s.sidecar.disk.err; err != nil {
		return nil, err
	}
	outdated := s.Subject().Own.OutdatedPaths()
	if len(outdated) == 0 {
		return nil, nil
	}
	text, err := tidy(s.sidecar.text, outdated, s.Project.Scripts.Declared)
	if err != nil {
		return nil, inFile(s.sidecar.path, err)
	}
	s.sidecar.text = text
	s.undo = nil // those texts have the old paths
	s.redo = nil
	s.isTidied = true
	s.version++
	s.runAgain(ctx, s.Project, s.Rebind(text, true))
	return outdated, nil
}

// tidy rewrites paths where they stand. An entry whose object is gone becomes a comment.
// So does one whose object has another entry, once that has taken over its settings.
func tidy(text []byte, outdated []author.PathUse, declared keys.Declared) ([]byte, error) {
	var references, renames []author.PathUse
	surplus := map[string]author.PathUse{} // by name
	hasEntry := presentEntries(text, outdated)
	for _, use := range outdated {
		switch {
		case !use.IsEntry && use.Present == "":
		case !use.IsEntry:
			references = append(references, use)
		case use.Present == "" || hasEntry[use.Present]:
			surplus[use.Path] = use
		default:
			renames = append(renames, use)
			hasEntry[use.Present] = true
		}
	}
	tidied, err := replacePaths(text, slices.Concat(references, renames))
	if err != nil || len(surplus) == 0 {
		return tidied, err
	}
	if commented, err := commentOut(tidied, surplus); err == nil {
		tidied = commented
	} else if tidied, err = moveToComment(text, tidied, surplus); err != nil {
		return nil, err
	}
	withOldNames, err := replacePaths(text, references)
	if err != nil {
		return nil, err
	}
	return apply(tidied, declared, takeOver(withOldNames, tidied, surplus, declared))
}

// presentEntries returns the names of the entries that need no other.
func presentEntries(text []byte, outdated []author.PathUse) map[string]bool {
	names := map[string]bool{}
	if entries := parse(text).Get(keys.Entities.Name); entries != nil {
		for i := range entries.Items {
			names[entries.Items[i].Key] = true
		}
	}
	for _, use := range outdated {
		if use.IsEntry {
			delete(names, use.Path)
		}
	}
	return names
}

// takeOver returns the ops that add the settings of surplus entries to their objects' others, which win.
func takeOver(before, after []byte, surplus map[string]author.PathUse, declared keys.Declared) (ops []operation) {
	type setting struct{ entry, key string }
	isSet := map[setting]bool{}
	for _, op := range settingsOf(after, keys.Entities, declared) {
		isSet[setting{op.Entry, op.Key}] = true
	}
	for _, op := range settingsOf(before, keys.Entities, declared) {
		op.Entry = surplus[op.Entry].Present
		if key := (setting{op.Entry, op.Key}); op.Entry != "" && !isSet[key] {
			isSet[key] = true
			ops = append(ops, op)
		}
	}
	return ops
}

// scalarStart matches the anchor and the tag before a scalar, and then the scalar if it is quoted.
var scalarStart = regexp.MustCompile(`^((?:[&!]\S*\s+)*)("(?:[^"\\]|\\.)*"|'(?:[^']|'')*')?`)

// replacePaths writes the present path at each use. Every line keeps its number.
func replacePaths(text []byte, uses []author.PathUse) ([]byte, error) {
	// From the right, so that no column moves. An alias repeats the place of its anchor.
	uses = slices.SortedFunc(slices.Values(uses), func(a, b author.PathUse) int {
		return cmp.Or(cmp.Compare(a.At.Line, b.At.Line), cmp.Compare(b.At.Column, a.At.Column))
	})
	uses = slices.CompactFunc(uses, func(a, b author.PathUse) bool { return a.At == b.At })

	lines := strings.SplitAfter(string(text), "\n")
	for _, use := range uses {
		row, column := int(use.At.Line-1), int(use.At.Column-1)
		if row < 0 || row >= len(lines) || column > len([]rune(lines[row])) {
			return nil, errLayout
		}
		before := string([]rune(lines[row])[:column])
		rest := lines[row][len(before):]
		start := scalarStart.FindStringSubmatch(rest)
		after, isThere := strings.CutPrefix(rest[len(start[1]):], cmp.Or(start[2], use.Path))
		if !isThere {
			return nil, errLayout
		}
		lines[row] = before + start[1] + oneLine(quotable(use.Present)) + after
	}
	return []byte(strings.Join(lines, "")), nil
}

// commentOut turns entries into comments. They are known by their lines, since others may have their names by now.
func commentOut(text []byte, entries map[string]author.PathUse) ([]byte, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(text, &doc); err != nil {
		return nil, errLayout
	}
	root := doc.Content[0]
	at := find(root, keys.Entities.Name)
	if at < 0 || (root.Style|root.Content[at+1].Style)&yaml.FlowStyle != 0 {
		return nil, errLayout
	}
	s := newSplicer(text, root)
	section := s.membersOf(root, 0, len(s.lines))[at/2]
	members := s.membersOf(section.value, section.start, section.end)
	byStart := func(m member, line int) int { return m.start - line }
	for _, use := range entries {
		i, found := slices.BinarySearchFunc(members, int(use.At.Line-1), byStart)
		if !found || members[i].head.Tag == "!!merge" { // that line may have other entries
			return nil, errLayout
		}
		m := members[i]
		for row := m.start; row < m.end; row++ {
			if line := s.lines[row]; len(strings.TrimSpace(line)) > 0 && len(line) > m.indent {
				s.lines[row] = line[:m.indent] + "# " + line[m.indent:]
			}
		}
	}
	commented := []byte(strings.Join(s.lines, ""))
	if len(bytes.TrimSpace(commented)) > 0 && parse(commented) == nil { // another entry has an alias of one of them
		return nil, errLayout
	}
	return commented, nil
}

// moveToComment is for entries that share their lines with others, or have their anchors.
// It writes the whole text again, with those entries in a comment at its end. They are known
// by their places in the original, which differs from text only in its paths.
func moveToComment(original, text []byte, surplus map[string]author.PathUse) ([]byte, error) {
	_, named := entriesOf(original)
	doc, entries := entriesOf(text)
	if named == nil || entries == nil {
		return nil, errLayout
	}
	var kept []*yaml.Node
	removed := &yaml.Node{Kind: yaml.MappingNode}
	for i := 0; i < len(entries.Content); i += 2 {
		if _, ok := surplus[named.Content[i].Value]; ok {
			removed.Content = append(removed.Content, entries.Content[i:i+2]...)
		} else {
			kept = append(kept, entries.Content[i:i+2]...)
		}
	}
	comment, err := encode(removed)
	if err != nil || len(removed.Content) != 2*len(surplus) {
		return nil, errLayout
	}
	entries.Content = kept
	adoptAnchors(doc, map[*yaml.Node]bool{})
	out, err := encode(doc)
	if err != nil || parse(out) == nil {
		return nil, errLayout
	}
	for line := range strings.Lines(string(comment)) {
		out = append(out, "# "+line...)
	}
	if bytes.Contains(original, []byte("\r\n")) {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	return out, nil
}

// entriesOf returns a sidecar's document and the map of its entries, which is nil if there is none.
func entriesOf(text []byte) (doc, entries *yaml.Node) {
	doc = new(yaml.Node)
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if err := yaml.Unmarshal(text, doc); err != nil || len(doc.Content) == 0 {
		return nil, nil
	}
	root := doc.Content[0]
	at := find(root, keys.Entities.Name)
	if at < 0 || root.Content[at+1].Kind != yaml.MappingNode {
		return nil, nil
	}
	return doc, root.Content[at+1]
}

// adoptAnchors puts each anchor that is no longer below n in the place of its first alias.
func adoptAnchors(n *yaml.Node, seen map[*yaml.Node]bool) {
	for i, child := range n.Content {
		if child.Kind == yaml.AliasNode && !seen[child.Alias] {
			child = child.Alias
			n.Content[i] = child
		}
		if seen[child] { // it lies inside an adopted anchor, and has been adopted on its own
			n.Content[i] = &yaml.Node{Kind: yaml.AliasNode, Value: child.Anchor, Alias: child}
			continue
		}
		seen[child] = true
		adoptAnchors(child, seen)
	}
}
