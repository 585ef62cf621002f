package check

import (
	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/build"
)

// cost is what parts take from a budget.
type cost struct{ vertices, parts, triangles int64 }

func (c *cost) add(part *collider.Part) {
	c.parts++
	if s := &part.Shape; s.Type == collider.TriangleMesh {
		c.triangles += int64(len(s.Mesh.Triangles))
	} else if s.Mesh != nil {
		c.vertices += int64(len(s.Mesh.Vertices))
	}
}

// checkBudget reports each limit that a cost is over. entity is empty for the scene.
func (l *linter) checkBudget(b *keys.Budget, c cost, what string, place func() diag.Place, entity string) {
	for _, limit := range [...]struct {
		key  *keys.Key
		used int64
		noun string
	}{{b.HullVertices, c.vertices, "hull vertices"}, {b.Parts, c.parts, "parts"}, {b.Triangles, c.triangles, "triangles"}} {
		if settings := l.Project.Settings; settings.Get(limit.key) != nil && limit.used > settings.Int(limit.key) {
			l.diags.Add(diag.OverBudget, place(), "the %s has %d %s, and %s is %d", what, limit.used, limit.noun, limit.key.Path, settings.Int(limit.key)).On(entity)
		}
	}
}

// checkBudgets checks the colliders that the server gets, and then, if whole is set, their sum.
func (l *linter) checkBudgets(whole bool) {
	if !l.Project.Settings.Has(keys.Budgets) {
		return
	}
	var total cost
	for e := range l.built {
		if !l.Entities[e].ClientOnly {
			l.checkColliderBudgets(&l.built[e], &total)
		}
	}
	if whole {
		l.checkBudget(&keys.SceneBudget, total, "scene", func() diag.Place { return diag.Place{File: l.Source.Path} }, "")
	}
}

func (l *linter) checkColliderBudgets(e *build.Entity, total *cost) {
	var own cost
	for i, c := range e.From {
		if c.Spec.Existence == "client" {
			continue
		}
		own.add(&e.Parts[i])
		total.add(&e.Parts[i])
		if i+1 == len(e.From) || e.From[i+1] != c {
			n := &l.Graph.Nodes[c.Node]
			l.checkBudget(&keys.ColliderBudget, own, "collider", n.Place, n.Path)
			own = cost{}
		}
	}
}
