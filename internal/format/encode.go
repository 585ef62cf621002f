package format

import (
	"cmp"
	"encoding/json"
	"reflect"
	"unsafe"

	"ksbuild/internal/sys/jsonline"
)

// buffer is JSON being written, and the first value that could not be.
type buffer struct {
	jsonline.Line
	err error
}

// encoder writes the value at p. It takes an address because it runs for each of an
// entity's thirty fields, and most of them need only a comparison with the default.
type encoder func(out *buffer, p unsafe.Pointer)

func encoderOf(t *Type, std bool) encoder {
	if std {
		return stdEncoder(t)
	}
	switch t.Kind {
	case Bool:
		return func(out *buffer, p unsafe.Pointer) { out.Bool(*(*bool)(p)) }
	case Integer:
		return integerEncoder(t)
	case Float:
		return func(out *buffer, p unsafe.Pointer) { out.Float(*(*float32)(p)) }
	case Text:
		return func(out *buffer, p unsafe.Pointer) { out.Text(*(*string)(p)) }
	case Raw:
		return encodeRaw
	case Tuple:
		return tupleEncoder(t)
	case List:
		return listEncoder(t, "")
	case Optional:
		return optionalEncoder(t)
	case Object:
		return objectEncoder(t)
	default: // encoding/json sorts a map's keys
		return stdEncoder(t)
	}
}

func stdEncoder(t *Type) encoder {
	return func(out *buffer, p unsafe.Pointer) {
		data, err := json.Marshal(reflect.NewAt(t.Go, p).Interface())
		out.Line = append(out.Line, data...)
		out.err = cmp.Or(out.err, err)
	}
}

func integerEncoder(t *Type) encoder {
	switch t.Go.Kind() {
	case reflect.Uint32:
		return encodeInteger[uint32]
	case reflect.Int32:
		return encodeInteger[int32]
	case reflect.Int64:
		return encodeInteger[int64]
	default:
		return encodeInteger[int]
	}
}

func encodeInteger[T int | int32 | int64 | uint32](out *buffer, p unsafe.Pointer) {
	out.Int(int64(*(*T)(p)))
}

func encodeRaw(out *buffer, p unsafe.Pointer) {
	raw := *(*json.RawMessage)(p)
	if len(raw) == 0 {
		out.Raw("null")
		return
	}
	out.Line = append(out.Line, raw...)
}

// itemsEncoder writes a list whose items lie in a row from first. lead goes before each.
func itemsEncoder(item *Type, lead string) func(out *buffer, first unsafe.Pointer, count int) {
	encode, size := encoderOf(item, false), item.Go.Size()
	return func(out *buffer, first unsafe.Pointer, count int) {
		out.Raw("[")
		for i := range count {
			if i > 0 {
				out.Raw(",")
			}
			if lead != "" {
				out.Raw(lead)
			}
			encode(out, unsafe.Add(first, uintptr(i)*size))
		}
		out.Raw("]")
	}
}

func tupleEncoder(t *Type) encoder {
	count := t.Go.Len()
	if t.Item.Kind == Float {
		return func(out *buffer, p unsafe.Pointer) { out.Floats(unsafe.Slice((*float32)(p), count)) }
	}
	encodeItems := itemsEncoder(t.Item, "")
	return func(out *buffer, p unsafe.Pointer) { encodeItems(out, p, count) }
}

func listEncoder(t *Type, lead string) encoder {
	encodeItems := itemsEncoder(t.Item, lead)
	return func(out *buffer, p unsafe.Pointer) {
		list := sliceAt(p)
		encodeItems(out, unsafe.Pointer(unsafe.SliceData(list)), len(list))
	}
}

// sliceAt gives the address and the length of a slice of any type. Its items are not to be read as bytes.
func sliceAt(p unsafe.Pointer) []byte { return *(*[]byte)(p) }

// pointerAt gives the value of a pointer of any type.
func pointerAt(p unsafe.Pointer) unsafe.Pointer { return *(*unsafe.Pointer)(p) }

func optionalEncoder(t *Type) encoder {
	encode := encoderOf(t.Item, false)
	return func(out *buffer, p unsafe.Pointer) {
		if pointerAt(p) == nil {
			out.Raw("null")
			return
		}
		encode(out, pointerAt(p))
	}
}

// member writes one field of an object.
type member struct {
	label   string // the key with its quotes and colon, after a comma
	offset  uintptr
	leftOut test // takes the object; nil for never
	encode  encoder
}

func memberOf(object *Type, f *Field) member {
	m := member{label: `,"` + f.Key + `":`, offset: f.offset, leftOut: omission(object, f)}
	if f.lines {
		m.encode = listEncoder(f.Type, "\n")
	} else {
		m.encode = encoderOf(f.Type, f.std)
	}
	if f.holder != nil {
		encode := m.encode
		m.offset = f.holder.offset
		m.encode = func(out *buffer, p unsafe.Pointer) { encode(out, unsafe.Add(pointerAt(p), f.offset)) }
	}
	return m
}

func objectEncoder(t *Type) encoder {
	members := make([]member, len(t.Fields))
	for i, f := range t.Fields {
		members[i] = memberOf(t, f)
	}
	return func(out *buffer, object unsafe.Pointer) {
		start := len(out.Line)
		for i := range members {
			m := &members[i]
			if m.leftOut != nil && m.leftOut(object) {
				continue
			}
			out.Raw(m.label)
			m.encode(out, unsafe.Add(object, m.offset))
		}
		if len(out.Line) == start {
			out.Raw("{}")
			return
		}
		out.Line[start] = '{' // in place of the first comma
		out.Raw("}")
	}
}
