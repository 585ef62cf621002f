package cook

import (
	"reflect"
	"testing"

	"ksbuild/collider"
	"ksbuild/internal/geom/join"
	"ksbuild/internal/geom/terrain"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/solids"
)

// everything has one of each kind of result.
type everything struct {
	mesh  cookedMesh
	piece trimmedPiece
	patch patch
}

func (e *everything) fields(code *coder) {
	code.cookedMesh(&e.mesh, 2)
	code.trimmedPiece(&e.piece, 1, 3)
	code.patch(&e.patch, 1)
}

func decode(data []byte) (e everything, ok bool) {
	code := coder{data: data, reading: true}
	e.fields(&code)
	return e, !code.failed && len(code.data) == 0
}

func sample() (everything, []byte) {
	field := terrain.Field{Rotation: vec.NoRotation, Size: vec.One, Columns: 2, Rows: 2, Samples: []uint16{0, 9, 300, 65535}, Labels: []int32{0, 2}}
	e := everything{
		mesh:  cookedMesh{Mesh: solids.Box(1, 2, 3), Fields: []terrain.Field{field}, Framed: true, Error: 0.01, Refusal: "why"},
		piece: trimmedPiece{Seams: []int32{0, 2}},
		patch: patch{Mesh: solids.Sheet(1, 1), Error: 0.02},
	}
	e.piece.Mesh, e.piece.Moved = solids.Sheet(2, 2), 0.005
	data, _ := entry(e.fields).MarshalBinary()
	return e, data
}

func TestAnEntryComesBackWholeOrNotAtAll(t *testing.T) {
	want, data := sample()
	if got, ok := decode(data); !ok || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	for length := range data {
		if _, ok := decode(data[:length]); ok {
			t.Errorf("the first %d of %d bytes were accepted", length, len(data))
		}
	}
}

func FuzzEntry(f *testing.F) {
	_, data := sample()
	f.Add(data)
	f.Fuzz(func(_ *testing.T, data []byte) {
		e, ok := decode(data)
		if !ok {
			return
		}
		// What the stage does with an entry must not panic.
		c := &cooker{out: &Scene{details: map[*collider.Mesh]Detail{}}}
		o := &order{cooked: e.mesh, slots: palette{slots: make([]slot, 2)}}
		c.partsOf(o)
		c.publishMesh(e.patch.Mesh, &o.slots, true)
		if e.piece.Mesh != nil {
			join.Stitch([]join.Trimmed{e.piece.Trimmed}, 0.02)
		}
	})
}
