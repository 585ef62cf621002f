package edit

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
)

func openArena(t *testing.T) *Session {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../examples/arena")); err != nil {
		t.Fatal(err)
	}
	s := Open(t.Context(), filepath.Join(dir, "arena.gltf"), "", pipeline.Options{})
	t.Cleanup(func() { s.Close() })
	return s
}

// freshEntities returns the entities that a publish of the unsaved texts would have.
func (s *Session) freshEntities(t *testing.T) string {
	t.Helper()
	fresh := s.Loader(Quick)(t.Context())
	defer fresh.Close()
	data, err := json.MarshalIndent(fresh.Published.Entities, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func randomProjectChange(random *rand.Rand, s *Session) ProjectChange {
	pick := func(names ...string) string { return names[random.IntN(len(names))] }
	rules, _ := strconv.Atoi(s.NextIn(keys.Rules)[0].Name)
	rule := at(keys.Rules, strconv.Itoa(random.IntN(rules)))
	material := at(keys.Materials, pick("ice", "wood", "mud"))
	property := at(keys.ScriptTypes, "Health").In(keys.Properties, pick("armour", "max"))
	number := fmt.Sprint(float64(1+random.IntN(9)) / 10)
	changes := []ProjectChange{
		set(material, pick("staticFriction", "restitution"), number),
		{At: material, Change: Change{Key: "restitution", Unset: true}},
		remove(material),
		set(rule, pick("set.collider.contactOffset", "set.cook", "match"), pick(number, "false")),
		{At: rule, Move: 1 - 2*random.IntN(2)},
		remove(rule),
		NewRule(keys.Rules, []string{pick("Crate*", "*.001")}),
		set(at(keys.Rooms, pick("Match", "Practice", "Duel")), pick("gravities.low", "gravity"), "[0, -"+number+", 0]"),
		set(at(keys.Areas, "ice"), "cost", "1"+number),
		set(property, pick("type", "tooltip"), pick("int", "uint16")),
		set(at(keys.Prefabs, "Prefab/"+pick("Avatar", "HeavyProjectile")), "set.mass", number),
		set(at(keys.Pools, "Prefab/"+pick("Target", "Projectile")), "", pick("1", "5")),
		set(nil, pick("clientScene", "hints"), pick("true", "false")),
	}
	return changes[random.IntN(len(changes))]
}

var comment = regexp.MustCompile(`(?m)(?:^| )(# .*)$`)

func commentsOf(text []byte) (comments []string) {
	for _, match := range comment.FindAllSubmatch(text, -1) {
		comments = append(comments, string(match[1]))
	}
	slices.Sort(comments)
	return comments
}

func TestRandomProjectEditsKeepCommentsAndUndo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	s := openArena(t)
	history := []string{string(s.project.text)}
	comments := commentsOf(s.project.text)
	for range 60 {
		change := randomProjectChange(random, s)
		err := s.Apply(t.Context(), Batch{Project: []ProjectChange{change}})
		text := string(s.project.text)
		if text != history[len(history)-1] {
			history = append(history, text)
			if err != nil {
				t.Fatalf("%v, and yet the file became\n%s", err, text)
			}
		}
		if diff := cmp.Diff(comments, commentsOf(s.project.text)); diff != "" {
			t.Fatalf("after %+v the comments differ:\n%s", change, diff)
		}
		if random.IntN(10) == 0 {
			s.mustSave(t)
		}
	}
	if len(history) < 25 {
		t.Fatalf("only %d edits were made", len(history)-1)
	}

	s.mustSave(t)
	fresh := Open(t.Context(), s.Scene, "", pipeline.Options{})
	defer fresh.Close()
	if diff := cmp.Diff(state(fresh.Result), state(s.Result)); diff != "" {
		t.Errorf("(-fresh +edited):\n%s", diff)
	}
	for _, want := range slices.Backward(history[:len(history)-1]) {
		s.Undo(t.Context())
		if diff := cmp.Diff(want, string(s.project.text)); diff != "" {
			t.Fatalf("(-before the edit +after its undo):\n%s", diff)
		}
	}
}

func TestARuleLeavesWhatIsPublished(t *testing.T) {
	s := openArena(t)
	for _, entry := range s.Level.Authored.Sidecar.Entities {
		before := s.freshEntities(t)
		if _, err := s.MakeRule(t.Context(), "", s.nodes(entry.Name), []string{entry.Name}); err != nil {
			t.Fatal(entry.Name, err)
		}
		if diff := cmp.Diff(before, s.freshEntities(t)); diff != "" {
			t.Errorf("a rule for %s changed the entities:\n%s", entry.Name, diff)
		}
	}
}

func TestARenameFollowsEveryUse(t *testing.T) {
	s := openArena(t)
	before := s.texts()
	health, damage := at(keys.ScriptTypes, "Health"), at(keys.Structs, "Damage")
	for _, record := range []Address{
		at(keys.Groups, "Hazard"), at(keys.Filters, "hazard"), at(keys.Materials, "ice"), at(keys.Areas, "ice"),
		at(keys.Rooms, "Practice"), at(keys.Agents, "Player"), at(keys.Enums, "DamageType"), damage,
		damage.In(keys.Properties, "amount"), health, health.In(keys.Properties, "immuneTo"),
		at(keys.ScriptTypes, "Weapon"), at(keys.Assets, "FrostGun"), at(keys.Inputs, "Jump"),
		at(keys.Prefabs, "Prefab/Projectile"),
	} {
		name := record[len(record)-1].Name
		if err := s.Rename(t.Context(), "", record, "Zork"); err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if problems := s.Problems(); len(problems) > 0 {
			t.Errorf("%s: %v", name, problems)
		}
		for was, now := range map[string][]byte{string(before.project): s.project.text, string(before.sidecar): s.sidecar.text} {
			if diff := cmp.Diff(was, strings.NewReplacer("'Zork[]'", name+"[]", "Zork", name).Replace(string(now))); diff != "" {
				t.Errorf("more than %s has changed:\n%s", name, diff)
			}
		}
		if !s.Dirty() {
			t.Errorf("%s was not renamed", name)
		}
		if s.Undo(t.Context()); s.Dirty() {
			t.Fatalf("one undo did not take back the rename of %s", name)
		}
	}
}

func TestAnUnsavedRenameOutlastsAChangeOnDisk(t *testing.T) {
	for _, record := range []Address{
		at(keys.Materials, "wood"), at(keys.Rooms, "Match"), at(keys.Prefabs, "Prefab/HeavyProjectile"),
		at(keys.ScriptTypes, "Breakable"), at(keys.ScriptTypes, "Health").In(keys.Properties, "immuneTo"),
	} {
		s := openArena(t)
		if err := s.Rename(t.Context(), "", record, "Zork"); err != nil {
			t.Fatal(err)
		}
		want, entities := "# theirs\n"+string(s.project.text), s.freshEntities(t)
		for _, path := range []string{s.ProjectPath(), s.SidecarPath()} {
			write(t, path, "# theirs\n"+read(t, path))
		}
		s.Adopt(s.Loader(Quick)(t.Context()))
		s.mustSave(t)
		if diff := cmp.Diff(want, read(t, s.ProjectPath())); diff != "" {
			t.Errorf("%v (-want +got):\n%s", record, diff)
		}
		if len(s.Problems()) > 0 || s.freshEntities(t) != entities {
			t.Errorf("%v: the entities have changed, or there are problems: %+v", record, s.Problems())
		}
	}
}

func TestARenameOfWhatTheSceneFileUsesIsRefused(t *testing.T) {
	s := openArena(t)
	err := s.Rename(t.Context(), "", at(keys.Prefabs, "Prefab/Target"), "Dummy")
	if _, isRefused := errors.AsType[*Refused](err); !isRefused || s.Dirty() || s.CanUndo() {
		t.Errorf("got %v, with %v unsaved", err, s.Unsaved())
	}
}
