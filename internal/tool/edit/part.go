package edit

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/settings/value"
)

// PartAction is what a PartChange does.
type PartAction int

// The actions. Removing the field of a struct leaves it to its default.
const (
	SetPart PartAction = iota
	RemovePart
	AppendItem // to the list that the path leads to
	MoveItemUp
	MoveItemDown
)

// PartChange is a change inside a list or a struct. The other parts stay as the file has them: written
// again from their values, they would lose their spelling, their comments and the fields that equal a default.
type PartChange struct {
	Type   *value.Type // of the whole
	Whole  any         // decoded; the change starts from it where the file has nothing to start from
	Path   []int       // the indices of items and fields
	Action PartAction
	Value  any // decoded, for SetPart and AppendItem
}

// PartsOf returns the items of a list or the fields of a struct. v is nil for one that is not set.
func PartsOf(t *value.Type, v any) []any {
	if v == nil {
		v = t.Zero()
	}
	parts, _ := v.([]any)
	return parts
}

// apply changes the whole in a slot, which holds null if the file does not have it.
func (c *PartChange) apply(slot **yaml.Node) {
	t, v, path := c.Type, c.Whole, c.Path
	if c.Action != AppendItem {
		path = path[:len(path)-1]
	}
	whole := openParts(slot, t, v)
	for _, i := range path {
		slot = partSlot(whole, t, i)
		v = PartsOf(t, v)[i]
		t = t.Part(i)
		whole = openParts(slot, t, v)
	}
	if c.Action == AppendItem {
		whole.Content = append(whole.Content, inBrackets(t.Elem, c.Value))
		return
	}

	i := c.Path[len(c.Path)-1]
	switch {
	case c.Action == SetPart:
		assign(partSlot(whole, t, i), inBrackets(t.Part(i), c.Value))
	case c.Action == MoveItemUp:
		slices.Reverse(whole.Content[i-1 : i+1])
	case c.Action == MoveItemDown:
		slices.Reverse(whole.Content[i : i+2])
	case t.Kind == value.Array:
		whole.Content = slices.Delete(whole.Content, i, i+1)
	default:
		removeMember(whole, t.Fields[i].Name)
	}
}

// openParts returns the list or the map in a slot. Any other spelling, such as an alias or
// a lone item, is replaced by the one for the value.
func openParts(slot **yaml.Node, t *value.Type, v any) *yaml.Node {
	n, parts := *slot, PartsOf(t, v)
	isList := t.Kind == value.Array && n.Kind == yaml.SequenceNode && len(n.Content) == len(parts)
	isStruct := t.Kind == value.Struct && n.Kind == yaml.MappingNode && find(n, mergeKey) < 0
	if !isList && !isStruct {
		*slot = inBrackets(t, parts)
		(*slot).LineComment = n.LineComment
	}
	return *slot
}

// partSlot returns the place of an item, or of a field, which is added if it is left out.
func partSlot(whole *yaml.Node, t *value.Type, i int) **yaml.Node {
	if t.Kind == value.Array {
		return &whole.Content[i]
	}
	key := t.Fields[i].Name
	if find(whole, key) < 0 {
		whole.Content = append(whole.Content, scalar(key), null())
	}
	return memberSlot(whole, key)
}

// inBrackets spells a value on one line.
func inBrackets(t *value.Type, v any) *yaml.Node {
	n := spelled(t, v)
	if n.Kind != yaml.ScalarNode {
		n.Style = yaml.FlowStyle
	}
	return n
}
