package ids

import (
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"
)

// object is a thing in a level. Its serial is what the designer knows and the file does not show.
type object struct {
	serial, place, mesh int
	group, name         string
}

func (o object) path() string { return o.group + o.name }

// designer edits a level as people do in Blender, which hands out the lowest free number for a name.
type designer struct {
	*rand.Rand
	objects []object
	count   int
}

var kinds = []string{"Crate", "Barrel", "Door"}

func (d *designer) freeName(kind string) string {
	for i := 0; ; i++ {
		name := fmt.Sprintf("%s.%03d", kind, i)
		if !slices.ContainsFunc(d.objects, func(o object) bool { return o.name == name }) {
			return name
		}
	}
}

func (d *designer) anyGroup() string { return []string{"", "", "Hall/", "Yard/"}[d.Intn(4)] }

func (d *designer) add() {
	d.count++
	kind := d.Intn(len(kinds))
	d.objects = append(d.objects, object{d.count, d.Intn(1e6), kind + 1, d.anyGroup(), d.freeName(kinds[kind])})
}

func (d *designer) edit() {
	i := d.Intn(len(d.objects))
	a, b := &d.objects[i], &d.objects[d.Intn(len(d.objects))]
	switch d.Intn(9) {
	case 0:
		d.add()
	case 1:
		d.objects = slices.Delete(d.objects, i, i+1)
		d.add()
	case 2:
		a.place = d.Intn(1e6)
	case 3:
		a.mesh = 1 + d.Intn(len(kinds))
	case 4:
		a.name = d.freeName(append(kinds, "Loot")[d.Intn(4)])
	case 5:
		a.group = d.anyGroup()
	case 6:
		a.name, b.name = b.name, a.name
	case 7:
		a.place, b.place = b.place, a.place
	case 8: // renumber
		counts := map[string]int{}
		for i := range d.objects {
			kind, _, _ := strings.Cut(d.objects[i].name, ".")
			d.objects[i].name = fmt.Sprintf("%s.%03d", kind, counts[kind])
			counts[kind]++
		}
	}
}

func (d *designer) export(withUIDs bool) string {
	var words []string
	for _, o := range d.objects {
		word := fmt.Sprintf("%s:%d:%d", o.path(), o.place, o.mesh)
		if withUIDs {
			word += fmt.Sprint("=", o.serial)
		}
		words = append(words, word)
	}
	d.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	return strings.Join(words, " ")
}

func newDesigner(seed int64) *designer {
	d := &designer{Rand: rand.New(rand.NewSource(seed))}
	for range 12 {
		d.add()
	}
	return d
}

// warnsOf reports whether the ID of the entity at a path was reported as doubtful.
func (r result) warnsOf(path string) bool {
	contested := func(c Change) bool { return c.New == path && c.Contested }
	rivalled := func(d Doubt) bool { return d.ID == r.ids[path] && d.Rival != "" }
	return slices.ContainsFunc(r.Changes, contested) || slices.ContainsFunc(r.Doubts, rivalled)
}

// passesFor reports whether no reader of the two files could tell that heir is not the
// object was. It has all three of its name, place and mesh; or it has its name, or its
// place and mesh, and nothing in either file points anywhere else.
func passesFor(heir, was object, before, after []object) bool {
	sameLook := func(a, b object) bool { return a.place == b.place && a.mesh == b.mesh }
	if sameLook(heir, was) {
		nameIsUsed := slices.ContainsFunc(after, func(o object) bool { return o.path() == was.path() })
		nameWasUsed := slices.ContainsFunc(before, func(o object) bool { return o.path() == heir.path() })
		return heir.name == was.name || !nameIsUsed && !nameWasUsed
	}
	lookRemains := slices.ContainsFunc(after, func(o object) bool { return sameLook(o, was) })
	lookIsOld := slices.ContainsFunc(before, func(o object) bool { return sameLook(o, heir) })
	return heir.name == was.name && !lookRemains && !lookIsOld
}

func TestNoIDMovesToAnotherObjectWithoutAWarning(t *testing.T) {
	warned := 0
	for seed := range int64(150) {
		d := newDesigner(seed)
		last := publish(t, nil, d.export(false))
		for range 6 {
			before := slices.Clone(d.objects)
			for range 1 + d.Intn(4) {
				d.edit()
			}
			next := publish(t, last.lock, d.export(false))
			for _, o := range d.objects {
				i := slices.IndexFunc(before, func(was object) bool { return last.ids[was.path()] == next.ids[o.path()] })
				stoodStill := slices.IndexFunc(before, func(was object) bool {
					return was.serial == o.serial && was.place == o.place && was.mesh == o.mesh
				})
				switch {
				case stoodStill >= 0 && i != stoodStill:
					t.Fatalf("seed %d: %s has not moved, and lost its ID\n%s\n%s", seed, o.path(), last.lock, next.lock)
				case i < 0 || before[i].serial == o.serial:
				case next.warnsOf(o.path()):
					warned++
				case !passesFor(o, before[i], before, d.objects):
					t.Fatalf("seed %d: %s took the ID of %s in silence\n%s\n%s", seed, o.path(), before[i].path(), last.lock, next.lock)
				}
			}
			last = next
		}
	}
	if warned == 0 {
		t.Error("the edits never moved an ID, so they test nothing")
	}
}

func TestUIDsSettleEveryEdit(t *testing.T) {
	for seed := range int64(60) {
		d := newDesigner(seed)
		var last result
		idOf, owner := map[int]uint32{}, map[uint32]int{}
		for range 6 {
			last = publish(t, last.lock, d.export(true))
			for _, o := range d.objects {
				id := last.ids[o.path()]
				if idOf[o.serial] == 0 && owner[id] == 0 {
					idOf[o.serial], owner[id] = id, o.serial
				}
				if idOf[o.serial] != id || last.warnsOf(o.path()) || count(last, Ambiguous) > 0 {
					t.Fatalf("seed %d: %s has the ID %d, not %d: %+v", seed, o.path(), id, idOf[o.serial], last.Changes)
				}
			}
			for range 12 {
				d.edit()
			}
		}
	}
}
