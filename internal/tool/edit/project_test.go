package edit

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
)

func at(section *keys.Key, name string) Address { return Address{}.In(section, name) }

func set(a Address, key, value string) ProjectChange {
	return ProjectChange{At: a, Change: Change{Key: key, Value: value}}
}

func remove(a Address) ProjectChange {
	return ProjectChange{At: a, Change: Change{Unset: true}}
}

const twoRules = `rules:
  # walls
  - match: Wall*
    set: {collider: box}   # fitted

  # props
  - match:   'Props/*'
    set:
      mass: 2 # light
`

func TestProjectChangesKeepTheRestOfTheFile(t *testing.T) {
	speed := at(keys.ScriptTypes, "Door").In(keys.Properties, "speed")
	for _, c := range []struct {
		name, before string
		change       ProjectChange
		want         string
	}{
		{
			"a key of a record", "materials:\n    # cold\n    ice: {restitution: 0} # flat\n\n    mud:   {}\n", set(at(keys.Materials, "ice"), "restitution", "0.5"),
			"materials:\n    # cold\n    ice: {restitution: 0.5} # flat\n\n    mud:   {}\n",
		},
		{
			"a new section", "version: 1\n\ncook: true\n# groups: [A]\n", set(at(keys.Materials, "ice"), "restitution", "1"),
			"version: 1\n\ncook: true\n# groups: [A]\n\nmaterials:\n  ice:\n    restitution: 1\n",
		},
		{
			"a section with an example", "version: 1\n\n# pools:\n#   Shot: 30\n\n# rules: []\n", set(at(keys.Pools, "A"), "", "2"),
			"version: 1\n\n# pools:\n#   Shot: 30\npools:\n  A: 2\n\n# rules: []\n",
		},
		{"the end of a document", "---\nversion: 1\n...\n", set(nil, "hints", "false"), "---\nversion: 1\nhints: false\n...\n"},
		{"a name with dots", "filters:\n  a: {}\n", set(at(keys.Filters, "b.c"), "", "{}"), "filters:\n  a: {}\n  b.c: {}\n"},
		{"the last record", "filters:\n  # why\n  a: {}\ncook: true\n", remove(at(keys.Filters, "a")), "filters:\n  # why\ncook: true\n"},
		{"a short record", "scripts:\n  Door:\n    properties:\n      speed: int # m/s\n", set(speed, "type", "float"), "scripts:\n  Door:\n    properties:\n      speed: float # m/s\n"},
		{
			"a second key of a short record", "scripts:\n  Door:\n    properties:\n      speed: float # m/s\n", set(speed, "default", "2"),
			"scripts:\n  Door:\n    properties:\n      speed: {type: float, default: 2} # m/s\n",
		},
		{"a short list", "enums:\n  Team: [RED]\n", set(at(keys.Enums, "Team"), "flags", "true"), "enums:\n  Team: {values: [RED], flags: true}\n"},
		{
			"a list with comments", "groups:\n- World # static\n# people\n- Player\n", set(nil, "groups", "[World, Player, Prop]"),
			"groups:\n- World # static\n# people\n- Player\n- Prop\n",
		},
		{"a changed item", "groups:\n  # first\n  - World # static\n  - Player\n", set(nil, "groups", "[Level, Player]"), "groups:\n  # first\n  - Level # static\n  - Player\n"},
		{"a rule's setting", twoRules, set(at(keys.Rules, "1"), "set.mass", "3"), strings.Replace(twoRules, "mass: 2", "mass: 3", 1)},
		{"a rule's glob", twoRules, set(at(keys.Rules, "0"), "match", "*Wall"), strings.Replace(twoRules, "Wall*", "'*Wall'", 1)},
		{"a new rule", twoRules, NewRule(keys.Rules, []string{"A", "*B"}), twoRules + "\n  - match: [A, '*B']\n    set: {}\n"},
		{
			"a moved rule", "rules:\n  # a\n  - {match: A, set: {}}\n  # b\n  - {match: B, set: {}}\n", ProjectChange{At: at(keys.Rules, "1"), Move: -1},
			"rules:\n  # b\n  - {match: B, set: {}}\n  # a\n  - {match: A, set: {}}\n",
		},
		{"the only rule", "rules:\n  - {match: A, set: {}}\ncook: true\n", remove(at(keys.Rules, "0")), "rules: []\ncook: true\n"},
		{"a list of pools", "pools: [A, [B, 3]]\n", set(at(keys.Pools, "C"), "", "4"), "pools: {A: null, B: 3, C: 4}\n"},
		{
			"a record that others share", "materials:\n  ice: &ice {restitution: 0}\n  snow: *ice\n", set(at(keys.Materials, "ice"), "restitution", "1"),
			"materials:\n  ice:\n    <<: &ice {restitution: 0}\n    restitution: 1\n  snow: *ice\n",
		},
		{
			"a record that is merged in", "materials:\n  <<: {ice: {staticFriction: 0}}\n", set(at(keys.Materials, "ice"), "restitution", "1"),
			"materials:\n  <<: {ice: {staticFriction: 0}}\n  ice: {staticFriction: 0, restitution: 1}\n",
		},
	} {
		got, err := applyToProject([]byte(c.before), keys.Declared{}, []ProjectChange{c.change})
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %v\n%s\nwant\n%s", c.name, err, got, c.want)
		}
	}
}

