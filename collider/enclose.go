package collider

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// boxesAround returns a few boxes around a hull, the smallest first. The smallest is not always
// the closest: of a wall that is cut at a slant, only the box along its faces stays inside the mesh.
func boxesAround(m *Mesh, facets []facet) (boxes []Part) {
	const mostFaces, mostBoxes = 6, 6
	frames := []vec.M3{vec.Identity.M}
	add := func(y, toward vec.V3) {
		z := toward.Cross(y)
		if z.Len() < 0.1*toward.Len() {
			return
		}
		z = z.Unit()
		frame := nearestToUnturned(vec.M3{X: y.Cross(z), Y: y, Z: z})
		isSame := func(other vec.M3) bool {
			return other.X.Sub(frame.X).Len()+other.Y.Sub(frame.Y).Len() < 4*float32Noise
		}
		if !slices.ContainsFunc(frames, isSame) {
			frames = append(frames, frame)
		}
	}
	facets = facets[:min(len(facets), mostFaces)]
	for i, f := range facets {
		for _, other := range facets[i+1:] {
			add(f.normal, other.normal)
		}
		add(f.normal, f.edge)
	}
	tight := tightFrame(m.Vertices, m.Triangles)
	add(tight.Y, tight.X)

	for _, frame := range frames {
		box := boundsOf(m.Vertices, frame.Transpose())
		shape := Shape{Type: Box, Size: box.hi.Sub(box.lo).To32()}
		boxes = append(boxes, primitivePart(shape, frame.Apply(box.center()), frame))
	}
	// Rounding is no reason to turn a box.
	rank := func(p Part) float64 {
		if p.isTurned() {
			return float64(1.0001 * p.Volume())
		}
		return p.Volume()
	}
	slices.SortStableFunc(boxes, func(a, b Part) int { return cmp.Compare(rank(a), rank(b)) })
	return boxes[:min(len(boxes), mostBoxes)]
}

// nearestToUnturned renames a frame's axes so that it turns least.
func nearestToUnturned(frame vec.M3) vec.M3 {
	axes := []vec.V3{frame.X, frame.Y, frame.Z, frame.X.Neg(), frame.Y.Neg(), frame.Z.Neg()}
	y := slices.MaxFunc(axes, func(a, b vec.V3) int { return cmp.Compare(a.Y, b.Y) })
	axes = slices.DeleteFunc(axes, func(a vec.V3) bool { return a == y || a == y.Neg() })
	x := slices.MaxFunc(axes, func(a, b vec.V3) int { return cmp.Compare(a.X, b.X) })
	return vec.M3{X: x, Y: y, Z: x.Cross(y)}
}

func primitivePart(shape Shape, center vec.V3, frame vec.M3) Part {
	size := max(shape.Size[0], shape.Size[1], shape.Size[2], shape.Radius, shape.Height)
	return Part{
		Shape:    shape,
		Position: denoise(center, float32Noise*float64(size)).To64(),
		Rotation: snapRotation(frame.Quat()).To64(),
		Scale:    vec.One.To64(),
	}
}

// roundsAround returns spheres and capsules whose radii reach a hull's farthest corner.
func roundsAround(m *Mesh) []Part {
	body := integrate(m)
	rounds := []Part{sphereAround(m, body.center)}
	// A ball that has lost a slice to its neighbour has its corners on the sphere still, but not its middle.
	if center, ok := equidistant(m.Vertices, body.center); ok && center.Sub(body.center).Len() < diagonalOf(m) {
		rounds = append(rounds, sphereAround(m, center))
	}
	spreads, turn := body.spread.Eigen(1e-9)
	principal := turn.Mat()
	longest := principal.Z
	switch spreads.Largest() {
	case spreads.X:
		longest = principal.X
	case spreads.Y:
		longest = principal.Y
	}
	return append(rounds, capsulesAround(m, body.center, longest)...)
}

func sphereAround(m *Mesh, center vec.V3) Part {
	radius := 0.0
	for _, p := range m.Vertices {
		radius = max(radius, vec.From32(p).Sub(center).Len())
	}
	return primitivePart(Shape{Type: Sphere, Radius: float32(radius)}, center, vec.Identity.M)
}

// equidistant returns the centre of the sphere that fits some points by least squares. origin is near them.
func equidistant(points [][3]float32, origin vec.V3) (center vec.V3, ok bool) {
	var sum, moment vec.V3
	for _, p := range points {
		sum = sum.Add(vec.From32(p).Sub(origin))
	}
	mean := origin.Add(sum.Scale(1 / float64(len(points))))
	var spread vec.M3
	for _, p := range points {
		q := vec.From32(p).Sub(mean)
		spread = spread.Add(vec.Outer(q, 1))
		moment = moment.Add(q.Scale(q.Dot(q) / 2))
	}
	inverse, ok := vec.Affine{M: spread}.Inverse()
	return mean.Add(inverse.Apply(moment)), ok
}

// capsulesAround returns capsules on a line. Each end either holds the hull's corners, which suits
// one that is round or buried, or stops level with them, as the foot of a table's leg must.
func capsulesAround(m *Mesh, center, axis vec.V3) (capsules []Part) {
	if axis.Y < 0 {
		axis = axis.Neg()
	}
	split := func(p [3]float32) (along, out float64) {
		q := vec.From32(p).Sub(center)
		return q.Dot(axis), q.Cross(axis).Len()
	}
	radius, lowest, highest := 0.0, math.Inf(1), math.Inf(-1)
	for _, p := range m.Vertices {
		along, out := split(p)
		radius, lowest, highest = max(radius, out), min(lowest, along), max(highest, along)
	}
	bottom, top := lowest, highest
	for _, p := range m.Vertices {
		along, out := split(p)
		toTip := radius - math.Sqrt(float64(radius*radius)-float64(out*out))
		bottom, top = min(bottom, along-toTip), max(top, along+toTip)
	}
	frame := vec.Quat{X: axis.Z, Z: -axis.X, W: 1 + axis.Y}.Unit().Mat() // the least turn from Y
	for _, from := range slices.Compact([]float64{bottom, lowest}) {
		for _, to := range slices.Compact([]float64{top, highest}) {
			if to-from > 2*radius {
				shape := Shape{Type: Capsule, Radius: float32(radius), Height: float32(to - from)}
				capsules = append(capsules, primitivePart(shape, center.Add(axis.Scale((from+to)/2)), frame))
			}
		}
	}
	return capsules
}
