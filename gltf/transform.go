package gltf

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

// badTransform is a node whose translation, rotation, scale or matrix cannot be used.
type badTransform struct {
	node int
	err  *Error
}

// flatList matches a list of plain words, which need not be JSON: Python writes NaN and Infinity.
var flatList = regexp.MustCompile(`^\[[-+.,\w\s]*\]`)

// transform reads one member of a node's transform. If it is bad, that is noted, and out gets
// the values of none. The parse goes on, so that one run finds the file's other problems too.
func (p *parser) transform(out []float64, none ...float64) {
	s := &p.s
	if s.PlainFloats(out) {
		return
	}
	before := *s
	p.floats(out)
	err := s.Err()
	if err == nil || p.guessing {
		return
	}
	member, start := before.Key(), before.Offset()
	if list := flatList.FindString(p.text[start:]); list != "" {
		before.Pass(len(list))
	} else if before.Skip(); before.Err() != nil {
		return // there is no telling where the value ends
	}
	*s = before
	copy(out, none)

	bad := badTransform{node: len(p.f.Nodes) - 1}
	switch count := len(p.badTransforms); {
	case count < maxErrors:
		bad.err = p.scanError(err, fmt.Sprintf("/nodes/%d/%s", bad.node, member), start)
		bad.err.Hint = "correct the object's position, rotation and scale, and export the scene again"
	case count == maxErrors:
		bad.err = p.f.bad("", "there are more bad transforms than these %d", maxErrors)
	default:
		bad.err = p.badTransforms[maxErrors].err
	}
	p.badTransforms = append(p.badTransforms, bad)
}

// reportTransforms hands the bad transforms to the caller's function. Without one,
// or if the file is refused anyway, they join its errors.
func (p *parser) reportTransforms(report func(node int, err error)) {
	if report != nil && len(p.errs) == 0 {
		for _, bad := range p.badTransforms {
			report(bad.node, bad.err)
		}
		return
	}
	for _, bad := range p.badTransforms {
		p.add(bad.err)
	}
}

// floats fills out from an array of just that length.
func (p *parser) floats(out []float64) {
	s := &p.s
	start, n := s.Offset(), 0
	for s.Array(); s.Next(); n++ {
		at := s.Offset()
		if strings.HasPrefix(p.text[at:], "null") {
			s.Fail(at, "expected a finite number, found null, which is how JavaScript writes NaN")
		}
		x := s.Float()
		if math.Abs(x) > math.MaxFloat32 {
			s.Fail(at, fmt.Sprintf("%g is not finite as a 32-bit number", x))
		}
		if n < len(out) {
			out[n] = x
		}
	}
	if n != len(out) {
		s.Fail(start, fmt.Sprintf("expected %d numbers, found %d", len(out), n))
	}
}
