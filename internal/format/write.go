package format

import (
	"cmp"
	"io"
	"reflect"
	"slices"
	"sync"
	"unsafe"

	"ksbuild/internal/sys/parallel"
)

// Write writes a published file. Each key of the file and each item of its tables
// has a line of its own, so that it diffs well. The workers, which may be nil, encode
// the tables in chunks.
func Write[T any](w io.Writer, file *T, workers *parallel.Workers) error {
	t := Of[T]()
	d := &document{w: w, workers: workers}
	separator := "{\n"
	for _, f := range t.Fields {
		if leftOut := omission(t, f); leftOut != nil && leftOut(unsafe.Pointer(file)) {
			continue
		}
		d.text(separator + `"` + f.Key + `":`)
		separator = ",\n"
		value := f.In(reflect.ValueOf(file).Elem())
		switch isList := f.Type.Kind == List; {
		case isList && value.Len() == 0:
			d.text("[]")
		case isList && f.Type.Item.Kind == Object:
			d.table(value, encoderOf(f.Type.Item, f.std))
		default:
			out := new(buffer)
			encoderOf(f.Type, f.std)(out, value.Addr().UnsafePointer())
			d.flush(out)
		}
	}
	d.text("\n}\n")
	return d.err
}

// document is a file being written. The first error sticks.
type document struct {
	w       io.Writer
	workers *parallel.Workers
	err     error
}

func (d *document) write(data []byte) {
	if d.err == nil {
		_, d.err = d.w.Write(data)
	}
}

func (d *document) text(s string) { d.write([]byte(s)) }

func (d *document) flush(out *buffer) {
	d.err = cmp.Or(d.err, out.err)
	d.write(out.Line)
}

var buffers = sync.Pool{New: func() any { return new(buffer) }}

// sampleRows is how many rows of a chunk show how much room the rest will take.
const sampleRows = 32

func (d *document) table(rows reflect.Value, encode encoder) {
	first, size := rows.UnsafePointer(), rows.Type().Elem().Size()
	encodeChunk := func(lo, hi int) *buffer {
		out := buffers.Get().(*buffer)
		*out = buffer{Line: out.Line[:0]}
		for i := lo; i < hi; i++ {
			if i == lo+sampleRows {
				expected := len(out.Line) * (hi - i) / sampleRows
				out.Line = slices.Grow(out.Line, expected+expected/8)
			}
			if i > 0 {
				out.Raw(",")
			}
			out.Raw("\n")
			encode(out, unsafe.Add(first, uintptr(i)*size))
		}
		return out
	}
	d.text("[")
	parallel.Stream(d.workers, rows.Len(), encodeChunk, func(out *buffer) {
		d.flush(out)
		buffers.Put(out)
	})
	d.text("\n]")
}
