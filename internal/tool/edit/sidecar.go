package edit

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
)

// operation is one change to one entry of the sidecar.
type operation struct {
	Section *keys.Key // keys.Entities or keys.Rooms
	Entry   string
	Change
}

// sidecarSections are those that edits go to.
var sidecarSections = []*keys.Key{keys.Entities, keys.Rooms}

// apply returns a sidecar's text with ops applied.
func apply(text []byte, declared keys.Declared, ops []operation) ([]byte, error) {
	if len(ops) == 0 {
		return text, nil
	}
	return rewrite(text, func(root *yaml.Node) error {
		for _, section := range sidecarSections {
			own := slices.DeleteFunc(slices.Clone(ops), func(op operation) bool { return op.Section != section })
			if err := applyToSection(root, entry{section.Record, declared}, own); err != nil {
				return err
			}
		}
		return nil
	})
}

// applyToSection takes the ops of one section.
func applyToSection(root *yaml.Node, e entry, ops []operation) error {
	if len(ops) == 0 {
		return nil
	}
	section := ops[0].Section
	at := find(root, section.Name)
	hasEntries := at >= 0 && !isEmpty(root.Content[at+1])
	if !hasEntries && !slices.ContainsFunc(ops, func(op operation) bool { return !op.Unset }) {
		return nil
	}
	entries, err := ownMapping(memberSlot(root, section.Name))
	if err != nil {
		return err
	}
	existing := len(entries.Content)
	index := make(map[string]int, existing/2) // an edit may be for a hundred thousand nodes
	for i := 0; i < existing; i += 2 {
		index[entries.Content[i].Value] = i
	}
	isEdited := map[int]bool{}
	for _, op := range ops {
		i, ok := index[op.Entry]
		if !ok {
			i = len(entries.Content)
			index[op.Entry] = i
			if _, hasMerge := index[mergeKey]; hasMerge {
				addMember(entries, op.Entry)
			} else {
				appendTo(entries, scalar(op.Entry), null())
			}
		}
		if err := e.apply(&entries.Content[i+1], op.Change); err != nil {
			return err
		}
		isEdited[i] = true
	}

	var kept []*yaml.Node
	for i := 0; i < len(entries.Content); i += 2 {
		declaresRoom := section == keys.Rooms && i < existing // even without settings
		if !isEdited[i] || declaresRoom || !isEmpty(entries.Content[i+1]) {
			kept = append(kept, entries.Content[i:i+2]...)
		}
	}
	entries.Content = kept
	return nil
}

// parse returns a file's tree, or nil if it has none.
func parse(text []byte) *tree.Node {
	if doc := tree.ParseYAML("", text, new(diag.List)); doc != nil {
		return &doc.Root
	}
	return nil
}

// unsetting returns the op that removes what op sets.
func (op operation) unsetting() operation {
	op.Change = Change{Key: op.Key, Unset: true}
	return op
}

// difference returns the ops that turn one sidecar's entries into another's.
func difference(from, to []byte, declared keys.Declared) (ops []operation) {
	for _, section := range sidecarSections {
		before, after := settingsOf(from, section, declared), settingsOf(to, section, declared)
		wasThere := make(map[operation]bool, len(before))
		for _, op := range before {
			wasThere[op] = true
		}
		isStillSet := make(map[operation]bool, len(after))
		for _, op := range after {
			isStillSet[op.unsetting()] = true
		}
		for _, op := range before {
			if !isStillSet[op.unsetting()] {
				ops = append(ops, op.unsetting())
			}
		}
		for _, op := range after {
			if !wasThere[op] {
				ops = append(ops, op)
			}
		}
	}
	return ops
}

// redoEdits makes a sidecar's unsaved edits to another text. Its saved text goes with the scripts
// that were declared then: the keys of one that has been renamed or removed mean nothing now.
func redoEdits(theirs []byte, d draft, then, now keys.Declared) ([]byte, error) {
	isStillKnown := func(op operation) bool {
		k, _ := op.Section.Record.Lookup(op.Key, now)
		return !op.Unset || k != nil
	}
	theirs, err := apply(theirs, then, slices.DeleteFunc(difference(d.disk.text, d.text, then), isStillKnown))
	if err != nil {
		return nil, err
	}
	return apply(theirs, now, difference(d.disk.text, d.text, now))
}

// settingsOf returns an op for each setting in a section.
func settingsOf(text []byte, section *keys.Key, declared keys.Declared) (ops []operation) {
	entries := parse(text).Get(section.Name)
	for i := 0; entries != nil && i < len(entries.Items); i++ {
		r := keys.Reader{Origin: &keys.Origin{Doc: &tree.Doc{}, Declared: declared}, Diags: new(diag.List)}
		r.Read(section.Record, &entries.Items[i])
		for _, s := range r.Set {
			ops = append(ops, operation{section, entries.Items[i].Key, changeOf(&s)})
		}
	}
	return ops
}

// changeOf returns the change that makes a setting.
func changeOf(s *keys.Setting) Change {
	c := Change{Key: KeyAlone(s.Key, s.Name), Value: s.Node.Text}
	switch {
	case s.Key.Attaches:
		c.Value = fmt.Sprint(s.Value)
	case s.Node.Kind == tree.Map || s.Node.Kind == tree.List:
		c.Value = Flow(s.Node)
	}
	return c
}

// KeyAlone spells a key so that unsetting it leaves the rest of its group: body.type, and not body.
func KeyAlone(k *keys.Key, name string) string {
	path := k.Spell(name)
	if standsForGroup := k.Parent != nil && k.Parent.Short == k && path != k.Path; standsForGroup && !k.Attaches {
		return path + "." + k.Name
	}
	return path
}
