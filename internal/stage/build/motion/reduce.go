package motion

import (
	"ksbuild/internal/geom/keyframes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// budget is the error that dropping keys may cause. A tenth of what is promised is left for rounding.
var budget = threshold{distance: 0.9 * clearly.distance, angle: 0.9 * clearly.angle}

// shares counts the tracks that add to the error of a position, and of a rotation.
type shares struct{ distance, angle int }

func (s shares) plus(other shares) shares {
	return shares{s.distance + other.distance, s.angle + other.angle}
}

// reduce drops the keys that pivots do not need. Errors add up along a chain of pivots, and that
// of a rotation grows with the distance to what it swings. So each track gets an equal share of the
// budget of the longest chain that it is part of, and no pivot is further off than the budget.
func reduce(pivots []pivot) {
	own, below := make([]shares, len(pivots)), make([]shares, len(pivots))
	for i := len(pivots) - 1; i >= 0; i-- {
		p := &pivots[i]
		own[i] = p.shares()
		if p.parent == graph.None {
			continue
		}
		parent, chain, longest := &pivots[p.parent], own[i].plus(below[i]), &below[p.parent]
		parent.reach = max(parent.reach, p.furthestFrom(parent)+p.reach)
		parent.splitsBudget = parent.splitsBudget || p.splitsBudget
		*longest = shares{max(longest.distance, chain.distance), max(longest.angle, chain.angle)}
	}

	above := make([]shares, len(pivots))
	for i := range pivots {
		p := &pivots[i]
		if p.parent != graph.None {
			above[i] = above[p.parent].plus(own[p.parent])
		}
		chain := above[i].plus(own[i]).plus(below[i])
		distance := budget.distance / float64(max(chain.distance, 1))
		angle := budget.angle / float64(max(chain.angle, 1))
		if p.splitsBudget {
			distance, angle = distance/2, angle/2
		}
		if p.reach > 0 {
			angle = min(angle, distance/p.reach)
		}
		for k, t := range p.tracks {
			tolerance := distance
			if t.IsRotation {
				tolerance = angle
			}
			p.tracks[k].Track = new(keyframes.Reduce(*t.Track, tolerance))
		}
	}
}

// shares is for a pivot whose reach is final.
func (p *pivot) shares() (s shares) {
	var moves, turns bool
	for _, t := range p.tracks {
		moves = moves || !t.IsRotation
		turns = turns || t.IsRotation
	}
	if moves {
		s.distance++
	}
	if turns {
		s.angle++
	}
	if turns && p.reach > 0 {
		s.distance++
	}
	return s
}

// furthestFrom bounds the distance from a pivot's parent to the pivot, in any clip.
func (p *pivot) furthestFrom(parent *pivot) float64 {
	furthest := p.frame.T.Sub(parent.frame.T).Len()
	for _, t := range p.tracks {
		if !t.IsRotation {
			furthest = max(furthest, t.Spread(vec.Quat{}))
		}
	}
	return furthest
}

// reachOf returns how far from its entity a skeleton's keys can take a point of a hitbox.
func reachOf(skeleton *sceneconfig.Rig) (reach float64) {
	toPivot := make([]float64, len(skeleton.Pivots))
	for i, p := range skeleton.Pivots {
		toPivot[i] = vec.From32(p.Position).Len()
	}
	for _, clip := range skeleton.Clips {
		for _, t := range clip.Tracks {
			if t.Property != sceneconfig.PositionTrack {
				continue
			}
			for _, time := range t.Times {
				position := asVector(vec.QuatFrom64(t.Sample(float64(time))))
				toPivot[t.Pivot] = max(toPivot[t.Pivot], position.Len())
			}
		}
	}
	for i, p := range skeleton.Pivots {
		if p.Parent != sceneconfig.None {
			toPivot[i] += toPivot[p.Parent]
		}
	}
	for _, h := range skeleton.Hitboxes {
		reach = max(reach, toPivot[h.Bone]+(&boneHitbox{Hitbox: h}).reach())
	}
	return reach
}
