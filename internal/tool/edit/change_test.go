package edit

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/testkit/gltftest"
)

func (s *Session) nodes(paths ...string) (nodes []int32) {
	for _, path := range paths {
		node, _ := s.Level.Authored.Find(path)
		nodes = append(nodes, node)
	}
	return nodes
}

func TestAColliderThatReplacesAMeshSaysSo(t *testing.T) {
	for _, c := range []struct{ node, key, value, want string }{
		{"Room/Floor", "colliders.Extra", "box", "on Room/Floor; to keep that too, set collider=mesh on it"},
		{"Room/Table/Top", "collider", "box", "on Room/Table/Leg and 1 other node; to keep that too, set collider=convex on each"},
		{"Room/Floor", "collider", "box", ""},
		{"Room/Floor", "collider", "none", ""},
		{"Room/Floor", "ignore", "true", ""},
	} {
		s := open(t, "")
		s.mustSet(t, c.node, c.key, c.value)
		if got := strings.Join(s.Remarks(), "\n"); !strings.HasSuffix(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s=%s on %s: got %q, want %q", c.key, c.value, c.node, got, c.want)
		}
	}
}

func TestMakeRuleMovesWhatNodesShare(t *testing.T) {
	s := open(t, `entities:
  Rock: {body: kinematic, id: 7, scripts.Door: {speed: 1}, cook: false}
  Room/Table: {body: kinematic, scripts.Door: {speed: 2}, cook: false}
`)
	before := s.texts()
	if _, err := s.MakeRule(t.Context(), "Made a rule", s.nodes("Rock", "Room/Table"), []string{"Rock", "Room/Table"}); err != nil {
		t.Fatal(err)
	}
	rule := "rules:\n  - match: [Rock, Room/Table]\n    set:\n      body: kinematic\n      scripts.Door: true\n      cook: false\n"
	if got := string(s.project.text); got != string(before.project)+rule {
		t.Errorf("the project is\n%s", got)
	}
	// The table's extras say dynamic, which would beat the rule.
	want := "entities:\n  Rock: {id: 7, scripts.Door: {speed: 1}}\n  Room/Table: {body: kinematic, scripts.Door: {speed: 2}}\n"
	if got := string(s.sidecar.text); got != want {
		t.Errorf("the sidecar is\n%s", got)
	}
	full := s.Loader(Quick)(t.Context())
	defer full.Close()
	if diff := cmp.Diff(state(full.Result), state(s.Result)); diff != "" {
		t.Errorf("(-full +edited):\n%s", diff)
	}
	if what, _ := s.Undo(t.Context()); what != "Made a rule" || s.Dirty() {
		t.Errorf("one undo took back %q, and left %v", what, s.Unsaved())
	}
}

func TestAHurriedEditLeavesCookingAndAgentsToAThoroughRun(t *testing.T) {
	s := open(t, "")
	write(t, s.ProjectPath(), "cook: true\nagents: {Player: {}}\nbudgets.scene.triangles: 1\n")
	s.Hurry()
	s.Adopt(s.Loader(Thorough)(t.Context()))
	isOverBudget := func() bool {
		return slices.ContainsFunc(s.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.OverBudget })
	}
	if s.IsRough() || s.Cooked() == nil || !isOverBudget() {
		t.Fatalf("a thorough run is rough, or did not cook: %v", s.Diagnostics)
	}
	s.mustDeclare(t, set(nil, "groups", "[World]"))
	if !s.IsRough() || s.Cooked() != nil || !isOverBudget() {
		t.Errorf("the edit cooked, or forgot what cooking had found: %v", s.Diagnostics)
	}
}

func TestSpellGivesBackTheValue(t *testing.T) {
	access := &value.Type{Kind: value.Flags, Enum: &value.EnumType{Members: []value.Member{{Name: "RED", Value: 1}, {Name: "BLUE", Value: 2}}}}
	stop := value.Type{Kind: value.Struct, Fields: []value.Field{
		{Name: "wait", Type: value.Named("float"), Default: 1.0},
		{Name: "keys", Type: access, Default: int64(0)},
	}}
	for typed, elem := range map[string]value.Type{
		`[a b, "true", 'x, y', "", "a\nb"]`:         *value.Named("string"),
		"[0.1, 16777216, -0.001]":                   *value.Named("float"),
		"[0.30000000000000004]":                     *value.Named("double"),
		"[18446744073709551615]":                    *value.Named("uint64"),
		"[[1, 2.5, 3]]":                             *value.Named("vec3"),
		"[{}, {wait: 2, keys: [RED, BLUE]}]":        stop,
		"[{type: float, value: 1.5}]":               *value.Named("multi"),
		"[[true, false, true], [true, true, true]]": {Kind: value.BoolVector, Len: 3},
	} {
		list := value.ListOf(elem)
		v, err := Decode(&list, typed)
		if got := Spell(&list, v); err != nil || got != typed {
			t.Errorf("%s became %s, %v", typed, got, err)
		}
	}
}

func TestAScriptThatExtrasDetachStaysInTheSidecar(t *testing.T) {
	s := open(t, "entities: {Rock: {scripts.Door.speed: 2}}\n")
	scene, err := gltftest.Outline(`Rock mesh=cube extras={"ks.scripts.Door": false}`)
	if err != nil {
		t.Fatal(err)
	}
	write(t, s.Scene, string(scene.GLB()))
	s.Adopt(s.Loader(Quick)(t.Context()))
	before := s.freshEntities(t)
	if _, err := s.MakeRule(t.Context(), "", s.nodes("Rock"), []string{"Rock"}); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(before, s.freshEntities(t)); diff != "" || !strings.Contains(before, "Door") {
		t.Errorf("(-before +after):\n%s", diff)
	}
	if got := strings.Join(s.Remarks(), ""); !strings.Contains(got, "stay in the sidecar for Rock") {
		t.Errorf("the remark is %q", got)
	}
}
