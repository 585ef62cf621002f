package ids

import (
	"fmt"
	"math"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/geom/vec"
)

func TestPosesMatchWithinATolerance(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, c := range []struct {
		reach, noise float64 // metres
		kept         bool
	}{{10, 0.0009, true}, {2000, 0.0009, true}, {8000, 0.002, true}, {10, 0.02, false}} {
		var before, after []string
		for i := range 300 {
			x := c.reach * (1 + float64(i)/100 + random.Float64()/1000)
			before = append(before, fmt.Sprintf("A%d:%f:1", i, x))
			after = append(after, fmt.Sprintf("B%d:%f:1", i, x+math.Copysign(c.noise/2, float64(i%2*2-1))*(1+random.Float64())))
		}
		first := publish(t, nil, strings.Join(before, " "))
		next := publish(t, first.lock, strings.Join(after, " "))
		for i := range before {
			if kept := first.ids[fmt.Sprint("A", i)] == next.ids[fmt.Sprint("B", i)]; kept != c.kept {
				t.Fatalf("%+v: %s to %s kept its ID: %t", c, before[i], after[i], kept)
			}
		}
	}
}

func TestNearPosesEndOnAnyNumber(t *testing.T) {
	var near nearPoses
	for _, x := range []float64{math.NaN(), math.Inf(1), -0x1.8p42, 9e8, 0.37 / 1024} {
		v := vec.V3{X: x, Y: x, Z: x}
		if got := len(near.of(vec.Affine{M: vec.M3{X: v, Y: v, Z: v}, T: v})); got > 2*mostNearPoses {
			t.Errorf("%g has %d poses near it", x, got)
		}
	}
}

func TestWhatIsReportedAsContested(t *testing.T) {
	for _, c := range []struct{ name, before, after, kept, warned string }{
		{"name taken at once", "Cube:1:1", "Loot:1:1 Cube:2:1", "Cube>Loot", "Loot"},
		{"renumbered", "C0:1:1 C1:2:1 C2:3:1 B0:4:2 B1:5:2", "C0:2:1 C1:3:1 B0:5:2", "C1>C0 C2>C1 B1>B0", "B0 C0 C1"},
		{"names swapped at the origin", "A:0:1 B:0:2", "A:0:2 B:0:1", "A>B B>A", "A B"},
		{"name taken in place", "Cube:0:1", "Loot:0:1 Cube:0:2", "Cube>Cube", "Cube"},
		{"renamed, moved and name taken", "Cube:1:1", "Loot:2:1 Cube:3:2", "Cube>Cube", "Cube"},
		{"room moved by a tile", "T0:0:1 T1:4:1 T2:8:1 Lamp:5:2", "T0:4:1 T1:8:1 T2:12:1 Lamp:9:2", "T0>T0 T1>T1 T2>T2 Lamp>Lamp", ""},
		{"moved out of a group at its place", "~-#0:0:1 ~#0/A:0:1", "~-#0:0:1 ~#0/A:5:1", "#0/A>#0/A", ""},
		{"moved, and its group renamed", "-G:0:1 G/A:0:1", "-H:0:1 H/A:5:1", "G/A>H/A", ""},
		{"moved and remodelled", "A:1:1", "A:2:2", "A>A", ""},
		{"fixed IDs trade places", "A:1:1:7 B:2:1", "A:2:1:7 B:1:1", "A>A B>B", ""},
		{"uids trade places", "A:1:1=a B:2:1=b", "A:2:1=a B:1:1=b", "A>A B>B", ""},
		{"uids are stamped", "A:1:1 B:2:1", "A:1:1=a B:3:1=b", "A>A B>B", ""},
		{"uids are lost", "A:1:1=a B:2:1=b", "A:1:1 B:3:1", "A>A B>B", ""},
		{"copies told apart by uids above", "-K:0:0=k K/D:1:1=d -L:0:0=l L/D:2:1=d", "-L:0:0=k L/X:8:2=d -K:0:0=l K/Y:9:2=d", "K/D>L/X L/D>K/Y", ""},
		{"copies told apart by paths above", "K/D:1:1=d L/D:2:1=d", "K/X:8:2=d L/Y:9:2=d", "K/D>K/X L/D>L/Y", ""},
		{"GPU instances of a uid", "~G[0]:1:1=g ~G[1]:2:1=g", "~H[0]:5:1=g ~H[1]:6:1=g", "G[0]>H[0] G[1]>H[1]", ""},
		{"a copy is made", "-K:0:0=k K/D:1:1=d", "-K:0:0=l K/D:1:1=d -M:0:0=k M/D:5:1=d", "K/D>M/D", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := publish(t, nil, c.before)
			after := publish(t, before.lock, c.after)
			for pair := range strings.FieldsSeq(c.kept) {
				if from, to, _ := strings.Cut(pair, ">"); before.ids[from] != after.ids[to] {
					t.Errorf("%s lost its ID\n%s", pair, after.lock)
				}
			}
			for path := range after.ids {
				if want := slices.Contains(strings.Fields(c.warned), path); after.warnsOf(path) != want {
					t.Errorf("%s is warned of: %t, want %t", path, !want, want)
				}
			}
		})
	}
}

