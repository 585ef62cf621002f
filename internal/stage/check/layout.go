package check

import (
	"cmp"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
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
	spots             *spotTable
	firstWithHash     map[uint64]placed // of those that share a spot
	sharedHashes      map[uint64][]placed
	// firstInstances lists the entities that are the first GPU instance of their node.
	firstInstances []int32
}

// placed is a collider of an entity.
type placed struct{ entity, index int32 }

func (c *checker) newLayout() *Layout {
	return &Layout{
		movers:        c.nearestAnimated(),
		firstWithHash: map[uint64]placed{},
		sharedHashes:  map[uint64][]placed{},
	}
}

// checkLayout adds the entities from first on to a layout, and checks all of it.
func (c *checker) checkLayout(layout *Layout, first int) {
	chunks := parallel.Chunks(c.Workers, len(c.entities)-first, func(lo, hi int) *picks {
		out := &picks{solid: make([]spot, 0, hi-lo)}
		for e := first + lo; e < first+hi; e++ {
			if c.entities[e].Existence != resolve.ClientOnly {
				c.pick(layout, int32(e), out)
			}
		}
		return out
	})
	if layout.spots == nil {
		solids := 0
		for _, chunk := range chunks {
			solids += len(chunk.solid)
		}
		layout.spots = newSpotTable(solids)
	}
	for _, chunk := range chunks {
		layout.animated = append(layout.animated, chunk.animated...)
		layout.sheared = append(layout.sheared, chunk.sheared...)
		layout.firstInstances = append(layout.firstInstances, chunk.firstInstances...)
		for _, s := range chunk.solid {
			c.addSolid(layout, s)
		}
	}
	c.checkAnimated(layout)
	c.checkDoubles(layout)
	c.checkBakedCopies(layout)
	c.checkSplitBodies(layout)
}

// picks is what a range of entities adds to a Layout.
type picks struct {
	animated, sheared []placed
	solid             []spot
	firstInstances    []int32
}

// pick notes what the layout needs of an entity. It only reads the layout.
func (c *checker) pick(layout *Layout, e int32, out *picks) {
	entity, nodes := &c.entities[e], c.Resolved.Graph.Nodes
	if nodes[entity.Node].Instance == 1 {
		out.firstInstances = append(out.firstInstances, e)
	}
	for i := range entity.Colliders {
		p, from := placed{e, int32(i)}, &entity.Colliders[i]
		if layout.movers != nil && c.staysBehind(layout, p) {
			out.animated = append(out.animated, p)
		}
		if c.fitOf(p) == nil {
			continue
		}
		world := &nodes[from.Frame].World
		if build.IsSheared(&world.M) && !shapes.Of(c.fitOf(p).Parts[0].Shape.Type).Endless {
			out.sheared = append(out.sheared, p)
		}
		if from.Spec.Solid() && !c.Resolved.Flawed(from.Node) {
			out.solid = append(out.solid, spot{p, hashPosition(world)})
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
