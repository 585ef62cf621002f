package edit

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/settings/tree"
)

const mergeKey = "<<"

func scalar(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s} }

func null() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"} }

func mapping(content ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode, Content: content}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

// isEmpty reports whether n is a map without members, in any spelling.
func isEmpty(n *yaml.Node) bool {
	return isNull(n) || n.Kind == yaml.MappingNode && len(n.Content) == 0
}

// isShared reports whether a change inside n would show in other places too.
func isShared(n *yaml.Node) bool { return n.Kind == yaml.AliasNode || n.Anchor != "" }

// find returns the index of a key in a mapping's content, or -1.
func find(m *yaml.Node, key string) int {
	for i := 0; m.Kind == yaml.MappingNode && i+1 < len(m.Content); i += 2 {
		if m.Content[i].Value == key {
			return i
		}
	}
	return -1
}

// same reports whether two nodes say the same, whatever their styles and comments.
func same(a, b *yaml.Node) bool {
	switch {
	case isEmpty(a) || isEmpty(b):
		return isEmpty(a) && isEmpty(b)
	case a.Kind != b.Kind || a.Value != b.Value:
		return false
	case a.Kind == yaml.ScalarNode:
		return a.Value == mergeKey || a.ShortTag() == b.ShortTag()
	}
	return slices.EqualFunc(a.Content, b.Content, same)
}

// ownMapping makes the node in a slot a mapping that can be changed without changing another.
func ownMapping(slot **yaml.Node) (*yaml.Node, error) {
	switch n := *slot; {
	case isNull(n):
		*slot = &yaml.Node{Kind: yaml.MappingNode, LineComment: n.LineComment}
	case isShared(n):
		*slot = mapping(&yaml.Node{Kind: yaml.ScalarNode, Value: mergeKey}, n)
	case n.Kind != yaml.MappingNode:
		return nil, errNotAMap
	}
	return *slot, nil
}

// memberSlot returns the place of a mapping's value, which is added if there is none.
func memberSlot(m *yaml.Node, key string) **yaml.Node {
	if i := find(m, key); i >= 0 {
		return &m.Content[i+1]
	}
	return addMember(m, key)
}

// addMember gives a mapping a key. If that hides one that `<<` merges in, it starts as a copy of that.
func addMember(m *yaml.Node, key string) **yaml.Node {
	v := null()
	if hidden := mergedValue(m, key); hidden != nil {
		v = copyOf(hidden)
	}
	appendTo(m, scalar(key), v)
	return &m.Content[len(m.Content)-1]
}

// appendTo adds to a collection. An empty one is written in brackets only for want of another way, and becomes a block.
func appendTo(n *yaml.Node, content ...*yaml.Node) {
	if len(n.Content) == 0 {
		n.Style = 0
	}
	n.Content = append(n.Content, content...)
}

func removeMember(m *yaml.Node, key string) {
	if i := find(m, key); i >= 0 {
		m.Content = slices.Delete(m.Content, i, i+2)
	}
}

// mergedValue returns the value that `<<` gives a key of a mapping, or nil.
func mergedValue(m *yaml.Node, key string) *yaml.Node {
	at := find(m, mergeKey)
	if at < 0 {
		return nil
	}
	sources := m.Content[at+1 : at+2]
	if sources[0].Kind == yaml.SequenceNode {
		sources = sources[0].Content
	}
	for _, source := range sources {
		if source.Kind == yaml.AliasNode {
			source = source.Alias
		}
		if i := find(source, key); i >= 0 {
			return source.Content[i+1]
		}
		if v := mergedValue(source, key); v != nil {
			return v
		}
	}
	return nil
}

// copyOf returns a node's value without its comments. What has an anchor is referred to.
func copyOf(n *yaml.Node) *yaml.Node {
	if n.Anchor != "" {
		return &yaml.Node{Kind: yaml.AliasNode, Value: n.Anchor, Alias: n}
	}
	out := &yaml.Node{Kind: n.Kind, Style: n.Style, Tag: n.Tag, Value: n.Value, Alias: n.Alias}
	for _, child := range n.Content {
		out.Content = append(out.Content, copyOf(child))
	}
	return out
}

// assign puts a value in a slot. The parts of the old one that stay keep their layout and comments.
func assign(slot **yaml.Node, v *yaml.Node) {
	old := *slot
	switch {
	case old.Kind == v.Kind && same(old, v):
	case old.Kind != v.Kind || isShared(old) || len(old.Content) == 0:
		v.LineComment = old.LineComment
		*slot = v
	case old.Kind == yaml.SequenceNode:
		old.Content = assignItems(old.Content, v.Content)
	default:
		for i := 0; i < len(v.Content); i += 2 {
			if at := find(old, v.Content[i].Value); at >= 0 {
				assign(&old.Content[at+1], v.Content[i+1])
				copy(v.Content[i:], old.Content[at:at+2])
			}
		}
		old.Content = v.Content
	}
}

// assignItems returns the items of a list, made of old ones where it can. Those may have moved.
func assignItems(old, items []*yaml.Node) []*yaml.Node {
	unused := slices.Clone(old)
	out := make([]*yaml.Node, len(items))
	for i, item := range items {
		if at := slices.IndexFunc(unused, func(n *yaml.Node) bool { return n != nil && same(n, item) }); at >= 0 {
			out[i] = unused[at]
			unused[at] = nil
		}
	}
	for i, item := range items {
		switch {
		case out[i] != nil:
		case i < len(unused) && unused[i] != nil:
			out[i] = unused[i]
			assign(&out[i], item)
		default:
			out[i] = item
		}
	}
	return out
}

func encode(n *yaml.Node) ([]byte, error) {
	prepare(n)
	var b bytes.Buffer
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	err := errors.Join(encoder.Encode(n), encoder.Close())
	return b.Bytes(), err
}

// prepare keeps the encoder from writing `!!merge <<`, and from losing the comment of a value that has become a block.
func prepare(n *yaml.Node) {
	if n.Tag == "!!merge" {
		n.Tag = ""
	}
	for i, child := range n.Content {
		isValue := n.Kind == yaml.MappingNode && i%2 == 1
		if isValue && child.LineComment != "" && len(child.Content) > 0 && !isFlow(child) {
			n.Content[i-1].LineComment = child.LineComment
			child.LineComment = ""
		}
		prepare(child)
	}
}

// oneLine writes a value as it could stand inside brackets.
func oneLine(n *yaml.Node) string {
	// The encoder fails only on nodes that neither a parser nor this package makes.
	text, _ := encode(&yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle, Content: []*yaml.Node{n}})
	return strings.TrimSuffix(strings.TrimPrefix(string(text), "["), "]\n")
}

// Flow writes a value of a file as YAML on one line.
func Flow(n *tree.Node) string { return oneLine(nodeOf(n)) }

func nodeOf(n *tree.Node) *yaml.Node {
	switch n.Kind {
	case tree.Null:
		return null()
	case tree.String:
		return quotable(n.Text)
	case tree.Bool, tree.Number:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: n.Text}
	}
	out := &yaml.Node{Kind: yaml.SequenceNode}
	if n.Kind == tree.Map {
		out.Kind = yaml.MappingNode
	}
	for i := range n.Items {
		if n.Kind == tree.Map {
			out.Content = append(out.Content, quotable(n.Items[i].Key))
		}
		out.Content = append(out.Content, nodeOf(&n.Items[i]))
	}
	return out
}

// quotable returns text that stays on one line, whatever it holds.
func quotable(s string) *yaml.Node {
	n := scalar(s)
	if strings.ContainsAny(s, lineBreaks) {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}
