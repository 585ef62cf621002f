package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/settings/keys"
)

// Address leads from the top of the project file to one of its records. The empty one is the top itself.
type Address []Step

// Step is a record of a section. In a list its name is its index, or "" for a new one at the end.
type Step struct {
	Section *keys.Key
	Name    string
}

// In returns the address of a record below a.
func (a Address) In(section *keys.Key, name string) Address {
	return append(slices.Clip(a), Step{section, name})
}

// Keys returns those that the record may have. It is nil for a record that is a single value, as a pool is.
func (a Address) Keys() *keys.Key {
	if len(a) == 0 {
		return keys.Project
	}
	return a[len(a)-1].Section.Record
}

// ProjectChange is a change to a record of the project file. Without a Key it is to the
// record as a whole, which is given the Value as YAML, removed, or moved.
type ProjectChange struct {
	At Address
	Change
	// Move, unless zero, swaps a record of a list with the one before (-1) or after (1).
	Move int
}

func (c ProjectChange) removesRecord() bool { return c.Key == "" && c.Unset }

// newProject is the text that a first edit of a missing project file starts from.
const newProject = "# The settings that this project's scenes share.\n\nversion: 1\n"

// applyToProject returns a project file's text with changes applied. text is nil if there is no file.
func applyToProject(text []byte, declared keys.Declared, changes []ProjectChange) ([]byte, error) {
	if len(changes) == 0 {
		return text, nil
	}
	if text == nil {
		text = []byte(newProject)
	}
	return rewrite(text, func(root *yaml.Node) error {
		for _, c := range changes {
			if err := c.applyBelow(&root, keys.Project, c.At, declared); err != nil {
				return err
			}
		}
		return nil
	})
}

// applyBelow follows the rest of the address from a record, which has the keys of def.
func (c ProjectChange) applyBelow(record **yaml.Node, def *keys.Key, rest Address, declared keys.Declared) error {
	if len(rest) == 0 {
		return c.applyToRecord(record, def, declared)
	}
	m, err := ownMapping(record)
	if err != nil {
		return err
	}
	step := rest[0]
	section := memberSlot(m, step.Section.Name)
	if step.Section == keys.Pools {
		if err := poolsAsMap(section); err != nil {
			return err
		}
	}
	if len(rest) == 1 && (c.removesRecord() || c.Move != 0) {
		return c.removeOrMove(section, step)
	}
	slot, err := recordSlot(section, step)
	if err != nil {
		return err
	}
	return c.applyBelow(slot, step.Section.Record, rest[1:], declared)
}

func (c ProjectChange) applyToRecord(record **yaml.Node, def *keys.Key, declared keys.Declared) error {
	if c.Key == "" {
		v, err := parseYAML(c.Value)
		if err == nil {
			assign(record, v)
		}
		return err
	}
	old := *record
	isShort := def.Short != nil && !isNull(old) && (old.Kind == yaml.ScalarNode || old.Kind == yaml.SequenceNode)
	if isShort && c.Key == def.Short.Name && !c.Unset {
		write, err := c.writer(def.Short.Type)
		if err == nil {
			write(record)
		}
		return err
	}
	if isShort {
		*record = spellOut(def.Short.Name, old)
	}

	// The keys of a rule's `set` are written as set.mass.
	first, below, _ := strings.Cut(c.Key, ".")
	if inner := def.Child(first); inner != nil && inner.Shape == keys.One && below != "" {
		m, err := ownMapping(record)
		if err != nil {
			return err
		}
		c.Key = below
		return entry{inner.Record, declared}.apply(memberSlot(m, first), c.Change)
	}
	return entry{def, declared}.apply(record, c.Change)
}

// spellOut returns the long form of a record: {type: float} for float.
func spellOut(key string, v *yaml.Node) *yaml.Node {
	m := mapping(scalar(key), v)
	if v.Kind == yaml.ScalarNode || isFlow(v) {
		m.Style = yaml.FlowStyle
		m.LineComment = v.LineComment
		v.LineComment = ""
	}
	return m
}

// recordSlot returns the place of a section's record, which is added if there is none.
func recordSlot(section **yaml.Node, step Step) (**yaml.Node, error) {
	if step.Section.Shape != keys.Listed {
		records, err := ownMapping(section)
		if err != nil {
			return nil, err
		}
		return memberSlot(records, step.Name), nil
	}
	if isNull(*section) {
		assign(section, &yaml.Node{Kind: yaml.SequenceNode})
	}
	list := *section
	if step.Name == "" && list.Kind == yaml.SequenceNode {
		appendTo(list, null())
		return &list.Content[len(list.Content)-1], nil
	}
	i, err := itemIndex(list, step)
	if err != nil {
		return nil, err
	}
	return &list.Content[i], nil
}

func itemIndex(list *yaml.Node, step Step) (int, error) {
	i, err := strconv.Atoi(step.Name)
	if list.Kind != yaml.SequenceNode || err != nil || i < 0 || i >= len(list.Content) {
		return 0, errLayout
	}
	return i, nil
}

func (c ProjectChange) removeOrMove(section **yaml.Node, step Step) error {
	records := *section
	if step.Section.Shape != keys.Listed {
		if find(records, step.Name) < 0 { // it is merged in
			return errLayout
		}
		removeMember(records, step.Name)
		return nil
	}
	i, err := itemIndex(records, step)
	if err != nil {
		return err
	}
	switch to := i + c.Move; {
	case c.Unset:
		records.Content = slices.Delete(records.Content, i, i+1)
	case to >= 0 && to < len(records.Content):
		records.Content[i], records.Content[to] = records.Content[to], records.Content[i]
	}
	return nil
}

// poolsAsMap turns a list of pools into the map that says the same.
func poolsAsMap(section **yaml.Node) error {
	pools := *section
	if pools.Kind == yaml.ScalarNode && !isNull(pools) {
		return fmt.Errorf("the pools are read from %s; edit that file", pools.Value)
	}
	if pools.Kind != yaml.SequenceNode {
		return nil
	}
	m := &yaml.Node{Kind: yaml.MappingNode, Style: pools.Style, LineComment: pools.LineComment}
	for _, item := range pools.Content {
		name, count := item, null()
		if len(item.Content) > 0 {
			name = item.Content[0]
		}
		if len(item.Content) > 1 {
			count = item.Content[1]
		}
		if name.Kind != yaml.ScalarNode || len(item.Content) > 2 {
			return errors.New("a pool is not written as [NAME, COUNT]; correct it first")
		}
		key := scalar(name.Value)
		key.HeadComment = item.HeadComment
		count.LineComment = item.LineComment
		m.Content = append(m.Content, key, count)
	}
	*section = m
	return nil
}
