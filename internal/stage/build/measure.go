package build

import (
	"cmp"
	"sync"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
)

// measured holds a job's error from the first time that it is asked for.
type measured struct {
	once sync.Once
	off  float64
}

// off returns how far the collider is from its mesh, in the job's space. The scene's files must be open.
func (f *Fit) off(job *resolve.Job) float64 {
	if f.Collider == nil || f.measured == nil {
		return 0
	}
	f.measured.once.Do(func() {
		source := &SourceMesh{}
		var err error
		if !job.Request.Type.Searches() && job.Request.Type != collider.TriangleMesh {
			source, _, err = ReadMesh(job)
		}
		if err == nil {
			f.measured.off, err = f.Collider.Measure(source.Mesh)
		}
		if err != nil { // the file has changed since the fit, and this much is still known
			f.measured.off = f.Collider.Error
		}
	})
	return f.measured.off
}

// FitError returns how far a collider is from its mesh, and how far it is allowed to be, in metres.
// Under a scale that differs by axis, both go by the largest. The first call for a job measures it.
func (s *Scene) FitError(resolved *resolve.Scene, c *resolve.Collider) (off, allowed float64) {
	fit := &s.Fits[c.Job]
	return fit.off(&resolved.Jobs[c.Job]) * resolved.Stretch(c.Frame), tolerance(resolved, c, fit)
}

func tolerance(scene *resolve.Scene, c *resolve.Collider, fit *Fit) float64 {
	return cmp.Or(c.Spec.Settings.Float(keys.Tolerance), 0.01*fit.Diagonal*scene.Stretch(c.Frame))
}

// checkFit warns of a missed tolerance. A shape that was asked for by name, without
// a tolerance, answers only for what its vertex limit has cut off.
func (p *placer) checkFit(c *resolve.Collider, fit *Fit) {
	job, off := &p.resolved.Jobs[c.Job], fit.Collider.Error
	if fit.Diagonal == 0 {
		return
	}
	if job.Request.Type.Searches() || c.Spec.Settings.Get(keys.Tolerance) != nil {
		off = fit.off(job)
	}
	if off == 0 {
		return
	}
	metres, allowed := off*p.resolved.Stretch(c.Frame), tolerance(p.resolved, c, fit)
	if metres <= allowed*(1+2e-6) {
		return
	}
	fix := "use `collider: auto`, or raise collider.tolerance"
	if off <= fit.Collider.Error {
		fix = "raise collider.maxVertices or collider.tolerance"
	} else if job.Request.Type.Searches() {
		fix = "raise collider.maxParts or collider.tolerance"
	}
	p.report(diag.LooseFit, c.Node, "the collider is up to %.3g m from its mesh, and the tolerance is %.3g m", metres, allowed).
		Fix("%s", fix)
}

// Generated describes the colliders that share one fit to a mesh.
type Generated struct {
	// Node is the path of the one with the largest error for its tolerance. The rest is about that one.
	Node      string
	Name      string
	Prefab    string
	Instances int
	Requested string
	Type      string
	Parts     int
	Vertices  int
	Triangles int
	Error     float32 // in metres
	Tolerance float32 // in metres
}

// Measure lists a scene's generated colliders, in the order of their first use.
func (s *Scene) Measure(resolved *resolve.Scene, workers *parallel.Workers) (rows []Generated) {
	workers.Each(len(s.Fits), func(j int) { s.Fits[j].off(&resolved.Jobs[j]) })
	rowOf := map[int32]int{} // by job
	for e := range s.Entities {
		for c, parts := range s.Entities[e].Colliders() {
			if len(resolved.Jobs[c.Job].Pieces) == 0 {
				continue
			}
			g := s.describe(resolved, c, parts)
			row, listed := rowOf[c.Job]
			if !listed {
				rowOf[c.Job] = len(rows)
				rows = append(rows, g)
				continue
			}
			instances := rows[row].Instances + 1
			if g.isLooserThan(&rows[row]) {
				rows[row] = g
			}
			rows[row].Instances = instances
		}
	}
	return rows
}

func (s *Scene) describe(resolved *resolve.Scene, c *resolve.Collider, parts []collider.Part) Generated {
	off, allowed := s.FitError(resolved, c)
	vertices, triangles := Count(parts)
	return Generated{
		Node:      resolved.Graph.Nodes[c.Node].Path,
		Name:      c.Spec.Name,
		Instances: 1,
		Requested: resolved.Jobs[c.Job].Request.Type.String(),
		Type:      parts[0].Shape.Type.String(),
		Parts:     len(parts),
		Vertices:  vertices,
		Triangles: triangles,
		Error:     finite32(off),
		Tolerance: finite32(allowed),
	}
}

// isLooserThan compares the errors of two colliders as shares of their tolerances.
func (g *Generated) isLooserThan(other *Generated) bool {
	return float64(g.Error)*float64(other.Tolerance) > 1.0001*float64(other.Error)*float64(g.Tolerance)
}

// finite32 keeps out infinity, which JSON does not have.
func finite32(x float64) float32 { return float32(min(x, 3e38)) }

// Count returns the size of the parts' meshes together.
func Count(parts []collider.Part) (vertices, triangles int) {
	for i := range parts {
		if m := parts[i].Shape.Mesh; m != nil {
			vertices += len(m.Vertices)
			triangles += len(m.Triangles)
		}
	}
	return vertices, triangles
}
