package meshopt

import "encoding/binary"

// stream reads bytes, and zeros once they run out.
type stream struct {
	data []byte
	at   int
}

func (s *stream) byte() byte {
	if s.at++; s.at > len(s.data) {
		return 0
	}
	return s.data[s.at-1]
}

func (s *stream) varint() (v uint32) {
	for shift := 0; shift < 35; shift += 7 {
		b := s.byte()
		if v |= uint32(b&127) << shift; b < 128 {
			break
		}
	}
	return v
}

// finish fails unless the stream was read to its end and no further.
func (s *stream) finish() error {
	switch {
	case s.at > len(s.data):
		return errShort
	case s.at < len(s.data):
		return errLong
	}
	return nil
}

func putIndex(out []byte, i, stride int, v uint32) {
	if stride == 2 {
		binary.LittleEndian.PutUint16(out[2*i:], uint16(v))
	} else {
		binary.LittleEndian.PutUint32(out[4*i:], v)
	}
}

// recent holds the last 16 vertices pushed.
type recent struct {
	ring [16]uint32
	head byte
}

func (r *recent) push(v uint32) {
	r.head++
	r.ring[r.head&15] = v
}

func (r *recent) get(age byte) uint32 { return r.ring[(r.head-age)&15] }

type edge struct{ from, to uint32 }

type triangleDecoder struct {
	stream
	table      []byte
	next, last uint32
	vertices   recent
}

func decodeTriangles(out, data []byte, count, stride int) error {
	if data[0]&^1 != 0xe0 {
		return badHeader(data[0])
	}
	codesEnd, tableStart := 1+count/3, len(data)-16
	if tableStart < codesEnd {
		return errShort
	}
	d := triangleDecoder{stream: stream{data: data[codesEnd:tableStart]}, table: data[tableStart:]}
	steps := data[0] == 0xe1 // codes 13 and 14 step from last, as they do from version 1 on
	// The edges are not in d, so that the count of them stays in a register.
	var edges [16]edge
	pushed := uint(0)
	for _, code := range data[1:codesEnd] {
		var a, b, c uint32
		if code < 0xf0 {
			e := &edges[(pushed-uint(code>>4))%16]
			a, b = e.from, e.to
			if source := code & 15; source == 0 {
				c = d.fresh()
				d.vertices.push(c)
			} else if source < 13 || source < 15 && !steps {
				c = d.vertices.get(source)
			} else {
				c = d.far(source)
			}
		} else {
			a, b, c = d.detached(code & 15)
			pushed++
			edges[pushed%16] = edge{b, a}
		}
		edges[(pushed+1)%16], edges[(pushed+2)%16] = edge{c, b}, edge{a, c}
		pushed += 2
		t := out[:3*stride]
		out = out[len(t):]
		putIndex(t, 0, stride, a)
		putIndex(t, 1, stride, b)
		putIndex(t, 2, stride, c)
	}
	return d.finish()
}

func (d *triangleDecoder) fresh() uint32 {
	d.next++
	return d.next - 1
}

func (d *triangleDecoder) explicit() uint32 {
	d.last += unzigzag(d.varint())
	return d.last
}

// far returns a vertex that is given by its distance from the last such one.
func (d *triangleDecoder) far(code byte) uint32 {
	if code == 15 {
		d.explicit()
	} else {
		d.last += 2*uint32(code) - 27
	}
	d.vertices.push(d.last)
	return d.last
}

// detached returns a triangle that has no recent edge.
func (d *triangleDecoder) detached(code byte) (a, b, c uint32) {
	pair := d.table[code]
	if code >= 14 {
		if pair = d.byte(); pair == 0 {
			d.next = 0
		}
	}
	sources := [3]byte{0, pair >> 4, pair & 15}
	if code == 15 {
		sources[0] = 15
	}
	var t [3]uint32
	for i, source := range sources {
		switch source {
		case 0:
			t[i] = d.fresh()
		case 15:
			t[i] = d.explicit()
		default:
			t[i] = d.vertices.get(source - 1)
		}
	}
	for i, source := range sources {
		if source == 0 || source == 15 {
			d.vertices.push(t[i])
		}
	}
	return t[0], t[1], t[2]
}

func decodeSequence(out, data []byte, count, stride int) error {
	const tailBytes = 4
	if data[0]&^1 != 0xd0 {
		return badHeader(data[0])
	}
	if len(data) < 1+count+tailBytes {
		return errShort
	}
	s := stream{data: data[1 : len(data)-tailBytes]}
	var baselines [2]uint32
	for i := range count {
		v := s.varint()
		baselines[v&1] += unzigzag(v >> 1)
		putIndex(out, i, stride, baselines[v&1])
	}
	return s.finish()
}