func TestAChangeThatAliasesWouldShowIsRefused(t *testing.T) {
	for text, change := range map[string]ProjectChange{
		"groups: &g [A]\nfilters: {a: {group: *g}}\n":      set(nil, "groups", "[A, B]"),
		"materials: &m {a: {}, b: {}}\nrooms: *m\n":        remove(at(keys.Materials, "a")),
		"rules: &r [{match: A, set: {}}]\nsurfaces: *r\n":  NewRule(keys.Rules, []string{"B"}),
		"materials: {a: &a {restitution: 1}, b: {<<: *a}}": remove(at(keys.Materials, "a")),
	} {
		if got, err := applyToProject([]byte(text), keys.Declared{}, []ProjectChange{change}); !errors.Is(err, errLayout) {
			t.Errorf("%s became %v\n%s", text, err, got)
		}
	}
}

// Whatever the file looks like, an edit either fails or changes nothing but its own record.
func FuzzApplyToProject(f *testing.F) {
	f.Add("materials:\n  ice: &a {restitution: 1} # c\n  mud: *a\n"+twoRules, "restitution", "0")
	f.Add("materials:\n  ? ice\n  : restitution: |\n      # text\ngroups:\n-\n  A\n...\n", "staticFriction", "[1")
	f.Fuzz(func(t *testing.T, text, key, value string) {
		after, err := applyToProject([]byte(text), keys.Declared{}, []ProjectChange{set(at(keys.Materials, "ice"), key, value)})
		if err != nil {
			return
		}
		for _, top := range parse([]byte(text)).Items {
			others, now := top.Items, parse(after).Get(top.Key)
			if top.Key != "materials" && (now == nil || Flow(now) != Flow(&top)) {
				t.Errorf("%s changed:\n%s", top.Key, after)
			}
			for i := 0; top.Key == "materials" && i < len(others); i++ {
				if other := now.Get(others[i].Key); others[i].Key != "ice" && (other == nil || Flow(other) != Flow(&others[i])) {
					t.Errorf("%s changed:\n%s", others[i].Key, after)
				}
			}
		}
	})
}

func (s *Session) mustDeclare(t *testing.T, changes ...ProjectChange) {
	t.Helper()
	if err := s.Apply(t.Context(), Batch{What: "Declared", Project: changes}); err != nil {
		t.Fatal(err)
	}
}

