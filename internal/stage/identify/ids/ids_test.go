package ids

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/geom/vec"
)

// scene is built from words of the form PATH:X:MESH[:FIXED][=UID]. A leading ~ marks
// a positional path, and - a node that is no entity. Missing parents are made as groups.
type scene struct {
	nodes    []Node
	entities []Entity
	index    map[string]int32
}

func (s *scene) byPath(path string) (int32, bool) { n, ok := s.index[path]; return n, ok }

func (s *scene) add(path string, positional bool) int32 {
	if path == "" {
		return -1
	}
	if n, ok := s.index[path]; ok {
		return n
	}
	s.nodes = append(s.nodes, Node{Path: path, Parent: s.add(parentPath(path), positional), Pose: originPose, World: &vec.Identity, Positional: positional})
	s.index[path] = int32(len(s.nodes) - 1)
	return s.index[path]
}

func build(text string) *scene {
	s := &scene{index: map[string]int32{}}
	for word := range strings.FieldsSeq(text) {
		path, numbers, _ := strings.Cut(strings.TrimLeft(word, "~-"), ":")
		e := Entity{Node: s.add(path, word[0] == '~')}
		node, world := &s.nodes[e.Node], vec.Identity
		numbers, uid, _ := strings.Cut(numbers, "=")
		_, _ = fmt.Sscanf(numbers, "%g:%d:%d", &world.T.X, &node.Mesh, &e.Fixed)
		node.World, node.Pose, node.UID = &world, PoseFingerprint(world), HashUID(uid)
		node.Fixed = e.Fixed
		if word[0] != '-' {
			s.entities = append(s.entities, e)
		}
	}
	return s
}

type result struct {
	*Assignment
	ids    map[string]uint32
	lock   []byte
	follow func(string) string
}

func mustParse(t testing.TB, data []byte) *Lock {
	t.Helper()
	l, err := Parse(data)
	if err != nil {
		t.Fatalf("%v\n%s", err, data)
	}
	return l
}

// publish also checks what must always hold: distinct IDs, and a second run that changes nothing.
func publish(t testing.TB, lock []byte, text string) result {
	t.Helper()
	s := build(text)
	m := mustParse(t, lock).Match(s.nodes, s.byPath)
	r := result{Assignment: m.Assign(Request{Entities: s.entities, ListAdded: true}), ids: map[string]uint32{}}
	r.lock = r.Lock.Bytes()
	r.follow = func(path string) string {
		if n, ok := m.Follow(path); ok {
			return s.nodes[n].Path
		}
		return ""
	}
	last := uint32(0)
	for _, e := range r.Order {
		if r.IDs[e] <= last || r.IDs[e] > MaxID {
			t.Fatalf("ID %d after %d", r.IDs[e], last)
		}
		last = r.IDs[e]
		r.ids[s.nodes[s.entities[e].Node].Path] = last
	}
	again := mustParse(t, r.lock).Match(s.nodes, s.byPath).Assign(Request{Entities: s.entities, ListAdded: true})
	if len(again.Changes) > 0 || again.Repaired || !bytes.Equal(again.Lock.Bytes(), r.lock) {
		t.Fatalf("a second run changed %+v\n%s\n%s", again.Changes, r.lock, again.Lock.Bytes())
	}
	return r
}

func count(r result, kind Kind) int {
	return len(slices.DeleteFunc(slices.Clone(r.Changes), func(c Change) bool { return c.Kind != kind }))
}

