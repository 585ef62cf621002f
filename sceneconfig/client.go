package sceneconfig

// ClientFormat is the format of NAME.client.json. Its versions are the scene's.
const ClientFormat = "ksbuild.client"

// Client is a NAME.client.json: what a client may know of a scene. It has no
// server-only entity, no server collider and no script value that is not shared.
type Client struct {
	Format      string   `json:"format" format:"required"`
	Version     int      `json:"version" range:"1.." format:"required"`
	Name        string   `json:"name" format:"std"`
	Coordinates string   `json:"coordinates" words:"coordinates"` // "gltf" or "unity"
	Requires    []string `json:"requires,omitempty"`              // features that a reader may not skip

	Meshes   []ClientMesh   `json:"meshes" default:"[]" format:"std"`
	Shapes   []Shape        `json:"shapes" default:"[]"`  // of the client-only colliders
	Entities []ClientEntity `json:"entities"`             // in ID order
	Prefabs  []ClientPrefab `json:"prefabs" default:"[]"` // in ID order
}

// ClientMesh is the geometry of a client's shape. It is inline, since the geometry file is the server's.
type ClientMesh struct {
	Vertices  [][3]float32 `json:"vertices" format:"required"`
	Triangles [][3]uint32  `json:"triangles" format:"required"` // counter-clockwise from outside
}

// ClientEntity ties an entity to a node of the glTF file.
type ClientEntity struct {
	ID   uint32 `json:"id" range:"1..2147483647" format:"required"`
	Path string `json:"path"`
	// Node is an index into the nodes of the scene's or the prefab's glTF file. It is None for a node of another file.
	Node       Index  `json:"node" default:"-1" range:"0.."`
	Instance   Index  `json:"instance" default:"-1" range:"0.."` // of the node's GPU instances, or None
	Prefab     uint32 `json:"prefab" default:"0"`                // as in Entity
	Fracture   uint32 `json:"fracture" default:"0"`              // as in Entity
	ClientOnly bool   `json:"clientOnly" default:"false"`
	// File is the glTF file of the part that has the node, from the level's folder and with forward slashes.
	// FileNode is an index into that file's nodes. They are "" and None for a node of any other file.
	File     string `json:"file,omitempty"`
	FileNode Index  `json:"fileNode" default:"-1" range:"0.."`
	// Detail is nil for an entity with no client-only collider and no shared script value, as most are.
	Detail *ClientDetail `format:"inline"`
}

// ClientDetail is an entity's client-only colliders and shared script values.
// The pose is in the file only where there are colliders to place.
type ClientDetail struct {
	Position  [3]float32 `json:"position" default:"[0,0,0]" when:"colliders"`
	Rotation  [4]float32 `json:"rotation" default:"[0,0,0,1]" with:"position"`
	Scale     [3]float32 `json:"scale" default:"[1,1,1]" with:"position"`
	Colliders []Collider `json:"colliders" default:"[]"` // their Filter and Material are None
	Scripts   []Script   `json:"scripts" default:"[]"`
}

// ClientPrefab is a client's view of a Prefab.
type ClientPrefab struct {
	ID       uint32         `json:"id" range:"1.." format:"required"`
	Name     string         `json:"name" format:"required"`
	Entities []ClientEntity `json:"entities" format:"lines"` // in ID order
}
