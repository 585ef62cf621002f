package motion

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/resolve"
)

// skeletonKey is a hash of all that decides a skeleton. It is equal for a prefab and its instances of one scale.
func (b *builder) skeletonKey(s *resolve.Skeleton, isMoved bool) [sha256.Size]byte {
	space := b.spaceOf(s)
	text := fmt.Appendf(nil, "%q %v %t %d %d %d %d",
		s.Clips, s.MinSize, isMoved, s.Filter, s.Material, len(s.Meshes), len(s.Bones))
	for _, mesh := range s.Meshes {
		text = b.appendNode(text, mesh.Node, space)
	}
	for _, node := range s.Bones {
		text = b.appendNode(text, node, space)
		text = append(text, b.nodes[node].Name()...)
		if spec := b.resolved.Spec(node); spec.Settings != nil {
			text = fmt.Appendf(text, "%#v", *spec.Hitbox)
		}
	}
	for _, node := range s.Movers {
		if n := &b.nodes[node]; n.IsAnimated() {
			text = b.appendNode(text, node, space)
			text = fmt.Appendf(text, "%q %d %d", n.Name(), n.Written().Source.Serial, n.Written().Index)
		}
	}
	return sha256.Sum256(text)
}

// appendNode appends which node of which file a node is, and its pose in a space.
func (b *builder) appendNode(text []byte, node int32, space vec.Affine) []byte {
	// Poses are rounded to this part of a metre, which is far above the noise of placing an instance.
	const steps = 1 << 24
	n := &b.nodes[node]
	text = binary.AppendUvarint(text, uint64(n.Source.Serial))
	text = binary.AppendVarint(text, int64(n.Index))
	if b.resolved.Owner[node] == resolve.LeftOut {
		return append(text, 0)
	}
	text = append(text, 1)
	for _, column := range n.World.Within(space).Columns() {
		for _, x := range column {
			// A float32 is often half a step exactly, so the cut is put elsewhere.
			text = binary.LittleEndian.AppendUint64(text, math.Float64bits(math.Floor(float64(x*steps)+0.3)))
		}
	}
	return text
}
