package write

import (
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"

	"ksbuild/internal/sys/jsonline"
	"ksbuild/internal/sys/parallel"
)

// document writes a JSON file whose long arrays are encoded in parallel. The first error sticks.
type document struct {
	w       io.Writer
	workers *parallel.Workers
	err     error
}

var lines = sync.Pool{New: func() any { return new(line) }}

func (d *document) write(text []byte) {
	if d.err == nil {
		_, d.err = d.w.Write(text)
	}
}

func (d *document) add(s string) { d.write([]byte(s)) }

func (d *document) end() error {
	d.add("\n}\n")
	return d.err
}

// table writes a top-level array with one item a line.
func table[T any](d *document, name string, items []T, write func(*line, *T)) {
	d.rows(name, len(items), func(l *line, i int) { write(l, &items[i]) })
}

func (d *document) rows(name string, count int, write func(l *line, i int)) {
	d.add(",\n\"" + name + "\":[")
	parallel.Stream(d.workers, count, func(lo, hi int) *line {
		l := lines.Get().(*line)
		l.Line = l.Line[:0]
		for i := lo; i < hi; i++ {
			if i == lo+32 { // by now the size of a row is known
				l.Line = slices.Grow(l.Line, len(l.Line)*(hi-i)/32*9/8)
			}
			if i > 0 {
				l.Raw(",")
			}
			l.Raw("\n")
			write(l, i)
		}
		return l
	}, func(l *line) {
		d.write(l.Line)
		lines.Put(l)
	})
	if count > 0 {
		d.add("\n")
	}
	d.add("]")
}

func anyValue[T any](l *line, v *T) { l.Value(v) }

// header writes the fields of a struct as top-level members, by their JSON tags.
func (d *document) header(h any) {
	separator := "{\n"
	for field, v := range reflect.ValueOf(h).Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
		if option == "omitempty" && v.Len() == 0 {
			continue
		}
		if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct {
			items := make([]any, v.Len())
			for i := range items {
				items[i] = v.Index(i).Interface()
			}
			table(d, name, items, anyValue)
			continue
		}
		l := jsonline.Line(separator + `"` + name + `":`)
		l.Value(v.Interface())
		d.write(l)
		separator = ",\n"
	}
}
