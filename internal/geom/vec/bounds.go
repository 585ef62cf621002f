package vec

// Bounds returns the corners of the box around the points, or zeros if there are none. A NaN reaches both.
func Bounds(points [][3]float32) (lo, hi V3) {
	if len(points) == 0 {
		return lo, hi
	}
	least, most := points[0], points[0]
	for i := range points {
		p := &points[i]
		// Few points widen the box, so a branch is cheaper than min and max.
		if p[0] >= least[0] && p[0] <= most[0] && p[1] >= least[1] && p[1] <= most[1] && p[2] >= least[2] && p[2] <= most[2] {
			continue
		}
		for axis, x := range p {
			least[axis], most[axis] = min(least[axis], x), max(most[axis], x)
		}
	}
	return From32(least), From32(most)
}

// Mean returns the mean of one or more points.
func Mean(points []V3) V3 {
	var sum V3
	for _, p := range points {
		sum = sum.Add(p)
	}
	return sum.Scale(1 / float64(len(points)))
}
