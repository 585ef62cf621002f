// Package edit changes a scene's sidecar, for the inspector and for `ksbuild set`.
package edit

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/settings/keys"
)

// operation is one change to one entry of the sidecar.
type operation struct {
	Section *keys.Key // keys.Entities or keys.Rooms
	Entry   string
	Key     string // dotted, as a user writes it
	Value   string // as typed
	Unset   bool   // removes the key, or all of a group
}

// apply returns text with ops applied. Only the lines of the entries that change
// are written again, so every other comment, blank line and quote stays.
func apply(text []byte, declared keys.Declared, ops []operation) ([]byte, error) {
	if len(ops) == 0 {
		return text, nil
	}
	if bytes.ContainsAny(bytes.ReplaceAll(text, []byte("\r\n"), nil), "\r\u0085\u2028\u2029") { // YAML counts these as lines too
		return nil, errLayout
	}
	crlf := bytes.Contains(text, []byte("\r\n"))
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n')
	}
	for _, section := range []*keys.Key{keys.Entities, keys.Rooms} {
		own := slices.DeleteFunc(slices.Clone(ops), func(op operation) bool { return op.Section != section })
		if len(own) == 0 {
			continue
		}
		before, entries := parse(text), map[string]bool{}
		for _, op := range own {
			entries[op.Entry] = true
		}
		if before == nil {
			return nil, errors.New("the sidecar is not valid YAML; correct it first")
		}
		var err error
		if text, err = applySection(text, declared, section, own, true); err != nil {
			return nil, err
		}
		// YAML has more forms than the splicer knows, so its work is checked.
		if after := parse(text); after == nil || others(after, section, entries) != others(before, section, entries) {
			return nil, errLayout
		}
	}
	if crlf {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, nil
}

var (
	errNotAMap = errors.New("the sidecar is not a map of maps; correct it first")
	errLayout  = errors.New("this entry of the sidecar cannot be changed without changing others; edit the file by hand")
)

