// Package draco decodes the triangles, and chosen attributes, of a mesh in the
// Draco bitstream, version 2.2, which KHR_draco_mesh_compression prescribes.
//
// Attributes that are not asked for are skipped, so the predictions that serve
// only normals and texture coordinates are parsed and never computed.
package draco

import (
	"errors"
	"fmt"

	"ksbuild/internal/sys/parallel"
)

// Request says what to decode.
type Request struct {
	Attributes []int // unique IDs; at least one
	// Ordered numbers the points as the reference decoder does, for use with data from
	// outside the stream. Otherwise a lone attribute is not split at the seams of others.
	Ordered bool
	// MaxTriangles bounds memory: a stream of a few bytes can hold any number.
	MaxTriangles int
	// MaxPoints is for a stream with more points than corners.
	MaxPoints int
	// Workers may lend a second goroutine. Nil uses every core.
	Workers parallel.Budget
}

// Mesh is a decoded stream.
type Mesh struct {
	Indices    []uint32 // three for each triangle, each less than Points
	Points     int
	Attributes []Attribute // as in the request
}

// Attribute holds Width values for each point.
type Attribute struct {
	Values  []float32
	Width   int
	Integer bool // the values were stored as integers, and are not normalized
}

// ErrVersion is wrapped by the error for a stream that is in another version of the format.
var ErrVersion = errors.New("only version 2.2 can be read")

type decoder struct {
	reader
	Request
	out Mesh

	// These are for edgebreaker alone.
	table    *table
	leftmost []int32 // a corner of each vertex; none for one that was merged away
	merged   []int32 // those vertices, in the order of their merging
	seams    []flags // for each attribute with its own connectivity
}

// Decode decodes a stream.
func Decode(data []byte, request Request) (*Mesh, error) {
	d := decoder{reader: reader{data: data}, Request: request}
	if string(d.take(5)) != "DRACO" {
		return nil, errors.New("it does not start with DRACO")
	}
	major, minor, kind, method, options := d.byte(), d.byte(), d.byte(), d.byte(), littleEndian(d.take(2))
	switch {
	case d.err != nil:
		return nil, d.err
	case kind != 1:
		return nil, errors.New("it is not a triangle mesh")
	case major != 2 || minor != 2:
		return nil, fmt.Errorf("it has version %d.%d, and %w", major, minor, ErrVersion)
	case options&0x8000 != 0:
		d.skipMetadata()
	}
	switch method {
	case 0:
		d.sequential()
	case 1:
		d.edgebreaker()
	default:
		d.failf("the encoding method %d is not known", method)
	}
	if d.err == nil {
		d.attributes()
	}
	if d.err != nil {
		return nil, d.err
	}
	return &d.out, nil
}

func (d *decoder) skipMetadata() {
	for n := d.varint(); n > 0 && d.err == nil; n-- {
		d.varint()
		d.skipMetadataTree()
	}
	d.skipMetadataTree()
}

func (d *decoder) skipMetadataTree() {
	for pending := int64(1); pending > 0 && d.err == nil; {
		for entries := d.varint(); entries > 0 && d.err == nil; entries-- {
			d.take(d.byte())
			d.block()
		}
		if pending += int64(d.varint()) - 1; pending > 0 {
			d.take(d.byte()) // the next one's name
		}
	}
}

func (d *decoder) triangleCount() int {
	n := d.varint()
	if n > d.MaxTriangles {
		d.failf("it has %d triangles, but only %d are declared", n, d.MaxTriangles)
		return 0
	}
	return n
}

// sequential reads triangles that are stored as a list of indices.
func (d *decoder) sequential() {
	corners, points := 3*d.triangleCount(), d.varint()
	if points > max(corners, d.MaxPoints) {
		d.failf("it has %d points, but only %d are declared", points, d.MaxPoints)
		return
	}
	var deltas []int32
	if d.byte() == 0 && d.err == nil {
		deltas = make([]int32, corners)
		d.numbers(deltas, corners, 1)
	} else if corners > len(d.data) {
		d.stop(errShort)
	}
	if d.err != nil {
		return
	}
	d.out.Indices, d.out.Points = make([]uint32, corners), points
	var index uint32
	for i := range corners {
		switch {
		case deltas != nil:
			index += uint32(deltas[i] >> 1 * (1 - deltas[i]&1*2))
		case points < 1<<8:
			index = uint32(d.byte())
		case points < 1<<16:
			index = uint32(littleEndian(d.take(2)))
		case points < 1<<21:
			index = uint32(d.varint())
		default:
			index = uint32(d.int32())
		}
		if index >= uint32(points) {
			d.failf("index %d is out of range: it has %d points", index, points)
			return
		}
		d.out.Indices[i] = index
	}
}