func TestEdits(t *testing.T) {
	for _, c := range []struct {
		name, before, after, kept string // kept has OLD>NEW; every other entity must be new
		ambiguous                 int
	}{
		{"swapped places", "A:1:1 B:2:1", "B:1:1 A:2:1", "A>B B>A", 0},
		{"renamed", "A:1:1 B:2:1", "C:1:1 D:2:1", "A>C B>D", 0},
		{"reparented and swapped", "G/A:1:1 G/B:2:1", "H/A:2:1 I/B:1:1", "G/A>I/B G/B>H/A", 0},
		{"renamed and reparented", "G/A:1:1", "H/B:1:1", "G/A>H/B", 0},
		{"reparented and remodelled", "G/A:1:1", "H/A:1:2", "G/A>H/A", 0},
		{"deleted and added", "A:1:1 B:2:1", "B:2:1 C:3:1", "B>B", 0},
		{"renamed and moved", "A:1:1", "B:2:1", "", 1},
		{"replaced in place", "A:1:1", "B:1:2", "", 0},
		{"common name in another room", "R/C:1:1 S/C:2:1 R/X:5:2 T/Y:6:3", "S/C:2:1 T/C:3:1 R/X:5:2 T/Y:6:3", "S/C>S/C R/X>R/X T/Y>T/Y", 0},
		{"rooms renamed and moved", "R/C:1:1 R/X:2:2 S/C:3:1 S/Y:4:3", "P/C:5:1 P/X:6:2 Q/C:7:1 Q/Y:8:3", "R/C>P/C R/X>P/X S/C>Q/C S/Y>Q/Y", 0},
		{"parent renamed and moved", "A:1:0 A/X:2:2", "B:3:0 B/X:4:2", "A>B A/X>B/X", 0},
		{"two copies in place", "A:1:1", "B:1:1 C:1:1", "", 2},
		{"a copy that is no entity", "A:1:1", "B:1:1 -C:1:1", "A>B", 0},
		{"reordered", "~P:1:1 ~P#2:2:1 ~P#3:3:1", "~P:3:1 ~P#2:1:1 ~P#3:2:1", "P>P#2 P#2>P#3 P#3>P", 0},
		{"reordered and one moved", "~#0:1:1 ~#1:2:1", "~#0:9:1 ~#1:1:1", "#0>#1 #1>#0", 0},
		{"first of two deleted", "~P:1:1 ~P#2:2:1", "P:2:1", "P#2>P", 0},
		{"twin put first", "P:1:1", "~P:2:1 ~P#2:1:1", "P>P#2", 0},
		{"all instances moved", "~P[0]:1:1 ~P[1]:2:1", "~P[0]:3:1 ~P[1]:4:1", "P[0]>P[0] P[1]>P[1]", 0},
		{"rooms reordered", "~R/A:1:1 ~R/B:2:2 ~R#2/A:3:1 ~R#2/B:4:2", "~R/A:3:1 ~R/B:8:2 ~R#2/A:1:1 ~R#2/B:9:2", "R/A>R#2/A R/B>R#2/B R#2/A>R/A R#2/B>R/B", 0},
		{"escaped slash", `G/a\/b:1:1 G/c\/b:2:1`, `H/a\/b:3:1 H/c\/b:4:1`, `G/a\/b>H/a\/b G/c\/b>H/c\/b`, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			before := publish(t, nil, c.before)
			after := publish(t, before.lock, c.after)
			for pair := range strings.FieldsSeq(c.kept) {
				from, to, _ := strings.Cut(pair, ">")
				if before.ids[from] != after.ids[to] {
					t.Errorf("%s lost its ID\n%s", pair, after.lock)
				}
				delete(after.ids, to)
			}
			for path, id := range after.ids {
				if slices.Contains(before.IDs, id) {
					t.Errorf("%s took an old ID\n%s", path, after.lock)
				}
			}
			if count(after, Ambiguous) != c.ambiguous {
				t.Errorf("changes: %+v", after.Changes)
			}
		})
	}
}

