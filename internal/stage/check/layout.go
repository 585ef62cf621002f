package check

import (
	"cmp"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/resolve"
)

// LayoutCodes lists the warnings about how nodes are arranged. They span entities, and Revise gives them all anew.
var LayoutCodes = []*diag.Code{diag.AnimatedStatic, diag.DoubledMesh, diag.BakedCopies, diag.SplitBody}

// Layout is what one look at each entity has picked out for the checks that span
// entities. It is kept, so that after an edit those need not go over the whole level.
type Layout struct {
	// movers has, for each node, the animated one at or above it, or graph.None. It is nil if none is.
	movers []int32
	// unevenGroups is the result of unevenAncestors, made on first use.
	unevenGroups []int32
	// These list colliders. They keep those of entities that a revision has replaced.
	animated, sheared []placed
	firstWithHash     map[uint64]placed
	sharedHashes      map[uint64][]placed
	// firstInstances lists the entities that are the first GPU instance of their node.
	firstInstances []int32
}

// placed is a collider of an entity.
type placed struct{ entity, index int32 }

func (c *checker) newLayout() *Layout {
	return &Layout{
		movers:        c.nearestAnimated(),
		firstWithHash: make(map[uint64]placed, len(c.entities)),
		sharedHashes:  map[uint64][]placed{},
	}
}

// checkLayout adds the entities from first on to a layout, and checks all of it.
func (c *checker) checkLayout(layout *Layout, first int) {
	for e := int32(first); int(e) < len(c.entities); e++ {
		if c.entities[e].Existence != resolve.ClientOnly {
			c.addToLayout(layout, e)
		}
	}
	c.checkAnimated(layout)
	c.checkDoubles(layout)
	c.checkBakedCopies(layout)
	c.checkSplitBodies(layout)
}

func (c *checker) addToLayout(layout *Layout, e int32) {
	entity, nodes := &c.entities[e], c.Resolved.Graph.Nodes
	if nodes[entity.Node].Instance == 1 {
		layout.firstInstances = append(layout.firstInstances, e)
	}
	for i := range entity.Colliders {
		p, from := placed{e, int32(i)}, &entity.Colliders[i]
		if layout.movers != nil && c.staysBehind(layout, p) {
			layout.animated = append(layout.animated, p)
		}
		if c.fitOf(p) == nil {
			continue
		}
		if build.IsSheared(&nodes[from.Frame].World.M) && !shapes.Of(c.fitOf(p).Parts[0].Shape.Type).Endless {
			layout.sheared = append(layout.sheared, p)
		}
		if from.Spec.Solid() && !c.Resolved.Flawed(from.Node) {
			layout.addHash(c.hashPlaced(p), p)
		}
	}
}

func (c *checker) colliderOf(p placed) *resolve.Collider {
	return &c.entities[p.entity].Colliders[p.index]
}

func (c *checker) fitOf(p placed) *collider.Collider {
	return c.Built.Fits[c.colliderOf(p).Job].Collider
}

func (c *checker) isReplaced(e int32) bool { return c.Resolved.Owner[c.entities[e].Node] != e }

// current returns the colliders of a list that no revision has replaced, in the order of a full run.
func (c *checker) current(list []placed) []placed {
	list = slices.DeleteFunc(slices.Clone(list), func(p placed) bool { return c.isReplaced(p.entity) })
	slices.SortFunc(list, func(a, b placed) int {
		return cmp.Or(cmp.Compare(c.entities[a.entity].Node, c.entities[b.entity].Node), cmp.Compare(a.index, b.index))
	})
	return list
}
