package gltf

import "slices"

// Skin is the Geometry of a skinned node, with the joints that move each vertex.
type Skin struct {
	Geometry
	// Weights has a list for each vertex. Its shares are not zero, and add up to 1.
	// A vertex that no joint moves has an empty one.
	Weights [][]Weight
}

// Weight is how much a joint moves a vertex.
type Weight struct {
	Joint int32 // a position in the list that Joints returns
	Share float32
}

// Joints returns the nodes that are the joints of a node's skin, or nil if it is not Skinned.
// It reads no buffer. The list is the file's; do not modify it. The error is an *Error.
func (f *File) Joints(node int) ([]int32, error) {
	if !f.Skinned(node) {
		return nil, nil
	}
	index := f.deforms[node].skin
	if err := f.checkJoints(index); err != nil {
		return nil, err
	}
	return f.skins[index].joints, nil
}

// Skin is Geometry with weights. The vertices and the triangles are the same, in the same order.
func (f *File) Skin(node int) (*Skin, error) {
	s := &Skin{}
	g, err := (&meshBuilder{f: f, weighted: s}).readNode(node)
	if err != nil {
		return nil, err
	}
	s.Geometry = *g
	return s, nil
}

// addWeights appends the weights of the vertices that used marks. from is nil for a node without a skin.
func (s *Skin) addWeights(from influences, used []uint32) {
	var block []Weight
	for vertex, mark := range used {
		if mark == 0 {
			continue
		}
		if room := 4*len(from) + 1; cap(block)-len(block) < room {
			block = make([]Weight, 0, 1024*room)
		}
		start := len(block)
		if from != nil {
			block = from.appendShares(block, vertex)
		}
		s.Weights = append(s.Weights, slices.Clip(block[start:]))
	}
}
