package build

import (
	"cmp"
	"sync"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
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

// movedBy bounds how far a request's centre and rotation take a collider from where it was measured.
// A primitive that is asked for by name is measured where it is.
func movedBy(r collider.Request, c *collider.Collider, mesh *collider.Mesh) (moved float64) {
	var position vec.V3
	rotation := vec.QuatFrom64(r.Rotation).Unit()
	switch part := &c.Parts[0]; {
	case r.Type.Searches() && r.HasCenter:
		position = vec.From64(r.Center)
	case r.Type.Searches():
	case shapes.Of(part.Shape.Type).IsMesh():
		position, rotation = vec.From64(part.Position), vec.QuatFrom64(part.Rotation)
	default:
		return 0
	}
	if rotation == vec.NoRotation {
		return position.Len()
	}
	for _, v := range mesh.Vertices {
		p := vec.From32(v)
		if distance := rotation.Rotate(p).Add(position).Sub(p).Len(); distance > moved { // an unused one may be NaN
			moved = distance
		}
	}
	return moved
}

// placedError adds to the error of a fit what moving and placing it have, and gives metres.
func placedError(fit *Fit, off, stretch float64, parts []collider.Part) float64 {
	drift := 0.0
	for i := range parts {
		drift = max(drift, parts[i].Drift())
	}
	return float64((off+fit.moved)*stretch) + drift
}

// FitError bounds how far the placed parts of a collider are from its mesh, and says how far its fit
// is allowed to be, in metres. Under a scale that differs by direction, both go by the largest.
// The first call for a job measures it.
func (s *Scene) FitError(resolved *resolve.Scene, c *resolve.Collider, parts []collider.Part) (off, allowed float64) {
	fit := &s.Fits[c.Job]
	off = placedError(fit, fit.off(&resolved.Jobs[c.Job]), resolved.Stretch(c.Frame), parts)
	return off, tolerance(resolved, c, fit)
}

func tolerance(scene *resolve.Scene, c *resolve.Collider, fit *Fit) float64 {
	return cmp.Or(c.Spec.Settings.Float(keys.Tolerance), 0.01*fit.Diagonal*scene.Stretch(c.Frame))
}

// checkFit warns of a missed tolerance. A shape that was asked for by name, without
// a tolerance, answers only for what its vertex limit has cut off. None answers for
// a move, which was asked for, or for what placing adds, which engines need.
func (p *placer) checkFit(c *resolve.Collider, fit *Fit, parts []collider.Part) {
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
	stretch, allowed := p.resolved.Stretch(c.Frame), tolerance(p.resolved, c, fit)
	if off*stretch <= allowed*(1+2e-6) {
		return
	}
	// The whole error of a concave mesh is far more. That is no fault in a hull, and more vertices do not mend it.
	if fit.off(job) > 1.05*off {
		p.report(diag.LooseFit, c.Node, "the vertex limit cuts up to %.3g m off the hull, and the tolerance is %.3g m",
			off*stretch, allowed).Fix("raise collider.maxVertices or collider.tolerance")
		return
	}
	metres := placedError(fit, fit.off(job), stretch, parts)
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
	Node                     string
	Name                     string
	Prefab                   string
	Instances                int
	Requested                string
	Type                     string
	Parts                    int
	Boxes, Spheres, Capsules int // among the parts of a decomposition
	Vertices                 int
	Triangles                int
	Error                    float32 // in metres
	Tolerance                float32 // in metres
}

// ErrorFunc is FitError for the published shape, which a later stage may have changed.
type ErrorFunc func(c *resolve.Collider, parts []collider.Part) (off, allowed float64)

// Measure lists a scene's generated colliders, in the order of their first use.
func (s *Scene) Measure(resolved *resolve.Scene, errorOf ErrorFunc, workers *parallel.Workers) (rows []Generated) {
	workers.Each(len(s.Fits), func(j int) { s.Fits[j].off(&resolved.Jobs[j]) })
	rowOf := map[int32]int{} // by job
	for e := range s.Entities {
		for c, parts := range s.Entities[e].Colliders() {
			if len(resolved.Jobs[c.Job].Pieces) == 0 {
				continue
			}
			g := describe(resolved, errorOf, c, parts)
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

func describe(resolved *resolve.Scene, errorOf ErrorFunc, c *resolve.Collider, parts []collider.Part) Generated {
	off, allowed := errorOf(c, parts)
	vertices, triangles := Count(parts)
	g := Generated{
		Node:      resolved.Graph.Nodes[c.Node].Path,
		Name:      c.Spec.Name,
		Instances: 1,
		Requested: resolved.Jobs[c.Job].Request.Type.String(),
		Type:      typeOf(parts).String(),
		Parts:     len(parts),
		Vertices:  vertices,
		Triangles: triangles,
		Error:     finite32(off),
		Tolerance: finite32(allowed),
	}
	if len(parts) > 1 {
		g.Boxes = CountType(parts, collider.Box)
		g.Spheres = CountType(parts, collider.Sphere)
		g.Capsules = CountType(parts, collider.Capsule)
	}
	return g
}

// typeOf returns the type of all the parts, or Convex, which each of them is, if they differ.
func typeOf(parts []collider.Part) collider.Type {
	if first := parts[0].Shape.Type; CountType(parts, first) == len(parts) {
		return first
	}
	return collider.Convex
}

// CountType returns how many of the parts have a type.
func CountType(parts []collider.Part, t collider.Type) (count int) {
	for i := range parts {
		if parts[i].Shape.Type == t {
			count++
		}
	}
	return count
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
