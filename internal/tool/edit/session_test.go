package edit

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/tool/explain"
)

const level = `
Room
  Floor mesh=cube s=9,1,9
  Table t=0,9,0 extras={"ks.body": "dynamic"}
    Top mesh=cube
    Leg mesh=cube t=0,-2,0
      Foot mesh=ball t=0,-1,0
    Lamp mesh=cube t=0,3,0 extras={"ks.id": 5, "ks.mas": 1}
Rock mesh=cup t=30,0,0
  Moss mesh=quad t=0,3,0
`

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, sidecar string) *Session {
	dir := t.TempDir()
	scene, err := gltftest.Outline(level)
	if err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "level.glb"), string(scene.GLB()))
	write(t, filepath.Join(dir, "ksbuild.yaml"), "silence: [starts-inside, mass-ratio]\nscripts: {Door: {properties: {speed: float}}}\n")
	if sidecar != "" {
		write(t, filepath.Join(dir, "level.ks.yaml"), sidecar)
	}
	s := Open(t.Context(), filepath.Join(dir, "level.glb"), "", pipeline.Options{})
	t.Cleanup(func() { s.Close() })
	return s
}

func (s *Session) mustSet(t *testing.T, path, key, value string) {
	t.Helper()
	node, _ := s.Level.Authored.Find(path)
	if err := s.Edit(t.Context(), []int32{node}, []Change{{Key: key, Value: value}}, false); err != nil {
		t.Fatal(err)
	}
}

// state is all that the inspector shows of a result, but for places and IDs.
func state(r *pipeline.Result) (out []string) {
	for i := range int32(len(r.Level.Authored.Graph.Nodes)) {
		role, _, _ := strings.Cut(explain.Role(r, i), ",")
		out = append(out, fmt.Sprint(r.Level.Authored.Graph.Nodes[i].Path, role, explain.Facts(r, i)))
		for _, row := range explain.Rows(r.Level, i, &r.Level.Authored.Declared.Rooms[0]) {
			out = append(out, row.Path+"="+row.Text+" "+row.From)
		}
	}
	var problems []string
	for _, d := range r.Diagnostics {
		problems = append(problems, d.Entity+d.Message)
	}
	slices.Sort(problems)
	return append(out, slices.Compact(problems)...)
}

func TestAnEditGivesWhatAFullRunGives(t *testing.T) {
	changes := []Change{
		{Key: "body", Value: "dynamic"}, {Key: "body", Value: "static"}, {Key: "body", Unset: true}, {Key: "collider", Value: "box"}, {Key: "collider", Value: "none"},
		{Key: "collider", Value: "mesh"}, {Key: "collider", Unset: true}, {Key: "collider.trigger", Value: "true"}, {Key: "ignore", Value: "true"}, {Key: "ignore", Unset: true}, {Key: "ignore", Unset: true},
		{Key: "mass", Value: "3"}, {Key: "scripts.Door.speed", Value: "2"}, {Key: "scripts.Door", Value: "false"}, {Key: "colliders.X", Value: "sphere"}, {Key: "id", Value: "5"}, {Key: "filter", Value: "nope"},
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		s := open(t, "")
		for range 15 {
			if random.IntN(6) == 0 {
				s.Undo(t.Context())
			} else {
				_ = s.Edit(t.Context(), []int32{random.Int32N(9)}, []Change{changes[random.IntN(len(changes))]}, false) // a refusal must leave no trace either
			}
			full := s.Loader(Quick)(t.Context())
			if diff := cmp.Diff(state(full.Result), state(s.Result)); diff != "" {
				t.Fatalf("with\n%s(-full +edited):\n%s", s.sidecar.text, diff)
			}
			full.Close()
		}
	}
}

func TestAnEditResolvesOnlyItsEntity(t *testing.T) {
	s := open(t, "")
	result, before := s.Result, len(s.Level.Resolved.Entities)
	s.mustSet(t, "Rock/Moss", "collider", "box")
	if s.Result != result || len(s.Level.Resolved.Entities) != before+1 {
		t.Errorf("%d entities were resolved again, want only Rock", len(s.Level.Resolved.Entities)-before)
	}
}

func TestSaveNoticesAChangedFileAndMerges(t *testing.T) {
	s := open(t, "\uFEFFentities:\n  Rock: {id: 1}\n")
	s.mustSet(t, "Room/Table", "mass", "4")
	write(t, s.SidecarPath(), "\uFEFFentities:\n  Rock: {id: 2} # theirs\n")
	if err := s.Save(); !errors.Is(err, ErrChanged) {
		t.Fatalf("got %v, want ErrChanged", err)
	}
	if s.Adopt(s.Loader(Quick)(t.Context())) == nil {
		t.Error("the change on disk was not reported")
	}
	if err := s.Save(); err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(s.SidecarPath())
	if want := "\uFEFFentities:\n  Rock: {id: 2} # theirs\n  Room/Table:\n    mass: 4\n"; string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

// An undo past the last save is an unsaved edit that no op describes.
func TestAnUndoneSaveIsNotLostToAChangedFile(t *testing.T) {
	s := open(t, "")
	s.mustSet(t, "Room/Table", "mass", "4")
	if err := s.Save(); err != nil {
		t.Fatal(err)
	}
	s.Undo(t.Context())
	write(t, s.SidecarPath(), "entities:\n  Room/Table: {mass: 4}\n  Rock: {id: 2}\n")
	s.Adopt(s.Loader(Quick)(t.Context()))
	if got := string(s.sidecar.text); got != "entities:\n  Rock: {id: 2}\n" {
		t.Errorf("got\n%s", got)
	}
}
