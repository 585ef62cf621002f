package draco

import (
	"math"
	"slices"

	"ksbuild/internal/sys/parallel"
)

// How an attribute's values are coded.
const (
	codingRaw = iota
	codingInteger
	codingQuantized
	codingNormal
)

// Data types. Up to 8 they are integers, signed if odd.
const (
	typeUint32  = 6
	typeFloat32 = 9
	typeFloat64 = 10
)

var typeBytes = [...]int{1: 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 1}

// maxWidth is the most components of an attribute that is asked for.
const maxWidth = 4

type attribute struct {
	id, dataType, width, coding int
	wanted                      bool
	integers                    []int32
	values                      []float32
}

// group is attributes that are stored in one order.
type group struct {
	seams         int // index of its connectivity
	cut, byDegree bool
	attributes    []attribute
}

func (d *decoder) groups() []group {
	groups := make([]group, d.byte())
	for i := 0; i < len(groups) && d.table != nil; i++ {
		g := group{seams: d.byte(), cut: d.byte() != 0}
		traversal := d.byte()
		if traversal > 1 || g.cut && g.seams >= len(d.seams) {
			d.failf("an attribute's connectivity is not known")
		}
		g.byDegree = traversal == 1
		groups[i] = g
	}
	missing := slices.Clone(d.Attributes)
	for i := range groups {
		var list []attribute
		for n := d.varint(); n > 0 && d.err == nil; n-- {
			d.byte() // its meaning, which glTF states itself
			a := attribute{dataType: d.byte(), width: d.byte()}
			d.byte() // whether it is normalized, likewise
			a.id = d.varint()
			a.wanted = slices.Contains(missing, a.id)
			missing = slices.DeleteFunc(missing, func(id int) bool { return id == a.id })
			if a.dataType == 0 || a.dataType >= len(typeBytes) || a.width == 0 || a.wanted && a.width > maxWidth {
				d.failf("attribute %d has %d components of type %d", a.id, a.width, a.dataType)
			}
			list = append(list, a)
		}
		for k := range list {
			a := &list[k]
			if a.coding = d.byte(); a.coding > codingNormal || a.wanted && a.coding == codingNormal {
				d.failf("attribute %d cannot have the coding %d", a.id, a.coding)
			}
		}
		groups[i].attributes = list
	}
	if len(missing) > 0 {
		d.failf("it has no attribute %d", missing[0])
	}
	return groups
}

// attributes reads groups until it has all that was asked for.
func (d *decoder) attributes() {
	groups := d.groups()
	numbered := d.Ordered || len(d.Attributes) > 1
	if d.table != nil && numbered && d.err == nil {
		d.numberPoints()
	}
	d.out.Attributes = make([]Attribute, len(d.Attributes))
	for left := len(d.Attributes); left > 0 && d.err == nil; groups = groups[1:] {
		g := groups[0]
		o := d.readGroup(g, !numbered && slices.ContainsFunc(g.attributes, func(a attribute) bool { return a.wanted }))
		for _, a := range g.attributes {
			if !a.wanted || d.err != nil {
				continue
			}
			if o != nil && numbered {
				a.values = d.byPoint(o, a)
			} else if o != nil {
				d.out.Points = len(o.corners)
			}
			for i, id := range d.Attributes {
				if id == a.id {
					d.out.Attributes[i] = Attribute{a.values, a.width, a.dataType < typeFloat32}
					left--
				}
			}
		}
	}
}

// readGroup fills the wanted attributes' values. It returns their order, or nil if that is the points'.
// With asPoints, that order also gives the mesh its indices.
func (d *decoder) readGroup(g group, asPoints bool) *order {
	t := d.table
	if t == nil {
		d.readValues(g, d.out.Points, nil)
		return nil
	}
	if g.cut {
		t = t.cut(d.seams[g.seams])
	}
	o := newOrder(t, g.byDegree)
	readValues := func() { d.readValues(g, len(o.corners), o) }
	if asPoints {
		parallel.Both(parallel.OrAllCores(d.Workers), readValues, func() { d.out.Indices = o.indices() })
	} else {
		readValues()
	}
	return o
}

// readValues reads count values of each attribute in a group.
func (d *decoder) readValues(g group, count int, o *order) {
	for i := 0; i < len(g.attributes) && d.err == nil; i++ {
		if a := &g.attributes[i]; a.coding == codingRaw {
			d.readRaw(a, count)
		} else {
			d.readIntegers(a, count, o)
		}
	}
	for i := 0; i < len(g.attributes) && d.err == nil; i++ {
		d.restore(&g.attributes[i])
	}
}

func (d *decoder) byPoint(o *order, a attribute) []float32 {
	out := make([]float32, d.out.Points*a.width)
	for c, point := range d.out.Indices {
		if int(point) >= d.out.Points {
			d.failf("its faces do not fit together")
			break
		}
		copy(out[int(point)*a.width:][:a.width], a.values[int(o.value[o.vertex[c]])*a.width:])
	}
	return out
}

func (d *decoder) readRaw(a *attribute, count int) {
	size := typeBytes[a.dataType]
	data := d.take(count * a.width * size)
	if !a.wanted {
		return
	}
	a.values = make([]float32, len(data)/size)
	for i := range a.values {
		switch v, spare := littleEndian(data[i*size:][:size]), 64-8*size; {
		case a.dataType == typeFloat32:
			a.values[i] = math.Float32frombits(uint32(v))
		case a.dataType == typeFloat64:
			a.values[i] = float32(math.Float64frombits(v))
		case a.dataType%2 == 1:
			a.values[i] = float32(int64(v) << spare >> spare)
		default:
			a.values[i] = float32(v)
		}
	}
}

func (d *decoder) readIntegers(a *attribute, count int, o *order) {
	p := predictor{method: int8(d.byte()), width: a.width, order: o}
	if p.method != predictNone {
		p.transform = d.byte()
	}
	if a.coding == codingNormal {
		p.width = 2
	}
	if a.wanted {
		a.integers = make([]int32, count*p.width)
	}
	if d.byte() != 0 {
		d.numbers(a.integers, count, p.width)
	} else {
		size := d.byte()
		if data := d.take(count * p.width * size); d.err == nil {
			for i := range a.integers {
				a.integers[i] = int32(littleEndian(data[i*size:][:size]))
			}
		}
	}
	if p.read(&d.reader); !a.wanted || d.err != nil {
		return
	}
	for i, v := range a.integers {
		a.integers[i] = int32(uint32(v)>>1) ^ -(v & 1)
	}
	if err := p.undo(a.integers); err != nil {
		d.stop(err)
	}
}

// restore reads what turns an attribute's integers into its values, and applies it.
func (d *decoder) restore(a *attribute) {
	if a.coding == codingRaw {
		return
	}
	a.values = make([]float32, len(a.integers))
	switch a.coding {
	case codingNormal:
		d.byte()
	case codingInteger:
		for i, v := range a.integers {
			if a.values[i] = float32(v); a.dataType == typeUint32 {
				a.values[i] = float32(uint32(v))
			}
		}
	case codingQuantized:
		origin := make([]float32, a.width)
		for k := range origin {
			origin[k] = d.float()
		}
		span, bits := d.float(), d.byte()
		if bits < 1 || bits > 30 {
			d.failf("attribute %d is quantized to %d bits", a.id, bits)
			return
		}
		step := span / float32(int32(1)<<bits-1)
		for i := 0; i < len(a.integers); i += a.width {
			for k, low := range origin {
				a.values[i+k] = float32(float32(a.integers[i+k])*step) + low
			}
		}
	}
}
