package preview

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// Cut says what is taken off the top of a scene, so that its rooms can be seen.
type Cut struct {
	// AtHeight cuts at Height, in metres. Without it, the cut is just below the lowest ceilings.
	AtHeight bool
	Height   float64
}

const (
	planSide     = 512 // columns along the longer side of a plan
	mostCrossing = 8   // surfaces that a column remembers
	headroom     = 1.8 // metres of air between a floor and a ceiling
)

// surfaceCrossing is where a column passes through a surface.
type surfaceCrossing struct {
	height  float32
	object  int32
	facesUp bool
}

// plan has the lowest surfaces above each point of a grid on the ground, from the bottom up.
type plan struct {
	columns [][]surfaceCrossing
	origin  vec.V3
	spacing float64
}

// apply returns the objects without what is above the cut, and its height. Open ground, such
// as a hill that is higher than the roof, stays whole. found is false if there is no ceiling to go by.
func (c Cut) apply(objects []object) (rest []object, height float64, found bool) {
	ceilings, isGround := newPlan(objects).survey(len(objects))
	height = c.Height
	if !c.AtHeight {
		if len(ceilings) == 0 {
			return objects, 0, false
		}
		height = belowCeilings(ceilings)
	}
	for i, o := range objects {
		if !isGround[i] {
			o = o.below(height)
		}
		if len(o.Triangles) > 0 {
			rest = append(rest, o)
		}
	}
	return rest, height, true
}

// belowCeilings returns a round height that is under all but the lowest ceilings, which are those of doorways.
func belowCeilings(ceilings []float32) float64 {
	const margin = 0.2
	slices.Sort(ceilings)
	return math.Floor((float64(ceilings[len(ceilings)/10])-margin)*10) / 10
}

func newPlan(objects []object) *plan {
	above := looking(vec.V3{Y: 1})
	above.fit(objects, planSide, planSide)
	p := &plan{columns: make([][]surfaceCrossing, planSide*planSide), spacing: 1 / above.Scale}
	p.origin = above.Centre.Sub(vec.One.Scale(p.spacing * planSide / 2))
	for i := range objects {
		o := &objects[i]
		if o.Translucent {
			continue
		}
		points, isMirrored := o.inWorld(), o.transform().M.Det() < 0
		for _, t := range o.Triangles {
			if isMirrored {
				t[1], t[2] = t[2], t[1]
			}
			p.add(points[t[0]], points[t[1]], points[t[2]], int32(i))
		}
	}
	return p
}

// add records a triangle in the columns that pass through it.
func (p *plan) add(a, b, c vec.V3, object int32) {
	normal := b.Sub(a).Cross(c.Sub(a))
	if normal.Y == 0 {
		return
	}
	inGrid := func(v vec.V3) vec.V3 {
		return vec.V3{X: (v.X - p.origin.X) / p.spacing, Y: (v.Z - p.origin.Z) / p.spacing, Z: v.Y}
	}
	scan(inGrid(a), inGrid(b), inGrid(c), planSide, planSide, func(x, y int, height float64) {
		column := p.columns[y*planSide+x]
		next := surfaceCrossing{float32(height), object, normal.Y > 0}
		place := slices.IndexFunc(column, func(old surfaceCrossing) bool { return old.isAbove(next) })
		if place < 0 {
			place = len(column)
		}
		column = slices.Insert(column, place, next)
		p.columns[y*planSide+x] = column[:min(len(column), mostCrossing)]
	})
}

// isAbove puts the bottom of a wall after the floor that it stands on.
func (c surfaceCrossing) isAbove(other surfaceCrossing) bool {
	const touching = 0.001
	if math.Abs(float64(c.height-other.height)) < touching {
		return other.facesUp && !c.facesUp
	}
	return c.height > other.height
}

// survey returns the height of the lowest ceiling in each column that has one. An object is
// ground if it is the lowest surface somewhere, and is nowhere a ceiling or an underside.
func (p *plan) survey(objects int) (ceilings []float32, isGround []bool) {
	isGround, isOverhead := make([]bool, objects), make([]bool, objects)
	for _, column := range p.columns {
		hasCeiling := false
		for i, c := range column {
			isCeiling := i > 0 && column[i-1].facesUp && c.height-column[i-1].height >= headroom
			if isCeiling && !hasCeiling {
				hasCeiling = true
				ceilings = append(ceilings, c.height)
			}
			isGround[c.object] = isGround[c.object] || i == 0
			isOverhead[c.object] = isOverhead[c.object] || isCeiling || !c.facesUp
		}
	}
	for i := range isGround {
		isGround[i] = isGround[i] && !isOverhead[i]
	}
	return ceilings, isGround
}

func (o *object) inWorld() []vec.V3 {
	to, points := o.transform(), make([]vec.V3, len(o.Vertices))
	for i, v := range o.Vertices {
		points[i] = to.Apply(vec.From32(v))
	}
	return points
}

// below returns the part of an object that is under a height.
func (o object) below(height float64) object {
	points := o.inWorld()
	isAbove := func(p vec.V3) bool { return p.Y > height }
	if !slices.ContainsFunc(points, isAbove) {
		return o
	}
	part := object{Colour: o.Colour, Translucent: o.Translucent}
	for _, t := range o.Triangles {
		first := uint32(len(part.Vertices))
		for k := range t {
			from, to := points[t[k]], points[t[(k+1)%3]]
			if !isAbove(from) {
				part.Vertices = append(part.Vertices, from.To32())
			}
			if isAbove(from) != isAbove(to) {
				part.Vertices = append(part.Vertices, mix(from, to, (height-from.Y)/(to.Y-from.Y)).To32())
			}
		}
		for last := first + 2; last < uint32(len(part.Vertices)); last++ {
			part.Triangles = append(part.Triangles, [3]uint32{first, last - 1, last})
		}
	}
	return part
}