func applySection(text []byte, declared keys.Declared, section *keys.Key, ops []operation, mayAdd bool) ([]byte, error) {
	var doc yaml.Node
	if err := yaml.Unmarshal(text, &doc); err != nil {
		return nil, fmt.Errorf("the sidecar is not valid YAML; correct it first: %w", err)
	}
	root := &yaml.Node{Kind: yaml.MappingNode}
	if len(doc.Content) > 0 && !isNull(doc.Content[0]) {
		root = doc.Content[0]
	}
	if root.Kind != yaml.MappingNode {
		return nil, errNotAMap
	}
	at := find(root, section.Name)
	if at < 0 && root.Style&yaml.FlowStyle == 0 {
		if !slices.ContainsFunc(ops, func(op operation) bool { return !op.Unset }) {
			return text, nil
		}
		if !mayAdd {
			return nil, errLayout
		}
		return applySection(slices.Concat(text, []byte(section.Name+":\n")), declared, section, ops, false)
	} else if at < 0 {
		at, root.Content = len(root.Content), append(root.Content, scalar(section.Name), &yaml.Node{Kind: yaml.MappingNode})
	}
	entries := root.Content[at+1]
	// An empty section in any spelling becomes a block.
	empty := isNull(entries) || entries.Kind == yaml.MappingNode && len(entries.Content) == 0
	if !empty && entries.Kind != yaml.MappingNode {
		return nil, errNotAMap
	}
	s := newSplicer(text, root, at, empty)
	if empty {
		entries = &yaml.Node{Kind: yaml.MappingNode}
		root.Content[at+1] = entries
	}
	index := make(map[string]int, len(entries.Content)/2)
	for i := 0; i < len(entries.Content); i += 2 {
		index[entries.Content[i].Value] = i
	}
	changed := map[int]bool{}
	for _, op := range ops {
		i, ok := index[op.Entry]
		if !ok {
			i, entries.Content = len(entries.Content), append(entries.Content, scalar(op.Entry), &yaml.Node{Kind: yaml.MappingNode})
			index[op.Entry] = i
		}
		e := entry{section.Record, declared}
		if err := e.apply(&entries.Content[i+1], op); err != nil {
			return nil, err
		}
		changed[i] = true
	}
	if root.Style&yaml.FlowStyle == 0 && entries.Style&yaml.FlowStyle == 0 {
		return s.splice(entries, changed, section == keys.Rooms)
	}
	return encode(&doc)
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

func scalar(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }

// find returns the index of a key in a mapping's content, or -1.
func find(mapping *yaml.Node, key string) int {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func encode(n *yaml.Node) ([]byte, error) {
	untagMerges(n)
	var b bytes.Buffer
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(n), encoder.Close())
	return b.Bytes(), err
}

// untagMerges keeps the encoder from writing `!!merge <<`.
func untagMerges(n *yaml.Node) {
	if n.Tag == "!!merge" {
		n.Tag = ""
	}
	for _, child := range n.Content {
		untagMerges(child)
	}
}

// splicer replaces the lines of single entries.
type splicer struct {
	lines  []string
	starts []int // the first line of each entry, from 0, and then the line after the section
	indent int
}

func newSplicer(text []byte, root *yaml.Node, at int, empty bool) *splicer {
	key, entries := root.Content[at], root.Content[at+1]
	s := &splicer{lines: strings.SplitAfter(string(text), "\n"), indent: key.Column + 1}
	if empty && key.Line > 0 && root.Style&yaml.FlowStyle == 0 && (entries.Value != "" || entries.Kind == yaml.MappingNode) {
		s.lines[key.Line-1] = strings.TrimRight(strings.Repeat(" ", key.Column-1)+key.Value+": "+entries.LineComment, " ") + "\n"
	}
	for i := 0; i < len(entries.Content); i += 2 {
		line := entries.Content[i].Line - 1
		s.starts = append(s.starts, line)
		// This is not the key's column, which is further right after the "? " of a long key.
		s.indent = len(s.lines[line]) - len(strings.TrimLeft(s.lines[line], " "))
	}
	end := len(s.lines)
	if at+2 < len(root.Content) {
		end = root.Content[at+2].Line - 1
	}
	s.starts = append(s.starts, end)
	return s
}

// end returns where the entry before a line ends: comments and blank lines between the two are not its own.
func (s *splicer) end(line int) int {
	for line > 0 {
		if last := strings.TrimSpace(s.lines[line-1]); last != "" && last[0] != '#' && last != "..." {
			break
		}
		line--
	}
	return line
}

func (s *splicer) splice(entries *yaml.Node, changed map[int]bool, keepEmpty bool) ([]byte, error) {
	var out bytes.Buffer
	done, existing := 0, len(s.starts)-1
	for i := 0; i < len(entries.Content); i += 2 {
		if !changed[i] {
			continue
		}
		to := s.end(s.starts[min(i/2+1, existing)])
		from := to
		if i/2 < existing {
			from = s.starts[i/2]
		}
		if from < done || to < from {
			return nil, errLayout
		}
		out.WriteString(strings.Join(s.lines[done:from], ""))
		key, settings := entries.Content[i], entries.Content[i+1]
		if done = to; len(settings.Content) == 0 && (!keepEmpty || i/2 >= existing) {
			continue
		}
		key.HeadComment = ""
		dropLastComments(key, settings)
		block, err := encode(&yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, settings}})
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(block)) {
			if line != "\n" {
				out.WriteString(strings.Repeat(" ", s.indent))
			}
			out.WriteString(line)
		}
	}
	out.WriteString(strings.Join(s.lines[done:], ""))
	return out.Bytes(), nil
}

// dropLastComments removes the comments that follow an entry, which the splice leaves in the text.
func dropLastComments(key, value *yaml.Node) {
	key.FootComment, value.FootComment = "", ""
	if n := len(value.Content); n >= 2 && value.Kind == yaml.MappingNode {
		dropLastComments(value.Content[n-2], value.Content[n-1])
	} else if n >= 1 {
		dropLastComments(value.Content[n-1], value.Content[n-1])
	}
}
