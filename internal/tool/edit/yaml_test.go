package edit

import (
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
)

func ops(entry string, changes ...string) (out []operation) {
	for _, change := range changes {
		key, value, set := strings.Cut(change, "=")
		out = append(out, operation{keys.Entities, entry, Change{Key: key, Value: value, Unset: !set}})
	}
	return out
}

func TestApplyKeepsTheRestOfTheFile(t *testing.T) {
	for _, c := range []struct {
		name, before string
		ops          []operation
		want         string
	}{
		{"no file", "", ops("A/B.001", "mass=2"), "entities:\n  A/B.001:\n    mass: 2\n"},
		{"only a comment", "# hi", ops("A", "mass=2"), "# hi\nentities:\n  A:\n    mass: 2\n"},
		{"an empty flow section", "entities: {} # none\nscene: 0\n", ops("A", "mass=2"), "entities: # none\n  A:\n    mass: 2\nscene: 0\n"},
		{
			"comments and blank lines",
			"# top\n\nentities:\n    # about A\n    A: {mass: 1} # heavy\n\n    # about B\n    B:\n      mass:   'x'\n\n# rooms\nrooms: {}\n", ops("A", "mass=5", "body=dynamic"),
			"# top\n\nentities:\n    # about A\n    A: {mass: 5, body: dynamic} # heavy\n\n    # about B\n    B:\n      mass:   'x'\n\n# rooms\nrooms: {}\n",
		},
		{"a new entry", "entities:\n  A: {mass: 1}\n\n# rooms\nrooms: {}\n", ops("#2", "id=3"), "entities:\n  A: {mass: 1}\n  '#2':\n    id: 3\n\n# rooms\nrooms: {}\n"},
		{"a nested key", "entities:\n  A:\n    body:\n      # slow\n      linearDamping: 1 # why\n  # end\n", ops("A", "body.linearDamping=2"), "entities:\n  A:\n    body:\n      # slow\n      linearDamping: 2 # why\n  # end\n"},
		{"a short key beside its group", "entities:\n  A: {body: {linearDamping: 1}}\n", ops("A", "body=dynamic"), "entities:\n  A: {body: {linearDamping: 1}, body.type: dynamic}\n"},
		{"a long key over its short form", "entities:\n  A: {body: static}\n", ops("A", "body.type=dynamic"), "entities:\n  A: {body: dynamic}\n"},
		{"the last key", "entities:\n  A: {body: {linearDamping: 1}}\n  B: {mass: 1}\n", ops("A", "body.linearDamping"), "entities:\n  B: {mass: 1}\n"},
		{"a group", "entities:\n  A: {collider: box, colliders.X: box, colliders.X.trigger: 1, colliders.Y: box}\n", ops("A", "colliders.X"), "entities:\n  A: {collider: box, colliders.Y: box}\n"},
		{"all further colliders", "entities:\n  A: {collider: box, colliders.X: box}\n", ops("A", "colliders"), "entities:\n  A: {collider: box}\n"},
		{"a misspelled key", "entities:\n  A: {mas: 1, id: 2}\n", ops("A", "mas"), "entities:\n  A: {id: 2}\n"},
		{"text that looks like more", "", ops("A", "filter=true", "joint.to=a: b"), "entities:\n  A:\n    filter: \"true\"\n    joint.to: 'a: b'\n"},
		{"CRLF", "entities:\r\n  A: {mass: 1}\r\n", ops("A", "mass=2"), "entities:\r\n  A: {mass: 2}\r\n"},
		{"an alias", "entities:\n  A: &a {mass: 1}\n  B: *a\n", ops("B", "mass=2"), "entities:\n  A: &a {mass: 1}\n  B:\n    <<: *a\n    mass: 2\n"},
		{"an anchor", "entities:\n  A: &a {mass: 1}\n  B: *a\n", ops("A", "mass=2"), "entities:\n  A:\n    <<: &a {mass: 1}\n    mass: 2\n  B: *a\n"},
		{"a flow file", "{entities: {A: {mass: 1}}}\n", ops("A", "mass=2"), "{entities: {A: {mass: 2}}}\n"},
		{"an empty flow file", "{}\n", ops("A", "mass=2"), "{entities: {A: {mass: 2}}}\n"},
	} {
		got, err := apply([]byte(c.before), keys.Declared{}, c.ops)
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %v\n%s\nwant\n%s", c.name, err, got, c.want)
		}
	}
}

func othersThanA(root *tree.Node) (values string) {
	for _, top := range root.Items {
		if top.Key != "entities" {
			values += top.Key + Flow(&top)
			continue
		}
		for _, entry := range top.Items {
			if entry.Key != "A" {
				values += entry.Key + Flow(&entry)
			}
		}
	}
	return values
}

// Whatever the file looks like, an edit either fails or changes nothing but its own entry.
func FuzzApply(f *testing.F) {
	f.Add("entities:\n  A: {mass: 1}\n  B:\n    body: {type: static} # c\nrooms: {R: }\n", "mass", "2")
	f.Add("entities:\n  A:\n    filter: |\n      # text\n  B: &b {}\n...\n", "collider.size", "[1, 2, 3]")
	f.Add("entities:\n---\n", "mass", "1")
	f.Fuzz(func(t *testing.T, text, key, value string) {
		after, err := apply([]byte(text), keys.Declared{}, []operation{{keys.Entities, "A", Change{Key: key, Value: value}}})
		var problems diag.List
		if before := tree.ParseYAML("", []byte(text), &problems); err == nil && problems == nil {
			if got := tree.ParseYAML("", after, &problems); got == nil || othersThanA(&got.Root) != othersThanA(&before.Root) {
				t.Errorf("more than the entry changed:\n%s", after)
			}
		}
	})
}
