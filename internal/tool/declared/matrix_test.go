package declared

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/tool/edit"
	"ksbuild/sceneconfig"
)

// A toggle flips its cell, and exactly the others that it names.
func TestFlipSaysAllThatItChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	mask := func() uint32 { return []uint32{math.MaxUint32, 1, 2, 4, 8, random.Uint32N(16)}[random.IntN(6)] }
	for range 3000 {
		tables := project.Tables{Groups: []string{"A", "B", "C", "D"}}
		for i := range 4 {
			tables.AddFilter(sceneconfig.Filter{Name: fmt.Sprint("f", i), Group: mask(), Collide: mask(), Notify: mask()})
		}
		r, row, column := Relation(random.IntN(2)), random.IntN(4), random.IntN(4)
		// A scene's own filter is in a group that the project has no name for.
		all := append(slices.Clone(tables.Filters), sceneconfig.Filter{Name: "khr:0", Group: 1 << 31, Collide: mask()})
		toggle, err := Flip(&tables, all, r, row, column)
		if err != nil {
			if tables.Filters[row].Group != 0 && tables.Filters[column].Group != 0 {
				t.Fatalf("%v in %+v", err, tables.Filters)
			}
			continue
		}
		after := slices.Clone(all)
		for _, c := range toggle.Changes {
			bits, err := edit.Decode(tables.MaskType(), c.Value)
			if err != nil {
				t.Fatal(err)
			}
			f := &after[tables.Filter(c.At[0].Name)]
			*map[string]*uint32{keys.FilterCollide.Name: &f.Collide, keys.FilterNotify.Name: &f.Notify}[c.Key] = uint32(bits.(int64))
		}
		named := [][2]string{{after[row].Name, after[column].Name}}
		for _, other := range toggle.Others {
			named = append(named, [2]string{other.Row, other.Column})
		}
		for i, a := range all {
			for j, b := range all {
				want := slices.Contains(named, [2]string{a.Name, b.Name}) || r == Collides && slices.Contains(named, [2]string{b.Name, a.Name})
				if got := r.Holds(a, b) != r.Holds(after[i], after[j]); got != want {
					t.Fatalf("flipping %d,%d of %+v with %+v: cell %d,%d flips is %v", row, column, tables.Filters, toggle, i, j, got)
				}
			}
		}
	}
}
