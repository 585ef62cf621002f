package cook

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"ksbuild/internal/geom/join"
	"ksbuild/internal/geom/simplify"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/terrain"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/store/cache"
)

// version changes whenever this package's own rules or its encoding do.
const version = 1

// cacheKey names a result by all that decides it. The parts must be plain values.
func cacheKey(parts ...any) cache.Key {
	return sha256.Sum256(fmt.Appendf(nil, "cook %d %d %d %d %v", version, join.Version, simplify.Version, terrain.Version, parts))
}

func digestOf(m *surface.Mesh) [32]byte {
	var code coder
	code.mesh(&m, 0)
	return sha256.Sum256(code.data)
}

// cached reads a result from the cache, or else makes and stores it. fields lists its fields for a coder.
func (c *cooker) cached(key cache.Key, fields func(*coder), compute func()) {
	accept := func(data []byte) bool {
		code := coder{data: data, reading: true}
		fields(&code)
		return !code.failed && len(code.data) == 0
	}
	if c.ctx.Err() != nil || c.Cache.Load(c.ctx, key, accept) {
		return
	}
	compute()
	c.Cache.Store(c.ctx, key, entry(fields))
}

type entry func(*coder)

func (fields entry) MarshalBinary() ([]byte, error) {
	var code coder
	fields(&code)
	return code.data, nil
}

// coder writes values or reads them, so that one list of fields serves both ways. As
// it reads it checks each, and takes no more memory than a few times its data.
type coder struct {
	data    []byte
	reading bool
	failed  bool
}

func (c *coder) require(ok bool) { c.failed = c.failed || c.reading && !ok }

// take returns the next bytes, which are zeros after a failure.
func (c *coder) take(size int) []byte {
	if c.require(size <= len(c.data)); c.failed {
		return make([]byte, size)
	}
	taken := c.data[:size]
	c.data = c.data[size:]
	return taken
}

// number codes a value that is below a limit.
func number[T int | int32 | uint32 | uint16 | byte](c *coder, value *T, limit int) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*value))
		return
	}
	read, size := binary.Uvarint(c.data)
	c.require(size > 0 && read < uint64(limit))
	*value = 0
	if !c.failed {
		*value = T(read)
		c.data = c.data[size:]
	}
}

func (c *coder) flag(value *bool) {
	bit := 0
	if *value {
		bit = 1
	}
	number(c, &bit, 2)
	if c.reading {
		*value = bit == 1
	}
}

func (c *coder) float(value *float64) {
	if !c.reading {
		c.data = binary.LittleEndian.AppendUint64(c.data, math.Float64bits(*value))
		return
	}
	*value = math.Float64frombits(binary.LittleEndian.Uint64(c.take(8)))
	c.require(math.Abs(*value) <= math.MaxFloat32)
}

func (c *coder) vector(v *vec.V3) {
	c.float(&v.X)
	c.float(&v.Y)
	c.float(&v.Z)
}

// list codes a length, and then each item. An item takes at least so many bytes.
func list[T any](c *coder, items *[]T, leastBytes int, item func(*T)) {
	length := len(*items)
	number(c, &length, len(c.data)/leastBytes+1)
	if c.reading {
		*items = nil
		if length > 0 {
			*items = make([]T, length)
		}
	}
	for i := 0; i < length && !c.failed; i++ {
		item(&(*items)[i])
	}
}

func (c *coder) labels(labels *[]int32, slots int) {
	list(c, labels, 1, func(label *int32) { number(c, label, int(labelOf(slots, false))) })
}

// mesh codes one that may be nil, and whose labels are of so many slots.
func (c *coder) mesh(mesh **surface.Mesh, slots int) {
	exists := *mesh != nil
	c.flag(&exists)
	if c.reading {
		*mesh = nil
		if exists {
			*mesh = &surface.Mesh{}
		}
	}
	if !exists {
		return
	}
	m := *mesh
	list(c, &m.Vertices, 24, c.vector)
	list(c, &m.Triangles, 3, func(t *[3]uint32) {
		for k := range t {
			number(c, &t[k], len(m.Vertices))
		}
	})
	c.labels(&m.Labels, slots)
	c.require(len(m.Labels) == len(m.Triangles))
}

func (c *coder) field(f *terrain.Field, slots int) {
	const mostSide = 1 << 24
	c.vector(&f.Center)
	c.vector(&f.Size)
	for _, component := range []*float64{&f.Rotation.X, &f.Rotation.Y, &f.Rotation.Z, &f.Rotation.W} {
		c.float(component)
	}
	number(c, &f.Columns, mostSide)
	number(c, &f.Rows, mostSide)
	list(c, &f.Samples, 1, func(sample *uint16) { number(c, sample, math.MaxUint16+1) })
	c.labels(&f.Labels, slots)
	cells := int64(f.Columns-1) * int64(f.Rows-1)
	c.require(min(f.Columns, f.Rows) >= 2 && float32(f.Size.Smallest()) > 0)
	c.require(int64(len(f.Samples)) == int64(f.Columns)*int64(f.Rows) && int64(len(f.Labels)) == 2*cells)
}

func (c *coder) cookedMesh(m *cookedMesh, slots int) {
	c.mesh(&m.Mesh, slots)
	list(c, &m.Fields, 80, func(f *terrain.Field) { c.field(f, slots) })
	c.flag(&m.Framed)
	c.float(&m.Error)
	refusal := []byte(m.Refusal)
	list(c, &refusal, 1, func(b *byte) { number(c, b, 256) })
	m.Refusal = string(refusal)
	c.require(m.Mesh == nil && m.Fields != nil || m.Mesh != nil && len(m.Mesh.Triangles) > 0)
}

func (c *coder) trimmedPiece(p *trimmedPiece, slots, neighbours int) {
	c.mesh(&p.Mesh, slots)
	c.float(&p.Moved)
	c.float(&p.Gap)
	list(c, &p.Seams, 1, func(seam *int32) { number(c, seam, neighbours) })
	c.require((p.Mesh == nil) == (p.Seams == nil))
}

func (c *coder) patch(p *patch, slots int) {
	c.mesh(&p.Mesh, slots)
	c.float(&p.Error)
	c.require(p.Mesh != nil && len(p.Mesh.Triangles) > 0)
}
