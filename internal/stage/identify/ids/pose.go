package ids

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// The lock holds only a hash of each pose, so it cannot be asked what lies near one.
// A node whose pose is not there tries the hashes of the steps around it instead.
const (
	// Positions match within a millimetre. Far from the origin they match within the
	// error that a change of parent leaves in 32-bit floats, up to a limit, in metres.
	positionTolerance = 0.001
	floatError        = 5e-7
	widestTolerance   = 0.005
	// axisTolerance is for the rotation and the scale, which have no such error to speak of.
	axisTolerance = 2e-5
	mostNearPoses = 4096
	// overChance is how many times more matches there must be than 32-bit hashes give by chance.
	overChance = 1000
)

// PoseFingerprint hashes a world transform in steps of about a millimetre, and a
// thousandth of a unit of scale. The steps' edges lie away from round numbers, so
// that export noise seldom crosses one.
func PoseFingerprint(world vec.Affine) uint32 {
	hash := mix(mix(mix(mix(0, world.M.X), world.M.Y), world.M.Z), world.T)
	return uint32(hash >> 32)
}

var originPose = PoseFingerprint(vec.Identity)

func mix(hash uint64, v vec.V3) uint64 { return mixSteps(hash, step(v.X), step(v.Y), step(v.Z)) }

func mixSteps(hash, x, y, z uint64) uint64 {
	hash += x*0x9e3779b97f4a7c15 + y*0xc2b2ae3d27d4eb4f + z*0x165667b19e3779f9
	return (hash ^ hash>>29) * 0xd6e8feb86659fd93
}

// step rounds x by adding a number so large that no fraction is left. Converting
// to an integer instead would differ between processors when x is out of range.
func step(x float64) uint64 { return math.Float64bits(float64(x*1024) + 0.13 + 0x1.8p52) }

// stepsNear returns the first and the last step within a distance of x.
func stepsNear(x, distance float64) (first, last uint64) {
	if !(math.Abs(x) < 1e9) { // neighbouring steps no longer have neighbouring numbers
		return 0, 0
	}
	return step(x - distance), step(x + distance)
}

// nearPoses lists the fingerprints of the poses around one. It keeps its memory between calls.
type nearPoses struct {
	hashes, spare []uint64
	poses         []uint32
}

func (p *nearPoses) of(world vec.Affine) []uint32 {
	p.hashes = append(p.hashes[:0], 0)
	p.mix(world.M.X, axisTolerance)
	p.mix(world.M.Y, axisTolerance)
	p.mix(world.M.Z, axisTolerance)
	tolerance := max(positionTolerance, float64(floatError*world.T.Len()))
	p.mix(world.T, min(tolerance, widestTolerance))

	p.poses = p.poses[:0]
	for _, hash := range p.hashes {
		p.poses = append(p.poses, uint32(hash>>32))
	}
	return p.poses
}

// mix continues each hash in every way that a vector near v would.
func (p *nearPoses) mix(v vec.V3, tolerance float64) {
	firstX, lastX := stepsNear(v.X, tolerance)
	firstY, lastY := stepsNear(v.Y, tolerance)
	firstZ, lastZ := stepsNear(v.Z, tolerance)
	next := p.spare[:0]
	for _, hash := range p.hashes {
		for x := firstX; x <= lastX && len(next) < mostNearPoses; x++ {
			for y := firstY; y <= lastY; y++ {
				for z := firstZ; z <= lastZ; z++ {
					next = append(next, mixSteps(hash, x, y, z))
				}
			}
		}
	}
	p.spare = p.hashes
	p.hashes = next
}

// look is what the lock knows of an object apart from its path.
type look struct{ pose, mesh uint32 }

func (r *record) look() look { return look{r.pose, r.mesh} }

// isPlaced is false for an empty node at the origin, since those all look alike.
func (l look) isPlaced() bool { return l != look{pose: originPose} }

// look returns a node's fingerprints. Its pose is that of a record, if one is within the tolerance.
func (m *Matching) look(n int32) look {
	node := &m.nodes[n]
	if pose, ok := m.snapped[n]; ok {
		return look{pose, node.Mesh}
	}
	return look{node.Pose, node.Mesh}
}

// snapPoses finds the unpaired nodes that only rounding keeps from looking like an unpaired record.
func (m *Matching) snapPoses() {
	missing := map[look]bool{}
	for i, n := range m.nodeOf {
		if r := &m.lock.records[i]; n == none && !r.retired {
			missing[r.look()] = true
		}
	}
	if len(missing) == 0 {
		return
	}
	var strangers []int32
	for n := range int32(len(m.nodes)) {
		if m.recordOf[n] != none {
			continue
		}
		if _, known := missing[m.look(n)]; known {
			missing[m.look(n)] = false
		} else {
			strangers = append(strangers, n)
		}
	}
	missingByMesh := map[uint32]int{}
	for look, isMissing := range missing {
		if isMissing {
			missingByMesh[look.mesh]++
		}
	}

	var near nearPoses
	var comparisons uint64
	found := map[int32]uint32{}
	for _, n := range strangers {
		node := &m.nodes[n]
		if missingByMesh[node.Mesh] == 0 {
			continue
		}
		for _, pose := range near.of(*node.World) {
			comparisons += uint64(missingByMesh[node.Mesh])
			if missing[look{pose, node.Mesh}] {
				found[n] = pose
				break
			}
		}
	}
	// When a whole large level moves, billions of hashes are compared, and a few are equal.
	byChance := float64(comparisons) / (1 << 32)
	if float64(len(found)) >= overChance*byChance {
		m.snapped = found
	}
}
