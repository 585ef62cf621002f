package edit

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/testkit/stagetest"
)

func TestTidyRewritesEntriesWhereTheyStand(t *testing.T) {
	for _, c := range []struct {
		text, want string
		present    map[string]string
	}{
		{"entities:\r\n  A: {mass: 1} # a\r\n  'B': {mass: 2}\r\n", "entities:\r\n  B: {mass: 1} # a\r\n  A: {mass: 2}\r\n", map[string]string{"A": "B", "B": "A"}},
		{`entities: {"é": &x {mass: 1}, Ü: *x}`, `entities: {'a, b': &x {mass: 1}, "null": *x}`, map[string]string{"é": "a, b", "Ü": "null"}},
		{"entities:\n  ? A\n  : mass: 1\n", "entities:\n  ? '#3'\n  : mass: 1\n", map[string]string{"A": "#3"}},
		{"entities:\n  A:\n    mass: 1\n\n  # b\n  B: {mass: 2}\n", "entities:\n  # A:\n  #   mass: 1\n\n  # b\n  A: {mass: 2}\n", map[string]string{"A": "", "B": "A"}},
		{"entities:\n  Old: {mass: 1, cook: false}\n  New: {mass: 2}\n", "entities:\n  # Old: {mass: 1, cook: false}\n  New: {mass: 2, cook: false}\n", map[string]string{"Old": "New"}},
		{"entities:\n  A: &x {mass: 1}\n  B: *x\n", "entities:\n  B: &x {mass: 1}\n# A: &x {mass: 1}\n", map[string]string{"A": ""}},
		{
			"entities: {A: {mass: 1}, B: {mass: 2}} # kg\r\n",
			"entities: {A: {mass: 2}} # kg\r\n# A: {mass: 1}\r\n",
			map[string]string{"A": "", "B": "A"},
		},
		{"entities:\n  <<: {A: {mass: 1}, C: {mass: 3}}\n  B: {mass: 2}\n", "", map[string]string{"A": ""}},
	} {
		var uses []author.PathUse
		for _, entry := range parse([]byte(c.text)).Get("entities").Items {
			if present, ok := c.present[entry.Key]; ok {
				uses = append(uses, author.PathUse{At: entry.KeyAt, IsEntry: true, Path: entry.Key, Present: present})
			}
		}
		if got, err := tidy([]byte(c.text), uses, nil); string(got) != c.want || (err != nil) != (c.want == "") {
			t.Errorf("got %q, %v; want %q", got, err, c.want)
		}
	}
}

func TestASidecarGrowsAfterALongPath(t *testing.T) {
	var text []byte
	paths := []string{strings.Repeat("Wing/", 40), "Short", strings.Repeat("Hall/", 300), strings.Repeat("Wing/", 40), "Last"}
	for i, path := range paths {
		var err error
		if text, err = apply(text, nil, []operation{{keys.Entities, path, Change{Key: "mass", Value: fmt.Sprint(i)}}}); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if got := parse(text).Get("entities").Get(path).Get("mass"); got == nil || got.Text != fmt.Sprint(i) {
			t.Fatalf("edit %d is not in\n%s", i, text)
		}
	}
}

func TestUnsavedEditsStayWithTheirObjectsThroughAnExport(t *testing.T) {
	ctx := context.Background()
	exported := func(first, second string) string {
		return stagetest.Files{stagetest.Level: first + " mesh=cube t=1,0,0\n" + second + " mesh=cube t=5,0,0\n"}.Write(t)
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	scene := exported("A", "B")
	s := Open(ctx, scene, "", pipeline.Options{})
	defer func() { s.Close() }()
	must(os.WriteFile(strings.TrimSuffix(scene, ".glb")+".ks.lock", s.Level.Identity.NextLock.Bytes(), 0o644))
	s.Adopt(s.Loader(Quick)(ctx))
	export := func(first, second string) {
		must(os.Rename(exported(first, second), scene))
		s.Adopt(s.Loader(Quick)(ctx))
	}
	set := func(node int32, body string) {
		must(s.Edit(ctx, []int32{node}, []Change{{Key: "body", Value: body}}, true))
	}
	expect := func(step, want string) {
		t.Helper()
		var got []string
		for node := range int32(2) {
			got = append(got, s.Level.Authored.Settings(node).Word(keys.BodyType))
		}
		if strings.Join(got, ",") != want {
			t.Fatalf("%s: the bodies are %q, want %s\n%s", step, got, want, s.sidecar.text)
		}
	}

	set(0, "dynamic")
	export("B", "A")
	expect("swapped", "dynamic,")
	set(1, "kinematic")
	expect("edited", "dynamic,kinematic")
	s.Undo(ctx)
	expect("undone", "dynamic,")
	s.Redo(ctx)
	export("A", "C")
	expect("renamed again", "dynamic,kinematic")
	must(s.Save())
	s.Close()
	s = Open(ctx, scene, "", pipeline.Options{})
	expect("saved", "dynamic,kinematic")
}

func TestEditsAtTheSameTimeAreAllSaved(t *testing.T) {
	const editors = 12
	var outline string
	for i := range editors {
		outline += fmt.Sprintf("Crate%d mesh=cube t=%d,0,0\n", i, 2*i)
	}
	scene := stagetest.Files{stagetest.Level: outline}.Write(t)
	var all sync.WaitGroup
	for node := range int32(editors) {
		all.Go(func() {
			err := Retry(context.Background(), func() error {
				s := Open(context.Background(), scene, "", pipeline.Options{})
				defer func() { s.Close() }()
				if err := s.Edit(context.Background(), []int32{node}, []Change{{Key: "body", Value: "kinematic"}}, true); err != nil {
					return err
				}
				return s.Save()
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	text, err := os.ReadFile(strings.TrimSuffix(scene, ".glb") + ".ks.yaml")
	if saved := strings.Count(string(text), "kinematic"); saved != editors {
		t.Errorf("%d of %d edits were saved: %v", saved, editors, err)
	}
}
