package collider

import (
	"hash/crc32"
	"reflect"
	"slices"
	"testing"

	"ksbuild/internal/geom/vec"
)

func encodedSamples(t testing.TB) (samples [][]byte) {
	for _, size := range []vec.V3{v3(1, 2, 3), v3(1, 0, 1)} {
		for kind := Box; kind <= Plane; kind++ {
			want := mustFit(t, brick(size), Request{Type: kind, Sides: 3, MaxVertices: 6})
			data, err := want.MarshalBinary()
			var got Collider
			if err == nil {
				err = got.UnmarshalBinary(data)
			}
			if m := want.Parts[0].Shape.Mesh; m != nil {
				m.bounds.value.Store(nil)
			}
			if err != nil || !reflect.DeepEqual(&got, want) {
				t.Fatalf("%v: got %+v and %v, want %+v", kind, got, err, want)
			}
			samples = append(samples, data)
		}
	}
	return samples
}

func TestDamagedBytesAreRefused(t *testing.T) {
	for _, data := range encodedSamples(t) {
		for i := range data {
			flipped := slices.Clone(data)
			flipped[i] ^= 4
			if new(Collider).UnmarshalBinary(data[:i]) == nil || new(Collider).UnmarshalBinary(flipped) == nil {
				t.Fatalf("damage at byte %d was accepted", i)
			}
		}
	}
}

// FuzzUnmarshal repairs the checksum, so that damage reaches the decoder and what follows it.
func FuzzUnmarshal(f *testing.F) {
	for _, data := range encodedSamples(f) {
		f.Add(data[:len(data)-crc32.Size])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var c Collider
		if c.UnmarshalBinary(order.AppendUint32(slices.Clone(data), crc32.Checksum(data, castagnoli))) != nil {
			return
		}
		for _, by := range []vec.Affine{vec.Identity, scaled(-1, 2, 3).Mul(vec.TRS(vec.One, tilt, vec.One))} {
			parts, err := new(Placer).Place(nil, &c, by.Columns())
			if err == nil && len(parts) != len(c.Parts) {
				t.Fatalf("%d parts became %d", len(c.Parts), len(parts))
			}
			MassOf(parts, 1)
		}
	})
}
