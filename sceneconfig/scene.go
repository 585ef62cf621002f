// Package sceneconfig reads the scenes that ksbuild publishes. It needs no other
// module. docs/format.md describes the files.
//
// The struct tags are the format's one description: the writer, this reader, the JSON
// Schemas, the Node loader's checks and the C# model follow from them. Package
// ksbuild/internal/format explains them.
//
// Lengths are metres, rotations are quaternions x, y, z, w, and an entity's pose
// is in world space. A loaded Scene is safe for concurrent readers. Its slices
// are shared, so do not change them. Later releases add fields: name the fields
// in a literal of any type here.
package sceneconfig

//go:generate go test . -run IsCurrent -update

// The format that this package reads.
const (
	Format  = "ksbuild.scene"
	Version = 1
)

// Index is a position in one of a Scene's tables, or None.
type Index int32

// None is the Index of a value that is left out.
const None Index = -1

// Scene is a published scene. Lookups by path, queries and script decoding build
// an index on first use, so do not change or copy a Scene after calling them.
type Scene struct {
	Header       `format:"std"`
	Meshes       []Mesh        `json:"meshes"`
	Heightfields []HeightGrid  `json:"heightfields" default:"[]"`
	Shapes       []Shape       `json:"shapes"`
	Entities     []Entity      `json:"entities"` // in ID order
	Joints       []Joint       `json:"joints" default:"[]" format:"std"`
	Prefabs      []Prefab      `json:"prefabs" default:"[]"` // in ID order
	PlayerSpawns []PlayerSpawn `json:"playerSpawns" default:"[]" format:"std"`
	Rig          *Rig          `json:"rig" default:"null"`     // nil if no clip moves an entity
	Skeletons    []Rig         `json:"skeletons" default:"[]"` // see Scene.SkeletonOf

	lazy indexes
}

// Header is the part of a scene whose size does not grow with the level.
type Header struct {
	Format      string              `json:"format" format:"required"`
	Version     int                 `json:"version" range:"1.." format:"required"`
	Name        string              `json:"name"`
	Coordinates string              `json:"coordinates" words:"coordinates"` // "gltf" or "unity"
	Requires    []string            `json:"requires"`                        // features that a reader may not skip
	ForClients  bool                `json:"forClients,omitempty"`            // it has only what clients may know
	Geometry    GeometryFile        `json:"geometry"`
	NavMeshes   []NavMesh           `json:"navMeshes,omitempty"` // one for each of the project's agents
	Groups      []string            `json:"groups,omitempty"`    // the names of the filter bits, from bit 0
	Filters     []Filter            `json:"filters"`
	Materials   []Material          `json:"materials"`
	Physics     []PhysicsOverride   `json:"physics,omitempty"`
	Precision   []PrecisionOverride `json:"precision,omitempty"`
	Network     []Network           `json:"network,omitempty"`
	Rooms       []Room              `json:"rooms" format:"required"`
	ScriptTypes []ScriptType        `json:"scriptTypes,omitempty"`
	Enums       []Enum              `json:"enums,omitempty"`
	Assets      []Asset             `json:"assets,omitempty"` // in ID order
	Inputs      []Input             `json:"inputs,omitempty"`
}

// GeometryFile names the file, beside the scene's, that holds the meshes.
type GeometryFile struct {
	File   string `json:"file"`
	Bytes  int64  `json:"bytes" range:"0.."`
	SHA256 string `json:"sha256"`
}

// NavMesh names the file, beside the scene's, that holds the navigation mesh of an agent. Package navmesh reads it.
type NavMesh struct {
	Agent string `json:"agent"`
	File  string `json:"file"`
}

// Mesh is the geometry of a shape. Triangles are counter-clockwise from outside.
type Mesh struct {
	VertexOffset int64 `json:"vertexOffset" range:"0..1e15" format:"required"` // bytes into the file
	VertexCount  int64 `json:"vertexCount" range:"1..1e15" format:"required"`
	IndexOffset  int64 `json:"indexOffset" range:"0..1e15" format:"required"`
	IndexCount   int64 `json:"indexCount" range:"1..1e15" format:"required"`
	// Faces is nil unless the triangles differ in material, entity or sidedness.
	Faces []Faces `json:"faces" default:"[]"`

	Vertices  [][3]float32 `json:"-"`
	Triangles [][3]uint32  `json:"-"`
}

// ShapeType is the kind of a Shape.
type ShapeType string

// The shape types.
const (
	Box          ShapeType = "box"
	Sphere       ShapeType = "sphere"
	Capsule      ShapeType = "capsule"
	Cylinder     ShapeType = "cylinder"
	Cone         ShapeType = "cone"
	Convex       ShapeType = "convex"
	TriangleMesh ShapeType = "mesh"
	Plane        ShapeType = "plane"
	Heightfield  ShapeType = "heightfield"
)

// Shape is a collision shape. Primitives are centred on their origin and lie
// along Y. A cone's apex and a plane's normal point to +Y.
type Shape struct {
	Type   ShapeType  `json:"type" words:"shape" format:"required"`
	Size   [3]float32 `json:"size" default:"[0,0,0]" range:"0.."` // the full lengths of a box or a heightfield
	Radius float32    `json:"radius" default:"0" range:"0.."`
	Height float32    `json:"height" default:"0" range:"0.."`   // the full length, a capsule's caps included
	Mesh   Index      `json:"mesh" default:"-1" index:"meshes"` // None for a type that has none
	// Heightfield is an index into Scene.Heightfields, for that type alone.
	Heightfield Index `json:"heightfield" range:"0.." when:"type=heightfield"`
}