func TestAUIDRestoresItsIDUnlessThatWasRetiredByHand(t *testing.T) {
	first := publish(t, nil, "A:1:1=a")
	back := publish(t, publish(t, first.lock, "").lock, "B:2:2=a")
	if back.ids["B"] != first.ids["A"] || count(back, Restored) != 1 {
		t.Errorf("%s", back.lock)
	}
	l := mustParse(t, first.lock)
	if l.Retire("A") != nil || publish(t, l.Bytes(), "A:1:1=a").ids["A"] == first.ids["A"] {
		t.Errorf("%s", l.Bytes())
	}
}

func TestTwoBranchesMakeOnePath(t *testing.T) {
	base := publish(t, nil, "A:1:1")
	ours, theirs := publish(t, base.lock, "A:1:1 C4:2:1"), publish(t, base.lock, "A:1:1 C4:3:1")
	merged := publish(t, slices.Concat(ours.lock, theirs.lock), "A:1:1 C4:2:1 C5:3:1")
	clashed := slices.IndexFunc(merged.Changes, func(c Change) bool { return c.Kind == Clashed && c.New == "C5" })
	if merged.ids["C4"] != ours.ids["C4"] || clashed < 0 || merged.Changes[clashed].OldID != theirs.ids["C4"] {
		t.Errorf("%+v\n%s", merged.Changes, merged.lock)
	}

	ours, theirs = publish(t, base.lock, "A:1:1 C4:2:1=x"), publish(t, base.lock, "A:1:1 C4:3:1=y")
	merged = publish(t, slices.Concat(ours.lock, theirs.lock), "A:1:1 C4:2:1=x C5:9:1=y")
	if merged.ids["C4"] != ours.ids["C4"] || merged.ids["C5"] != theirs.ids["C4"] || count(merged, Clashed) > 0 {
		t.Errorf("with uids: %+v\n%s", merged.Changes, merged.lock)
	}
}

func TestMoveUndoesASwap(t *testing.T) {
	const swapped = "A:2:1 A/X:4:2 B:1:1 B/X:3:2"
	first := publish(t, nil, "A:1:1 A/X:3:2 B:2:1 B/X:4:2")
	l := mustParse(t, publish(t, first.lock, swapped).lock)
	if err := l.Move("B", "A"); err != nil {
		t.Fatal(err)
	}
	if r := publish(t, l.Bytes(), swapped); !slices.Equal(r.IDs, first.IDs) || len(r.Changes) > 0 {
		t.Errorf("%s", r.lock)
	}
}

// bind publishes a scene whose sidecar has entries of the form PATH=DIGEST.
// It returns the next lock, and the path that each entry is applied to, or "gone".
func bind(t *testing.T, lock []byte, text, sidecar string) ([]byte, string) {
	s := build(text)
	var mentions []Mention
	for word := range strings.FieldsSeq(sidecar) {
		path, digest, _ := strings.Cut(word, "=")
		m := Mention{Path: path, Digest: uint32(digest[0]), Node: none}
		if n, ok := s.byPath(path); ok {
			m.Node = n
		}
		mentions = append(mentions, m)
	}
	m := mustParse(t, lock).Match(s.nodes, s.byPath)
	var paths []string
	for i, n := range m.Bind(mentions) {
		mentions[i].Node = n
		if paths = append(paths, "gone"); n >= 0 {
			paths[i] = s.nodes[n].Path
		}
	}
	return m.Assign(Request{Entities: s.entities, Mentions: mentions}).Lock.Bytes(), strings.Join(paths, " ")
}

func TestEntriesStayWithTheirObjects(t *testing.T) {
	type step struct{ scene, sidecar, want string }
	const row, shorter = "C0:1:1 C1:2:1 C2:3:1 C3:4:1", "C0:2:1 C1:3:1 C2:4:1"
	for name, steps := range map[string][]step{
		"name taken later":       {{"A:1:1", "A=1", "A"}, {"L:1:1", "A=1", "L"}, {"L:1:1 A:2:1", "A=1", "L"}, {"L:1:1 A:2:1", "A=2", "L"}},
		"entry newer than lock":  {{"A:1:1", "", ""}, {"L:1:1 A:2:1", "A=1", "L"}},
		"part of a body":         {{"B:1:1 -B/P:2:2", "B/P=1", "B/P"}, {"B:1:1 -B/Q:2:2 -B/P:3:2", "B/P=1", "B/Q"}},
		"object deleted":         {{row, "C0=1", "C0"}, {shorter, "C0=1", "gone"}, {shorter, "C0=1", "gone"}, {shorter, "", ""}, {shorter, "C0=1", "C0"}},
		"moved by hand":          {{"A:1:1", "A=1", "A"}, {"L:1:1 A:2:1", "L=1 A=2", "L A"}},
		"swapped by hand":        {{"A:1:1 B:2:1", "A=1 B=2", "A B"}, {"B:1:1 A:2:1", "A=1 B=2", "B A"}, {"B:1:1 A:2:1", "A=2 B=1", "A B"}},
		"equal row by hand":      {{row, "C1=1 C2=1 C3=1", "C1 C2 C3"}, {shorter, "C0=1 C1=1 C2=1", "C0 C1 C2"}},
		"row by hand":            {{row, "C0=1 C1=2", "C0 C1"}, {shorter, "C0=1 C1=2", "gone C0"}, {shorter, "C0=2", "C0"}},
		"fixed ID trades places": {{"A:1:1:7 B:2:1", "A=1", "A"}, {"A:2:1:7 B:1:1", "A=1", "A"}},
		"part has a namesake":    {{"A:1:1 -A/P:2:2 B:3:1 -B/P:4:2", "A/P=1", "A/P"}, {"B:3:1 -B/P:4:2", "A/P=1", "gone"}},
		"swapped with a uid": {
			{"A:1:1 A/P:2:2 B:3:1=b B/P:4:2", "A=1", "A"},
			{"B:1:1 B/P:2:2 A:3:1=b A/P:4:2", "A=1", "B"},
		},
		"second entry added": {{"A:1:1", "A=1", "A"}, {"L:1:1 A:2:1", "A=1 L=2", "L L"}},
	} {
		var lock []byte
		for i, s := range steps {
			var got string
			if lock, got = bind(t, lock, s.scene, s.sidecar); got != s.want {
				t.Errorf("%s, step %d: the entries went to %q, want %q\n%s", name, i, got, s.want, lock)
			}
		}
	}
}

