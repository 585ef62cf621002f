// Package meshopt decodes the buffer views of EXT_meshopt_compression and
// KHR_meshopt_compression, as the appendices of the latter specify them.
package meshopt

import (
	"errors"
	"fmt"
)

// Format describes a compressed view, in the words of the extension.
type Format struct {
	Mode          string // ATTRIBUTES, TRIANGLES or INDICES
	Filter        string // NONE or "", OCTAHEDRAL, QUATERNION, EXPONENTIAL or COLOR
	Count, Stride int
}

var (
	errShort = errors.New("the data ends early")
	errLong  = errors.New("there are bytes left over")
)

// Decode fills out, which has Count * Stride bytes. The caller limits that product: it can be a thousand times len(data).
func Decode(out, data []byte, f Format) error {
	filter, err := f.filter()
	switch {
	case err != nil:
		return err
	case len(data) == 0:
		return errShort
	case f.Mode == "ATTRIBUTES" && f.Stride > 0 && f.Stride <= maxStride && f.Stride%4 == 0:
		err := decodeAttributes(out, data, f.Count, f.Stride)
		if err == nil && filter != nil {
			filter(out, f.Stride)
		}
		return err
	case filter != nil || f.Stride != 2 && f.Stride != 4:
	case f.Mode == "TRIANGLES" && f.Count%3 == 0:
		return decodeTriangles(out, data, f.Count, f.Stride)
	case f.Mode == "INDICES":
		return decodeSequence(out, data, f.Count, f.Stride)
	}
	return fmt.Errorf("mode %.20q does not allow this filter with %d elements of %d bytes", f.Mode, f.Count, f.Stride)
}

func (f Format) filter() (func(data []byte, stride int), error) {
	switch four := f.Stride == 4 || f.Stride == 8; {
	case f.Filter == "" || f.Filter == "NONE":
		return nil, nil
	case f.Filter == "OCTAHEDRAL" && four:
		return octahedral, nil
	case f.Filter == "QUATERNION" && f.Stride == 8:
		return quaternion, nil
	case f.Filter == "EXPONENTIAL":
		return exponential, nil
	case f.Filter == "COLOR" && four:
		return color, nil
	}
	return nil, fmt.Errorf("there is no filter %.20q for elements of %d bytes", f.Filter, f.Stride)
}

func badHeader(header byte) error { return fmt.Errorf("the header byte %#x is not known", header) }

func unzigzag(v uint32) uint32 { return v>>1 ^ -(v & 1) }
