package draco

import (
	"errors"
	"fmt"
)

// Prediction methods.
const (
	predictNone          = -2
	predictDifference    = 0
	predictParallelogram = 1
	predictMulti         = 2 // the mean of all parallelograms
	predictConstrained   = 4 // the mean of those that the encoder chose
	predictTexture       = 5
	predictNormal        = 6
)

// Transforms, which say how a correction is applied to a prediction.
const (
	transformWrap                = 1
	transformOctahedron          = 2
	transformCanonicalOctahedron = 3
)

const maxParallelograms = 4

type prediction [maxWidth]int32

type predictor struct {
	*order           // nil in a sequential mesh
	method           int8
	transform, width int
	low, high        int32
	// creases has a stream for each number of parallelograms, saying which to leave out.
	creases [maxParallelograms]flags
	unread  [maxParallelograms]int
}

// read reads the data that follows the corrections.
func (p *predictor) read(r *reader) {
	switch p.method {
	case predictNone:
		return
	case predictDifference, predictParallelogram, predictMulti, predictNormal:
	case predictConstrained:
		for i := range p.creases {
			if p.unread[i] = r.varint(); p.unread[i] > 0 {
				p.creases[i] = r.flags()
			}
		}
	case predictTexture:
		r.int32()
		r.flags()
	default:
		r.failf("the prediction method %d is not known", p.method)
	}
	switch p.transform {
	case transformWrap, transformCanonicalOctahedron:
		p.low, p.high = r.int32(), r.int32()
	case transformOctahedron:
		r.int32()
	default:
		r.failf("the prediction transform %d is not known", p.transform)
	}
	if p.method == predictNormal {
		r.flags()
	}
}

// undo replaces corrections by the values that they stand for.
func (p *predictor) undo(values []int32) error {
	switch {
	case p.method == predictNone:
		return nil
	case p.method > predictConstrained || p.transform != transformWrap || p.low > p.high:
		return fmt.Errorf("the prediction method %d with transform %d does not suit this attribute", p.method, p.transform)
	}
	var guess prediction // the previous value, unless the mesh gives a better one
	span := p.high - p.low + 1
	for i := int32(0); int(i)*p.width < len(values); i++ {
		switch {
		case p.order == nil:
		case p.method == predictParallelogram:
			p.parallelogram(&guess, values, i, p.corners[i])
		case p.method != predictDifference:
			p.mean(&guess, values, i)
		}
		value := values[int(i)*p.width:][:p.width]
		for k, correction := range value {
			v := min(max(guess[k], p.low), p.high) + correction
			if v > p.high {
				v -= span
			} else if v < p.low {
				v += span
			}
			value[k], guess[k] = v, v
		}
	}
	if min(p.unread[0], p.unread[1], p.unread[2], p.unread[3]) < 0 {
		return errors.New("it has too few crease flags")
	}
	return nil
}

// parallelogram predicts value i from the face opposite c, if all of that face's values come earlier.
func (p *predictor) parallelogram(out *prediction, values []int32, i, c int32) bool {
	if c = p.opposite[c]; c == none {
		return false
	}
	far, left, right := p.value[p.vertex[c]], p.value[p.vertex[next(c)]], p.value[p.vertex[previous(c)]]
	if uint32(far) >= uint32(i) || uint32(left) >= uint32(i) || uint32(right) >= uint32(i) {
		return false
	}
	for k := range p.width {
		out[k] = values[int(left)*p.width+k] + values[int(right)*p.width+k] - values[int(far)*p.width+k]
	}
	return true
}

// mean predicts value i from several parallelograms, or leaves out as it is.
func (p *predictor) mean(out *prediction, values []int32, i int32) {
	var sum prediction
	var used int32
	add := func(one *prediction) {
		for k, v := range one {
			sum[k] += v
		}
		used++
	}
	var found [maxParallelograms]prediction
	if p.method == predictMulti {
		p.fan(p.corners[i], func(c int32) {
			if p.parallelogram(&found[0], values, i, c) {
				add(&found[0])
			}
		})
	} else {
		n := p.candidates(&found, values, i)
		for k := range n {
			if p.unread[n-1]--; !p.creases[n-1].next() {
				add(&found[k])
			}
		}
	}
	for k := 0; k < p.width && used > 0; k++ {
		out[k] = sum[k] / used
	}
}

// candidates finds parallelograms to the left of value i's corner, and past a boundary to its right.
func (p *predictor) candidates(found *[maxParallelograms]prediction, values []int32, i int32) (n int) {
	start, leftward := p.corners[i], true
	for c := start; c != none && n < len(found); {
		if p.parallelogram(&found[n], values, i, c) {
			n++
		}
		if !leftward {
			c = p.swingRight(c)
		} else if c = p.swingLeft(c); c == none {
			c, leftward = p.swingRight(start), false
		}
		if c == start {
			break
		}
	}
	return n
}