func TestEntriesStayThroughEditsOfTheLock(t *testing.T) {
	const renamed = "L:1:1 A:2:1 B:3:2"
	for name, edit := range map[string]func(*Lock) error{
		"retire": func(l *Lock) error { return l.Retire("L") },
		"move":   func(l *Lock) error { return l.Move("B", "L") },
	} {
		text, _ := bind(t, nil, "A:1:1 B:3:2", "A=1")
		text, _ = bind(t, text, renamed, "A=1")
		l := mustParse(t, text)
		if err := edit(l); err != nil {
			t.Fatal(err)
		}
		if _, got := bind(t, l.Bytes(), renamed, "A=1"); got != "L" {
			t.Errorf("after a %s the entry went to %s\n%s", name, got, l.Bytes())
		}
	}
}

func TestAnEditBeforeThePublishDoesNotHideARename(t *testing.T) {
	const renamed = "L:1:1 -L/P:2:2 A:3:1"
	lock, _ := bind(t, nil, "A:1:1 -A/P:2:2", "")
	s := build(renamed)
	mentions := []Mention{{"L", '1', s.index["L"]}, {"L/P", '2', s.index["L/P"]}}
	edited := mustParse(t, lock).Match(s.nodes, s.byPath).Rebind(mentions).Bytes()
	if _, got := bind(t, edited, renamed, "L=1 L/P=2"); got != "L L/P" {
		t.Errorf("the entries went to %s\n%s", got, edited)
	}
	if publish(t, edited, renamed).ids["L"] != publish(t, lock, renamed).ids["L"] {
		t.Errorf("the edit has changed an ID\n%s", edited)
	}
}

func TestOneEqualPoseInAMovedCrowdIsChance(t *testing.T) {
	var before, after string
	for i := range crowd {
		before += fmt.Sprintf("C%d:%d:1 ", i, 10+i)
		after += fmt.Sprintf("C%d:%d.5:1 ", i, 10+i)
	}
	first := publish(t, nil, before+"A:1:1 B:2:1")
	if moved := publish(t, first.lock, after+"A:2:1 B:5:1"); !slices.Equal(moved.IDs, first.IDs) {
		t.Errorf("IDs have moved: %+v", moved.Changes)
	}
	if swapped := publish(t, first.lock, after+"B:1:1 A:2:1"); swapped.ids["B"] != first.ids["A"] {
		t.Errorf("the swap was missed: %+v", swapped.Changes)
	}
}

func TestAnEntryFollowsItsSideOfAClash(t *testing.T) {
	ours, _ := bind(t, nil, "C4:2:1", "")
	theirs, _ := bind(t, nil, "C4:3:1", "C4=1")
	if _, got := bind(t, slices.Concat(ours, theirs), "C4:2:1 C5:3:1", "C4=1"); got != "C5" {
		t.Errorf("their entry went to %s", got)
	}
}

func TestNotesAreOptional(t *testing.T) {
	const scene = "A:1:1=a -A/P:2:2 B:3:1=b"
	lock, _ := bind(t, nil, scene, "A=1 A/P=2")
	var bare, mangled string
	for line := range strings.Lines(string(lock)) {
		if !strings.HasPrefix(line, "#") {
			bare += line
		}
		mangled += strings.ReplaceAll(line, " uid ", " uid x")
	}
	for _, text := range []string{bare, mangled} {
		if r := publish(t, []byte(text), scene); len(r.Changes) > 0 || text == string(lock) {
			t.Errorf("%+v\n%s", r.Changes, text)
		}
		if again, _ := bind(t, []byte(text), scene, "A=1 A/P=2"); string(again) != string(lock) {
			t.Errorf("got\n%s\nwant\n%s", again, lock)
		}
	}
}