func TestFollowInEveryLaterRun(t *testing.T) {
	r := publish(t, nil, "G/A:1:1 -G/A/Lid:1:2 G/B:2:1 -G/Note:7:0")
	for _, now := range [][2]string{{"H", "C"}, {"H", "C"}, {"I", "D"}, {"I", "D"}} {
		group, entity := now[0], now[0]+"/"+now[1]
		r = publish(t, r.lock, fmt.Sprintf("%[2]s:1:1 -%[2]s/Lid:1:2 %[1]s/B:2:1 -%[1]s/Note:7:0", group, entity))
		for from, want := range map[string]string{"G": group, "G/A": entity, "G/A/Lid": entity + "/Lid", "G/Note": group + "/Note", "G/Typo": ""} {
			if got := r.follow(from); got != want {
				t.Errorf("Follow(%s) = %q, want %q", from, got, want)
			}
		}
	}
}

func TestIDsAreNeverReused(t *testing.T) {
	first := publish(t, nil, "A:1:1")
	gone := publish(t, first.lock, "")
	if back := publish(t, gone.lock, "A:1:1"); back.ids["A"] == first.ids["A"] || count(gone, Retired) != 1 {
		t.Errorf("%s", back.lock)
	}
	l := mustParse(t, first.lock)
	if l.Retire("B") == nil || l.Retire("A") != nil || publish(t, l.Bytes(), "A:1:1").ids["A"] == first.ids["A"] {
		t.Errorf("%s", l.Bytes())
	}
}

func TestHashClashIgnoresOrder(t *testing.T) {
	seen := map[uint32]string{}
	for i := 0; ; i++ {
		path := fmt.Sprint("N", i)
		if other, ok := seen[hashID(path)]; ok {
			if a, b := publish(t, nil, path+" "+other), publish(t, nil, other+" "+path); !maps.Equal(a.ids, b.ids) {
				t.Error(a.ids, b.ids)
			}
			return
		}
		seen[hashID(path)] = path
	}
}

func TestFixedIDs(t *testing.T) {
	first := publish(t, nil, "A:1:1 B:2:2 C:3:3:7")
	r := publish(t, first.lock, fmt.Sprintf("A:1:1:5 B:2:2 D:8:8:7 E:9:9:%d", first.ids["B"]))
	var kinds []Kind
	for _, c := range r.Changes {
		kinds = append(kinds, c.Kind)
	}
	if !slices.Equal(kinds, []Kind{Refixed, Displaced, Renamed, Reused}) || r.ids["A"] != 5 || r.ids["B"] == first.ids["B"] {
		t.Errorf("%+v", r.Changes)
	}
}

func TestMove(t *testing.T) {
	const edited = "H:3:0 H/X:4:4"
	for _, original := range []string{"G:1:0 G/X:2:2", "G/X:2:2"} {
		first := publish(t, nil, original)
		for _, lock := range [][]byte{first.lock, publish(t, first.lock, edited).lock} {
			l := mustParse(t, lock)
			if l.Move("Nowhere", "H") == nil || l.Move("G", "H") != nil {
				t.Fatal("Move misjudged its paths")
			}
			r := publish(t, l.Bytes(), edited)
			if r.ids["H/X"] != first.ids["G/X"] || first.ids["G"] != 0 && r.ids["H"] != first.ids["G"] || r.follow("G") != "H" {
				t.Errorf("%s", r.lock)
			}
		}
	}
}

func TestMergesKeepEitherScenesIDs(t *testing.T) {
	base := publish(t, nil, "A:1:1 B:2:1 C:3:1 D:4:1")
	scenes := []string{"X:1:1 B:9:1 D:4:1 A:7:7 N:5:5", "Y:1:1 C:3:1 N:4:1 M:6:6"}
	sides := []result{publish(t, publish(t, base.lock, "X:1:1 B:9:1 D:4:1").lock, scenes[0]), publish(t, base.lock, scenes[1])}
	for _, merged := range []string{
		string(sides[0].lock) + string(sides[1].lock),
		"\ufeff" + strings.ReplaceAll(fmt.Sprintf("<<<<<<< ours\n%s||||||| base\n%s=======\n%s>>>>>>> theirs\n", sides[1].lock, base.lock, sides[0].lock), "\n", "\r\n"),
	} {
		for i, side := range sides {
			if r := publish(t, []byte(merged), scenes[i]); !maps.Equal(r.ids, side.ids) || !r.Repaired {
				t.Errorf("got %v, want %v\n%s", r.ids, side.ids, merged)
			}
		}
	}
}

