package publish

import "ksbuild/internal/stage/cook"

// Cooked says what cooking did to a scene and its prefabs.
type Cooked struct {
	Tolerance  float32      `json:"tolerance"` // in metres
	Before     GeometrySize `json:"before"`
	After      GeometrySize `json:"after"`
	Joined     int          `json:"joined"`     // entities that became part of joined scenery
	ThinBodies int          `json:"thinBodies"` // that were given continuous collision detection
	Meshes     []CookedMesh `json:"meshes"`
}

// GeometrySize is an amount of geometry. A mesh that instances share counts once.
type GeometrySize struct {
	Triangles    int   `json:"triangles"`
	Heightfields int   `json:"heightfields,omitempty"`
	Bytes        int64 `json:"bytes"`
}

// CookedMesh is what became of a triangle mesh, or of a group of joined pieces.
type CookedMesh struct {
	Node   string `json:"node"` // the path of one that has it
	Prefab string `json:"prefab,omitempty"`
	// Result is kept, simplified, subdivided, heightfield or joined.
	Result    string `json:"result"`
	Instances int    `json:"instances"` // or pieces
	// Authored and Triangles count those of the triangle meshes before and after.
	Authored     int `json:"authored"`
	Triangles    int `json:"triangles"`
	Heightfields int `json:"heightfields,omitempty"`
	// Error bounds the distance between the authored and the cooked surface, both ways, in metres.
	Error float32 `json:"error"`
}

func newCooked(report *cook.Report) *Cooked {
	cooked := &Cooked{
		Tolerance:  report.Tolerance,
		Before:     GeometrySize(report.Before),
		After:      GeometrySize(report.After),
		Joined:     report.Joined,
		ThinBodies: report.ThinBodies,
		Meshes:     []CookedMesh{},
	}
	for _, outcome := range report.Outcomes {
		cooked.Meshes = append(cooked.Meshes, CookedMesh(outcome))
	}
	return cooked
}
