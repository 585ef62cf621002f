// Package shapes is the table of shape types. Settings, stages, loaders, schemas
// and tools ask it what a type is like, so that none keeps a list of its own.
package shapes

// Type is what holds for every shape of one type.
type Type struct {
	// Name is the word in settings and in published files.
	Name string
	// RequestOnly marks a type that is asked for but never published: its parts have other types.
	RequestOnly bool
	// Cooked marks a type that the cook stage makes of a triangle mesh. Its dimensions cannot be set.
	Cooked bool
	// Requires is the feature that a file with such a shape must name in `requires`, or "".
	Requires string

	Dimensions Dimension
	Mesh       MeshRole

	Convex  bool // it is bounded and convex, so it has a volume and suits a dynamic body
	Round   bool // it is a segment along Y, which may be a point, grown by its radius
	Endless bool // it has no bounds

	HasAxis bool // a request may lay it along X or Z
	Tapers  bool // a request may give it two radii
	Orients bool // a fit may turn it to suit the mesh

	// Surface gives triangles to draw, wound outward. It is nil for a type whose geometry is in a file.
	Surface func(Lengths) (vertices [][3]float32, triangles [][3]uint32)
}

// Table has every type at the index that is its collider.Type. Those numbers are
// public and are stored in caches, so a new type goes at the end. Do not change it at run time.
var Table = []Type{
	{Name: "box", Dimensions: Size, Convex: true, Orients: true, Surface: boxSurface},
	{Name: "sphere", Dimensions: Radius, Convex: true, Round: true, Surface: roundSurface},
	{
		Name: "capsule", Dimensions: Radius | Height, Convex: true, Round: true,
		HasAxis: true, Tapers: true, Orients: true, Surface: roundSurface,
	},
	{
		Name: "cylinder", Dimensions: Radius | Height, Mesh: StandIn, Convex: true,
		HasAxis: true, Tapers: true, Orients: true,
	},
	{Name: "cone", Dimensions: Radius | Height, Mesh: StandIn, Convex: true, HasAxis: true, Orients: true},
	{Name: "convex", Mesh: Hull, Convex: true},
	{Name: "mesh", Mesh: Triangles},
	{Name: "plane", Endless: true, HasAxis: true, Surface: planeSurface},
	{Name: "decompose", RequestOnly: true},
	{Name: "auto", RequestOnly: true},
	{Name: "heightfield", Requires: "heightfield", Dimensions: Size, Cooked: true},
}

// MeshRole says what a shape's mesh is to it.
type MeshRole uint8

// The roles of a mesh.
const (
	NoMesh    MeshRole = iota
	StandIn            // a hull with a number of sides, for engines that lack the exact shape
	Hull               // the shape is the convex hull of the vertices
	Triangles          // the shape is the triangles themselves
)

// HasMesh reports whether a shape of the type refers to a mesh.
func (t *Type) HasMesh() bool { return t.Mesh != NoMesh }

// IsMesh reports whether the mesh is the shape itself. Only such a shape can be scaled by its collider.
func (t *Type) IsMesh() bool { return t.Mesh == Hull || t.Mesh == Triangles }

// Has reports whether a shape of the type has a dimension.
func (t *Type) Has(d Dimension) bool { return t.Dimensions&d != 0 }

// unknown has no name and no property.
var unknown Type

// Named returns the type with a name. For any other word it returns a type with no name and no property.
func Named[Word ~string](name Word) *Type {
	for i := range Table {
		if Table[i].Name == string(name) {
			return &Table[i]
		}
	}
	return &unknown
}

// Of is Named for a collider.Type.
func Of[Number ~uint8](number Number) *Type {
	if int(number) >= len(Table) {
		return &unknown
	}
	return &Table[number]
}

// Number returns the collider.Type with a name.
func Number[Number ~uint8](name string) (number Number, ok bool) {
	for i := range Table {
		if Table[i].Name == name {
			return Number(i), true
		}
	}
	return 0, false
}

// Names returns the names of the types for which keep is true, in the table's order.
func Names(keep func(*Type) bool) []string {
	var names []string
	for i := range Table {
		if keep(&Table[i]) {
			names = append(names, Table[i].Name)
		}
	}
	return names
}

// Published reports whether a file can hold a shape of the type.
func (t *Type) Published() bool { return t.Name != "" && !t.RequestOnly }