func TestRandomEditsNeverReviveAnID(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 300 {
		var r result
		dead := map[uint32]bool{}
		for range 6 {
			words := map[string]string{}
			for range random.Intn(8) {
				path := []string{"", "G/", "H/", "G/A/"}[random.Intn(4)] + []string{"A", "B", "G", "A#2"}[random.Intn(4)]
				words[path] = fmt.Sprintf("%s%s:%d:%d", []string{"", "", "~", "-"}[random.Intn(4)], path, random.Intn(4), random.Intn(3))
			}
			before := r
			r = publish(t, r.lock, strings.Join(slices.Sorted(maps.Values(words)), " "))
			for _, c := range r.Changes {
				dead[c.ID] = dead[c.ID] || c.Kind == Retired
			}
			if slices.ContainsFunc(r.IDs, func(id uint32) bool { return dead[id] }) {
				t.Fatalf("%s\n%s", before.lock, r.lock)
			}
		}
	}
}

func TestPoseFingerprint(t *testing.T) {
	at := func(x float64, r vec.Quat) uint32 { return PoseFingerprint(vec.TRS(vec.V3{X: x}, r, vec.One)) }
	if at(0, vec.NoRotation) != at(-1e-6, vec.Quat{X: 1e-7, W: -1}) || at(1, vec.NoRotation) == at(1.01, vec.NoRotation) || at(1, vec.NoRotation) == at(1, vec.Quat{Y: 1}) {
		t.Error("fingerprints should follow poses, not noise")
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "line 1: the lock is empty",
		"ksbuild.lock 2\n":          "line 1: the lock has version 2",
		"ksbuild.lock 1\n0 x":       "line 2: expected an ID",
		"ksbuild.lock 1\n\n1 0:0 x": "line 3: expected a fingerprint",
		"ksbuild.lock 1\n1 00000000:00000000 \"cut": "line 2: expected a path",
	} {
		_, err := Parse([]byte(text))
		if e, ok := errors.AsType[*ParseError](err); !ok || !strings.HasPrefix(e.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	const edited = "H/A:1:1=a ~P:2:1 ~P#2:3:1=p F:4:4:7"
	first := publish(f, nil, "G/A:1:1 P:3:1 Z:9:9").lock
	f.Add(slices.Concat(first, publish(f, first, edited).lock), "a\n\"b\"\t\\/ \xff\u2028é was \"c\"\r")
	f.Add(append(first, `#+ node 0123abcd:00000001 "H" uid 0123456789abcdef sidecar "G" 00000001`...), "G")
	f.Fuzz(func(t *testing.T, data []byte, path string) {
		one := Lock{records: []record{{id: 1, path: path}}}
		if got := mustParse(t, one.Bytes()).records[0].path; got != path {
			t.Fatalf("%q became %q", path, got)
		}
		if l, err := Parse(data); err == nil {
			publish(t, data, edited).follow(path)
			if l.Move(path, "H") == nil {
				publish(t, l.Bytes(), edited)
			}
		}
	})
}

func Benchmark100k(b *testing.B) {
	level := func(group string) *scene {
		var text strings.Builder
		for i := range 100_000 {
			fmt.Fprintf(&text, "%s%d/Prop.%d:%d:%d ", group, i/100, i, i, i%40+1)
		}
		return build(text.String())
	}
	run := func(s *scene, lock []byte) []byte {
		return mustParse(b, lock).Match(s.nodes, s.byPath).Assign(Request{Entities: s.entities}).Lock.Bytes()
	}
	s := level("Room")
	lock := run(s, nil)
	bench := func(name string, s *scene, lock []byte) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run(s, lock)
			}
		})
	}
	bench("new", s, nil)
	bench("unchanged", s, lock)
	bench("renamed", level("Hall"), lock)
}
