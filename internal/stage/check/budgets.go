package check

import (
	"fmt"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/resolve"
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

// excesses describes each limit of a budget that a cost is over.
func (c *checker) excesses(budget *keys.Budget, used cost) (messages []string) {
	settings := c.Authored.Declared.Project.Settings
	check := func(limit *keys.Key, used int64, noun string) {
		if settings.Get(limit) != nil && used > settings.Int(limit) {
			messages = append(messages, fmt.Sprintf("%d %s, and %s is %d", used, noun, limit.Path, settings.Int(limit)))
		}
	}
	check(budget.HullVertices, used.vertices, "hull vertices")
	check(budget.Parts, used.parts, "parts")
	check(budget.Triangles, used.triangles, "triangles")
	return messages
}

// checkColliderBudgets checks the colliders that the server gets, of the entities from first on, and returns their sum.
func (c *checker) checkColliderBudgets(first int) (total cost) {
	if !c.Authored.Declared.Project.Settings.Has(keys.Budgets) {
		return total
	}
	for e := first; e < len(c.built); e++ {
		for from, parts := range c.Cooked.Entities[e].Colliders() {
			if c.entities[e].Existence == resolve.ClientOnly || from.Spec.Existence == resolve.ClientOnly {
				continue
			}
			var own cost
			for i := range parts {
				own.add(&parts[i])
				total.add(&parts[i])
			}
			if c.Cooked.Detail(parts[0].Shape.Mesh).Scenery { // it is many colliders
				continue
			}
			for _, excess := range c.excesses(&keys.ColliderBudget, own) {
				c.Resolved.ReportNode(c.diags, diag.OverBudget, from.Node, "the collider has %s", excess)
			}
		}
	}
	return total
}

func (c *checker) checkSceneBudget(total cost) {
	for _, excess := range c.excesses(&keys.SceneBudget, total) {
		c.diags.Add(diag.OverBudget, c.file(), "the scene has %s", excess)
	}
}
