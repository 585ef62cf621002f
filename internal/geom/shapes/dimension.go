package shapes

// Dimension is a set of the lengths that describe a shape.
type Dimension uint8

// The dimensions.
const (
	Size Dimension = 1 << iota
	Radius
	Height
)

// Lengths holds a shape's dimensions, in metres. Those that its type lacks are zero.
type Lengths struct {
	Size           [3]float32
	Radius, Height float32
}

// Measure is one dimension of a shape.
type Measure struct {
	Key    string    // in settings and in published files
	Values []float32 // three for a size, else one
}

// Measures returns the dimensions that a shape of the type has, in their published order.
func (t *Type) Measures(l Lengths) []Measure {
	var measures []Measure
	if t.Has(Size) {
		measures = append(measures, Measure{"size", l.Size[:]})
	}
	if t.Has(Radius) {
		measures = append(measures, Measure{"radius", []float32{l.Radius}})
	}
	if t.Has(Height) {
		measures = append(measures, Measure{"height", []float32{l.Height}})
	}
	return measures
}

// Keys returns the keys, besides `type`, that a published shape of the type must have.
func (t *Type) Keys() []string {
	keys := []string{}
	for _, measure := range t.Measures(Lengths{}) {
		keys = append(keys, measure.Key)
	}
	if t.HasMesh() {
		keys = append(keys, "mesh")
	}
	return keys
}
