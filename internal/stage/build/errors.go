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
		var mesh *collider.Mesh
		var err error
		if !job.Request.Type.Searches() && job.Request.Type != collider.TriangleMesh {
			mesh, _, err = Mesh(job.Pieces)
		}
		if err == nil {
			f.measured.off, err = f.Collider.Measure(mesh)
		}
		if err != nil { // the file has changed since the fit, and this much is still known
			f.measured.off = f.Collider.Error
		}
	})
	return f.measured.off
}

// FitError returns how far a collider is from its mesh, and how far it is allowed to be, in metres.
// Under a scale that differs by axis, both go by the largest. The first call for a job measures it.
func FitError(scene *resolve.Scene, c *resolve.Collider, fit *Fit) (off, allowed float64) {
	return fit.off(&scene.Jobs[c.Job]) * scene.Stretch(c.Frame), tolerance(scene, c, fit)
}

func tolerance(scene *resolve.Scene, c *resolve.Collider, fit *Fit) float64 {
	return cmp.Or(c.Spec.Settings.Float(keys.Tolerance), 0.01*fit.Diagonal*scene.Stretch(c.Frame))
}

// checkFit warns of a missed tolerance. A shape that was asked for by name, without
// a tolerance, answers only for what its vertex limit has cut off.
func (p *placer) checkFit(c *resolve.Collider, fit *Fit) {
	job, off := &p.scene.Jobs[c.Job], fit.Collider.Error
	if fit.Diagonal == 0 {
		return
	}
	if job.Request.Type.Searches() || c.Spec.Settings.Get(keys.Tolerance) != nil {
		off = fit.off(job)
	}
	if off == 0 {
		return
	}
	metres, allowed := off*p.scene.Stretch(c.Frame), tolerance(p.scene, c, fit)
	if metres <= allowed*(1+2e-6) {
		return
	}
	fix := "use `collider: auto`, or raise collider.tolerance"
	if off <= fit.Collider.Error {
		fix = "raise collider.maxVertices or collider.tolerance"
	} else if job.Request.Type.Searches() {
		fix = "raise collider.maxParts or collider.tolerance"
	}
	n := &p.scene.Graph.Nodes[c.Node]
	p.diags.Add(diag.LooseFit, n.Place(), "the collider is up to %.3g m from its mesh, and the tolerance is %.3g m", metres, allowed).On(n.Path).Fix("%s", fix)
}

// Generated describes the colliders that share one fit to a mesh. It is part of the JSON report.
type Generated struct {
	// Node is the path of the one with the largest error for its tolerance. The rest is about that one.
	Node      string  `json:"node"`
	Name      string  `json:"name,omitempty"`
	Prefab    string  `json:"prefab,omitempty"`
	Instances int     `json:"instances"`
	Requested string  `json:"requested"`
	Type      string  `json:"type"`
	Parts     int     `json:"parts"`
	Vertices  int     `json:"vertices,omitempty"`
	Triangles int     `json:"triangles,omitempty"`
	Error     float32 `json:"error"`     // in metres
	Tolerance float32 `json:"tolerance"` // in metres
}

// Measure lists a scene's generated colliders, in the order of their first use.
func Measure(scene *resolve.Scene, fits []Fit, built []Entity, workers *parallel.Workers) (out []Generated) {
	workers.Each(len(fits), func(j int) { fits[j].off(&scene.Jobs[j]) })
	rows := make([]int, len(fits)) // each job's place in out, plus one
	for _, e := range built {
		for i := 0; i < len(e.From); {
			c := e.From[i]
			fit, job, parts := &fits[c.Job], &scene.Jobs[c.Job], e.PartsAt(i)
			if i += len(parts); len(job.Pieces) == 0 {
				continue
			}
			off, allowed := FitError(scene, c, fit)
			g := Generated{
				Node: scene.Graph.Nodes[c.Node].Path, Name: c.Spec.Name, Requested: job.Request.Type.String(),
				Type: parts[0].Shape.Type.String(), Parts: len(parts), Error: finite32(off), Tolerance: finite32(allowed),
			}
			g.Vertices, g.Triangles = Count(parts)
			if rows[c.Job] == 0 {
				out = append(out, g)
				rows[c.Job] = len(out)
			}
			row := &out[rows[c.Job]-1]
			if g.Instances = row.Instances; float64(g.Error)*float64(row.Tolerance) > 1.0001*float64(row.Error)*float64(g.Tolerance) {
				*row = g
			}
			row.Instances++
		}
	}
	return out
}

// finite32 keeps out infinity, which JSON does not have.
func finite32(x float64) float32 { return float32(min(x, 3e38)) }

// PartsAt returns the parts from index i on that belong to the same collider.
func (e *Entity) PartsAt(i int) []collider.Part {
	end := i + 1
	for end < len(e.From) && e.From[end] == e.From[i] {
		end++
	}
	return e.Parts[i:end]
}

// Count returns the size of the parts' meshes together.
func Count(parts []collider.Part) (vertices, triangles int) {
	for i := range parts {
		if m := parts[i].Shape.Mesh; m != nil {
			vertices, triangles = vertices+len(m.Vertices), triangles+len(m.Triangles)
		}
	}
	return vertices, triangles
}
