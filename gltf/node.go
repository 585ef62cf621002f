package gltf

import (
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/geom/vec"
)

func (p *parser) node() {
	s, f := &p.s, p.f
	if len(f.Nodes) == maxNodes {
		p.add(f.errorf(codeTooLarge, "/nodes", hintSplit, "there are more than %d nodes", maxNodes))
		f.Nodes = f.Nodes[:0] // the file is refused; what follows is only checked
	}
	if len(f.Nodes) == cap(f.Nodes) {
		p.growNodes()
	}
	f.Nodes = f.Nodes[:len(f.Nodes)+1]
	n := &f.Nodes[len(f.Nodes)-1]
	n.Parent, n.Mesh, n.Rotation[3], n.Scale = -1, -1, 1, [3]float64{1, 1, 1}
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "name":
			n.Name = p.name()
		case "mesh":
			n.Mesh = p.index()
		case "children":
			n.Children = p.indexList()
		case "translation":
			p.transform(n.Translation[:], 0, 0, 0)
		case "rotation":
			p.transform(n.Rotation[:], 0, 0, 0, 1)
			n.Rotation = vec.QuatFrom64(n.Rotation).Unit().To64()
		case "scale":
			p.transform(n.Scale[:], 1, 1, 1)
		case "matrix":
			if len(p.matrices) == 0 {
				p.matrices = make([][16]float64, min(len(f.Nodes), 512))
			}
			n.Matrix, p.matrices = &p.matrices[0], p.matrices[1:]
			p.transform(n.Matrix[:], 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
		case "extras":
			n.Extras = p.raw()
		case "extensions":
			before := *s
			if n.Extensions = p.raw(); strings.Contains(n.Extensions, extInstancing) {
				*s = before
				p.extension(func() { p.instancing(len(f.Nodes) - 1) }, extInstancing)
			}
		case "skin":
			p.deformOf(len(f.Nodes) - 1).skin = p.index()
		case "weights":
			p.deformOf(len(f.Nodes) - 1).weights = p.weights()
		}
	}
}

// sampleNodes is how many nodes are read before their number is guessed.
const sampleNodes = 512

// growNodes makes room for the nodes that are likely to follow. Growing by
// append would copy a large scene's nodes five times over.
func (p *parser) growNodes() {
	have, at := len(p.f.Nodes), p.s.Offset()
	more := max(have, sampleNodes)
	if have == 0 || p.guessing {
		p.nodesStart = at
	} else {
		// The rest of the text holds no more nodes than braces, and probably
		// no more than would fill it at their size so far.
		rest := p.text[at:]
		likely := len(rest) / max((at-p.nodesStart)/have*15/16, 16)
		more = min(max(likely, have/4), strings.Count(rest, "{")) + 1
	}
	p.f.Nodes = append(make([]Node, 0, min(have+more, maxNodes)), p.f.Nodes...)
}

// local returns the transform from the node's space to its parent's.
func (n *Node) local() vec.Affine {
	if n.Matrix != nil {
		return affine(n.Matrix)
	}
	return vec.TRS(vec.From64(n.Translation), vec.QuatFrom64(n.Rotation), vec.From64(n.Scale))
}

// label names a node or a mesh in a message.
func label(kind, name string, index int) string {
	if name == "" {
		return fmt.Sprintf("%s %d", kind, index)
	}
	return fmt.Sprintf("%s %.200q", kind, name)
}

func (f *File) nodeLabel(i int32) string { return label("node", f.Nodes[i].Name, int(i)) }

// outOfRange reports an index into one of the file's top-level arrays.
func (f *File) outOfRange(pointer, kind string, index int32, count int) *Error {
	return f.bad(pointer, "%s index %d is out of range: the file has %d", kind, index, count)
}

// checkNodes sets each node's parent and checks that the nodes form a forest.
func (p *parser) checkNodes() {
	f := p.f
	parents := slices.Repeat([]int32{-1}, len(f.Nodes)) // a compact copy, for the walks below
	for i := 0; i < len(f.Nodes) && !p.full(); i++ {
		n := &f.Nodes[i]
		if int(n.Mesh) >= len(f.Meshes) {
			p.add(f.outOfRange(fmt.Sprintf("/nodes/%d/mesh", i), "mesh", n.Mesh, len(f.Meshes)))
		}
		for k, child := range n.Children {
			if int(child) < len(parents) && parents[child] < 0 {
				parents[child], f.Nodes[child].Parent = int32(i), int32(i)
			} else if !p.full() {
				p.add(f.badChild(int32(i), k))
			}
		}
	}
	p.checkCycles(parents)
	p.checkScenes(parents, len(p.errs) == 0)
}

func (f *File) badChild(parent int32, k int) *Error {
	child, pointer := f.Nodes[parent].Children[k], fmt.Sprintf("/nodes/%d/children/%d", parent, k)
	switch {
	case int(child) >= len(f.Nodes):
		return f.outOfRange(pointer, "node", child, len(f.Nodes))
	case f.Nodes[child].Parent == parent:
		return f.bad(pointer, "%s is listed twice by its parent, %s", f.nodeLabel(child), f.nodeLabel(parent))
	}
	return f.bad(pointer, "%s has two parents, %s and %s", f.nodeLabel(child), f.nodeLabel(f.Nodes[child].Parent), f.nodeLabel(parent))
}

// checkCycles walks up from each node until it meets a root or an earlier walk.
func (p *parser) checkCycles(parents []int32) {
	walk := make([]int32, len(parents)) // which walk reached each node, from 1
	for i := 0; i < len(parents) && !p.full(); i++ {
		at, this := int32(i), int32(i+1)
		for at >= 0 && walk[at] == 0 {
			walk[at], at = this, parents[at]
		}
		if at >= 0 && walk[at] == this {
			p.add(p.f.errorf(codeCycle, fmt.Sprintf("/nodes/%d/children", parents[at]), "remove it from these children, or export the scene again",
				"%s is its own ancestor: the hierarchy has a cycle through %s", p.f.nodeLabel(at), p.f.nodeLabel(parents[at])))
		}
	}
}
