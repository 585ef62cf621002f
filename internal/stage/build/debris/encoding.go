package debris

import (
	"encoding/binary"
	"errors"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/build"
)

// shattered is the geometry of a prefab's fragments, which is what the caches hold.
type shattered []piece

// piece is a fragment before it has a mass. Its hulls are relative to its centre.
type piece struct {
	center [3]float32
	volume float64
	hulls  []*collider.Collider
}

func (s shattered) volume() (sum float64) {
	for i := range s {
		sum += s[i].volume
	}
	return sum
}

// The encoding is a count, then for each piece a pieceHeader and its hulls, each after its length.
type pieceHeader struct {
	Center [3]float32
	Volume float64
	Hulls  uint32
}

var errDamaged = errors.New("the encoded fragments are damaged")

func (s shattered) MarshalBinary() ([]byte, error) {
	data := binary.LittleEndian.AppendUint32(nil, uint32(len(s)))
	for _, p := range s {
		data, _ = binary.Append(data, binary.LittleEndian, pieceHeader{p.center, p.volume, uint32(len(p.hulls))}) // its size is fixed
		for _, hull := range p.hulls {
			encoded, err := hull.MarshalBinary()
			if err != nil {
				return nil, err
			}
			data = binary.LittleEndian.AppendUint32(data, uint32(len(encoded)))
			data = append(data, encoded...)
		}
	}
	return data, nil
}

// UnmarshalBinary takes memory only for what it has read. On an error s is unchanged.
func (s *shattered) UnmarshalBinary(data []byte) error {
	r := reader{data}
	var count uint32
	if !r.read(&count) || count == 0 {
		return errDamaged
	}
	var pieces shattered
	for range count {
		p, ok := r.piece()
		if !ok {
			return errDamaged
		}
		pieces = append(pieces, p)
	}
	if len(r.rest) > 0 {
		return errDamaged
	}
	*s = pieces
	return nil
}

type reader struct{ rest []byte }

func (r *reader) read(value any) bool {
	n, err := binary.Decode(r.rest, binary.LittleEndian, value)
	r.rest = r.rest[n:]
	return err == nil
}

func (r *reader) piece() (p piece, ok bool) {
	var h pieceHeader
	if !r.read(&h) {
		return p, false
	}
	isFinite := vec.From32(h.Center).Fits32() && vec.V3{X: h.Volume}.Fits32()
	if !isFinite || h.Volume <= 0 || h.Hulls == 0 {
		return p, false
	}
	p = piece{center: h.Center, volume: h.Volume}
	for range h.Hulls {
		var size uint32
		if !r.read(&size) || uint64(size) > uint64(len(r.rest)) {
			return p, false
		}
		hull := new(collider.Collider)
		if hull.UnmarshalBinary(r.rest[:size]) != nil || !build.Answers(hull, hullRequest) {
			return p, false
		}
		r.rest = r.rest[size:]
		p.hulls = append(p.hulls, hull)
	}
	return p, true
}