func (s *Session) mustSave(t *testing.T) {
	t.Helper()
	if err := s.Save(); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestAFirstEditMakesTheProjectFile(t *testing.T) {
	s := open(t, "")
	if err := os.Remove(s.ProjectPath()); err != nil {
		t.Fatal(err)
	}
	s.Adopt(s.Loader(Quick)(t.Context()))
	s.mustDeclare(t, set(at(keys.Materials, "ice"), "restitution", "0.5"))
	s.mustSet(t, "Rock", "material", "ice")
	if _, err := os.Stat(s.ProjectPath()); err == nil {
		t.Error("the project file was written before a save")
	}
	s.mustSave(t)

	again := Open(t.Context(), s.Scene, "", pipeline.Options{})
	defer again.Close()
	if len(again.errors()) != 1 || filepath.Dir(s.ProjectPath()) != filepath.Dir(s.Scene) || again.Published.Materials[1].Restitution != 0.5 {
		t.Errorf("%s has\n%s%v", s.ProjectPath(), read(t, s.ProjectPath()), again.Problems())
	}
}

func TestAProjectEditThatCausesErrorsIsRefused(t *testing.T) {
	s := open(t, "entities: {Rock: {scripts.Door.speed: 2}}")
	for want, change := range map[string]ProjectChange{
		"restitution":     set(at(keys.Materials, "ice"), "restitution", "7"),
		`no script "Door`: remove(at(keys.ScriptTypes, "Door")),
		"no prefab":       set(at(keys.Pools, "Shot"), "", "3"),
	} {
		err := s.Apply(t.Context(), Batch{Project: []ProjectChange{change}})
		if err == nil || !strings.Contains(err.Error(), want) || s.Dirty() || len(s.errors()) != 1 {
			t.Errorf("got %v, want a refusal with %q that leaves no trace", err, want)
		}
	}
}

func TestAScriptThatTheSceneUsesCanBeDeclaredStepByStep(t *testing.T) {
	s := open(t, "entities: {Rock: {scripts.Lamp: {watts: 2, on: true}}}")
	lamp := at(keys.ScriptTypes, "Lamp")
	s.mustDeclare(t, set(lamp, "", "{}"))
	s.mustDeclare(t, set(lamp.In(keys.Properties, "watts"), "", "float"))
	s.mustDeclare(t, set(lamp.In(keys.Properties, "on"), "", "bool"))
	if found := s.errors(); len(found) != 1 { // the level's own misspelled key
		t.Errorf("got %v", found)
	}
}

func TestEditsOfTheProjectMergeWithThoseOnDisk(t *testing.T) {
	s := open(t, "")
	before := read(t, s.ProjectPath())
	s.mustDeclare(t, set(at(keys.Materials, "ice"), "restitution", "1"), set(nil, "groups", "[Mine]"), NewRule(keys.Rules, []string{"Rock"}))
	theirs := before + "groups: [Theirs]\nmaterials:\n  mud: {} # deep\nrules:\n  - {match: Floor, set: {}}\n"
	write(t, s.ProjectPath(), theirs)
	if err := s.Save(); !errors.Is(err, ErrChanged) {
		t.Fatalf("got %v, want ErrChanged", err)
	}
	s.Adopt(s.Loader(Quick)(t.Context()))
	s.mustSave(t)
	want := before + "groups: [Theirs, Mine]\nmaterials:\n  mud: {} # deep\n  ice:\n    restitution: 1\nrules:\n  - {match: Floor, set: {}}\n  - match: Rock\n    set: {}\n"
	if got := read(t, s.ProjectPath()); got != want {
		t.Errorf("got\n%s", got)
	}
	if s.Undo(t.Context()); string(s.project.text) != theirs {
		t.Errorf("an undo left\n%s", s.project.text)
	}
}

func TestSavingOverTheSameKeyNeedsADecision(t *testing.T) {
	for keepMine, want := range map[bool]string{true: "0.25", false: "0.75"} {
		s := open(t, "")
		before := read(t, s.ProjectPath())
		s.mustDeclare(t, set(at(keys.Materials, "ice"), "restitution", "0.25"))
		s.mustSet(t, "Room/Table", "body.linearDamping", "0.25")
		s.mustSet(t, "Room/Table", "mass", "4")
		write(t, s.ProjectPath(), before+"materials: {ice: {restitution: 0.75}}\n")
		write(t, s.SidecarPath(), "entities:\n  Room/Table: {body: {linearDamping: 0.75}}\n")
		s.Adopt(s.Loader(Quick)(t.Context()))
		s.Adopt(s.Loader(Quick)(t.Context())) // a second reload must not forget

		conflicts, _ := errors.AsType[Conflicts](s.Save())
		if len(conflicts) != 2 || conflicts[0].Key != "materials.ice.restitution" || conflicts[1] != (Conflict{s.SidecarPath(), "body.linearDamping of Room/Table", "0.25", "0.75"}) {
			t.Fatalf("got %+v", conflicts)
		}
		if err := s.Settle(t.Context(), keepMine); err != nil {
			t.Fatal(err)
		}
		s.mustSave(t)
		got := read(t, s.ProjectPath()) + read(t, s.SidecarPath())
		if strings.Count(got, want) != 2 || !strings.Contains(got, "mass: 4") {
			t.Errorf("keeping mine is %v, and the files have\n%s", keepMine, got)
		}
	}
}

func TestUndoLeavesAProjectThatWasChangedElsewhere(t *testing.T) {
	s := open(t, "")
	s.mustSet(t, "Room/Table", "mass", "4")
	write(t, s.ProjectPath(), "materials: {ice: {}}\n")
	s.Adopt(s.Loader(Quick)(t.Context()))
	if _, ok := s.Undo(t.Context()); !ok || s.Dirty() {
		t.Errorf("the undo left %v unsaved", s.Unsaved())
	}
}

func TestAWrongValueDoesNotPassForAnother(t *testing.T) {
	s := open(t, "entities: {Rock: {material: ice}}")
	write(t, s.ProjectPath(), "materials:\n  ice: {restitution: 7}\n")
	s.Adopt(s.Loader(Quick)(t.Context()))
	ice := at(keys.Materials, "ice")
	for _, change := range []ProjectChange{set(ice, "restitution", "8"), set(ice, "restitution", "much"), remove(ice)} {
		if err := s.Apply(t.Context(), Batch{Project: []ProjectChange{change}}); err == nil || s.Dirty() {
			t.Errorf("%+v was made", change.Change)
		}
	}
	s.mustDeclare(t, set(ice, "restitution", "1"))
}

func TestChangesToDifferentRulesMerge(t *testing.T) {
	const a, b, c = "- {match: A, set: {}} # a\n", "- {match: B, set: {}} # b\n", "- {match: C, set: {}} # c\n"
	const myB, other = "- {match: Mine, set: {}} # b\n", "- {match: Theirs, set: {}}\n"
	for _, test := range []struct{ theirs, merged, conflict string }{
		{theirs: a + b + c + other, merged: a + myB + c + other},
		{theirs: other + a + b + c, merged: other + a + myB + c},
		{theirs: other + b + c, merged: other + myB + c},
		{theirs: b + c, merged: myB + c},
		{theirs: a + b, merged: a + myB},
		{theirs: a + other + c, conflict: "[{match: Theirs, set: {}}]"},
		{theirs: a + c, conflict: "[]"},
	} {
		s := open(t, "")
		write(t, s.ProjectPath(), "rules:\n"+a+b+c)
		s.Adopt(s.Loader(Quick)(t.Context()))
		s.mustDeclare(t, set(at(keys.Rules, "1"), "match", "Mine"))
		write(t, s.ProjectPath(), "rules:\n"+test.theirs)
		s.Adopt(s.Loader(Quick)(t.Context()))

		err := s.Save()
		if test.conflict != "" {
			want := Conflict{s.ProjectPath(), "rules", "[{match: Mine, set: {}}]", test.conflict}
			if conflicts, _ := errors.AsType[Conflicts](err); len(conflicts) != 1 || conflicts[0] != want {
				t.Errorf("with\n%sgot %#v", test.theirs, err)
			}
		} else if got := read(t, s.ProjectPath()); err != nil || got != "rules:\n"+test.merged {
			t.Errorf("with\n%sgot %v\n%s", test.theirs, err, got)
		}
	}
}

func TestASaveSaysWhyItCannotMerge(t *testing.T) {
	s := open(t, "entities: {}\n")
	s.mustSet(t, "Room/Table", "mass", "4")
	write(t, s.SidecarPath(), "entities: [")
	s.Adopt(s.Loader(Quick)(t.Context()))
	if err := s.Save(); !errors.Is(err, errNotYAML) {
		t.Errorf("got %v", err)
	}
	write(t, s.SidecarPath(), "entities: {Rock: {id: 2}}\n")
	s.Adopt(s.Loader(Quick)(t.Context()))
	s.mustSave(t)
}

func TestASaveKeepsTheEncoding(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		encoded := func(text string) string {
			raw, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
			return raw
		}
		s := open(t, encoded("entities:\r\n  Rock: {id: 1} # für später\r\n"))
		s.mustSet(t, "Rock", "id", "2")
		s.mustSave(t)
		if got := read(t, s.SidecarPath()); got != encoded("entities:\r\n  Rock: {id: 2} # für später\r\n") {
			t.Errorf("got %q", got)
		}
	}
}
