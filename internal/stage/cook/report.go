package cook

import (
	"cmp"
	"maps"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/stage/build"
)

// Report says what cooking did.
type Report struct {
	Tolerance float32 // in metres
	// Before and After are the meshes and heightfields of the entities, each counted once.
	Before, After Size
	Joined        int // entities
	ThinBodies    int // that were made continuous
	Outcomes      []Outcome
}

// Size is an amount of geometry.
type Size struct {
	Triangles    int
	Heightfields int
	Bytes        int64
}

// Outcome is what became of a mesh, or of a group of joined pieces.
type Outcome struct {
	Node      string // the path of one that has it
	Prefab    string
	Result    string
	Instances int // or pieces
	// Authored and Triangles count those of the triangle meshes before and after.
	Authored     int
	Triangles    int
	Heightfields int
	Error        float32 // a bound, in metres
}

// The results of cooking.
const (
	Kept       = "kept"
	Simplified = "simplified"
	Subdivided = "subdivided"
	Terrain    = "heightfield"
	Joined     = "joined"
)

func (c *cooker) outcomeOf(o *order, parts []collider.Part) *Outcome {
	out := &Outcome{Authored: len(o.source.Triangles), Heightfields: len(o.cooked.Fields), Error: float32(o.cooked.Error)}
	for i := range parts {
		out.Triangles += trianglesOf(&parts[i])
	}
	switch {
	case out.Heightfields > 0:
		out.Result = Terrain
	case out.Triangles < out.Authored:
		out.Result = Simplified
	case o.cooked.Framed:
		out.Result = Subdivided
	default:
		out.Result = Kept
	}
	return out
}

func trianglesOf(part *collider.Part) int {
	if part.Shape.Type != collider.TriangleMesh {
		return 0
	}
	return len(part.Shape.Mesh.Triangles)
}

func (c *cooker) report() *Report {
	report := &Report{
		Tolerance:  float32(c.tolerance),
		Before:     c.sizeOf(c.Built.Entities),
		After:      c.sizeOf(c.out.Entities),
		ThinBodies: c.thinBodies,
	}
	for joined := range maps.Values(c.out.joined) {
		if joined {
			report.Joined++
		}
	}
	// A mesh counts only where it has not gone into scenery since.
	rows := map[*Outcome]*Outcome{}
	for ref := range c.serverParts(0) {
		_, from := c.part(ref)
		outcome := c.out.outcomes[from]
		if outcome == nil {
			continue
		}
		if rows[outcome] == nil {
			rows[outcome] = new(*outcome)
		}
		if row := rows[outcome]; outcome.Result != Joined {
			path := c.Resolved.Graph.Nodes[from.Node].Path
			row.Node = min(cmp.Or(row.Node, path), path)
			row.Instances++
		}
	}
	for _, row := range rows {
		report.Outcomes = append(report.Outcomes, *row)
	}
	slices.SortFunc(report.Outcomes, compareOutcomes)
	return report
}

func compareOutcomes(a, b Outcome) int {
	return cmp.Or(
		cmp.Compare(a.Node, b.Node), cmp.Compare(a.Result, b.Result), cmp.Compare(a.Error, b.Error),
		a.Instances-b.Instances, a.Authored-b.Authored, a.Triangles-b.Triangles, a.Heightfields-b.Heightfields)
}

func (c *cooker) sizeOf(entities []build.Entity) (size Size) {
	counted := map[*collider.Mesh]bool{nil: true}
	for e := range entities {
		for i := range entities[e].Parts {
			part := &entities[e].Parts[i]
			mesh := part.Shape.Mesh
			if counted[mesh] {
				continue
			}
			counted[mesh] = true
			size.Triangles += trianglesOf(part)
			size.Bytes += 12 * int64(len(mesh.Vertices)+len(mesh.Triangles))
			if field := c.out.details[mesh].Field; field != nil {
				size.Heightfields++
				size.Bytes += 2 * int64(len(field.Samples))
			}
		}
	}
	return size
}

// Add adds the report of a prefab to that of its level.
func (r *Report) Add(prefab *Report, name string) {
	r.Before.add(prefab.Before)
	r.After.add(prefab.After)
	r.ThinBodies += prefab.ThinBodies
	for _, outcome := range prefab.Outcomes {
		outcome.Prefab = name
		r.Outcomes = append(r.Outcomes, outcome)
	}
}

func (s *Size) add(more Size) {
	s.Triangles += more.Triangles
	s.Heightfields += more.Heightfields
	s.Bytes += more.Bytes
}
