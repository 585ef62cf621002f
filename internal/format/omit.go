package format

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// test asks something of the struct at an address.
type test func(object unsafe.Pointer) bool

// omission returns the test for leaving a field out of an object, or nil if it is always written.
func omission(object *Type, f *Field) test {
	if f.holder == nil {
		return ownOmission(object, f)
	}
	leftOut, offset := ownOmission(f.holder.Type.Item, f), f.holder.offset
	return func(object unsafe.Pointer) bool {
		inner := pointerAt(unsafe.Add(object, offset))
		return inner == nil || leftOut != nil && leftOut(inner)
	}
}

// ownOmission is omission in the struct that declares the field.
func ownOmission(object *Type, f *Field) test {
	var atDefault test
	if f.Omitted {
		atDefault = defaultTest(f)
	}
	if len(f.when) == 0 {
		return atDefault
	}
	conditions := make([]test, len(f.when))
	for i, condition := range f.when {
		conditions[i] = conditionTest(object, condition)
	}
	return func(object unsafe.Pointer) bool {
		for _, holds := range conditions {
			if holds(object) {
				return atDefault != nil && atDefault(object)
			}
		}
		return true
	}
}

// conditionTest reads one term of a `when` tag: KEY=WORD, or KEY for a value that is not its default.
func conditionTest(object *Type, condition string) test {
	key, word, hasWord := strings.Cut(condition, "=")
	f := object.Field(key)
	if f == nil || hasWord && f.Type.Kind != Text {
		panic(fmt.Sprintf("format: the condition %q does not suit %s", condition, object.Go))
	}
	if hasWord {
		return func(object unsafe.Pointer) bool { return *(*string)(unsafe.Add(object, f.offset)) == word }
	}
	atDefault := defaultTest(f)
	return func(object unsafe.Pointer) bool { return !atDefault(object) }
}

// defaultTest compares floats by value, so -0 is at a default of 0.
func defaultTest(f *Field) test {
	t, offset := f.Type, f.offset
	switch {
	case t.Kind == Bool:
		return equalTest[bool](f)
	case t.Kind == Float:
		return equalTest[float32](f)
	case t.Kind == Text:
		return equalTest[string](f)
	case t.Kind == Integer && t.Go.Size() == 4:
		return equalTest[uint32](f)
	case t.Go == reflect.TypeFor[[3]float32]():
		return equalTest[[3]float32](f)
	case t.Go == reflect.TypeFor[[4]float32]():
		return equalTest[[4]float32](f)
	case t.Go == reflect.TypeFor[[3]bool]():
		return equalTest[[3]bool](f)
	case t.Kind == List || t.Kind == Raw:
		return func(object unsafe.Pointer) bool { return len(sliceAt(unsafe.Add(object, offset))) == 0 }
	case t.Kind == Optional:
		return func(object unsafe.Pointer) bool { return pointerAt(unsafe.Add(object, offset)) == nil }
	}
	return func(object unsafe.Pointer) bool {
		value := reflect.NewAt(t.Go, unsafe.Add(object, offset))
		return reflect.DeepEqual(value.Elem().Interface(), f.Default.Interface())
	}
}

// equalTest is defaultTest for a field that is laid out as a T.
func equalTest[T comparable](f *Field) test {
	usual, offset := *(*T)(f.Default.Addr().UnsafePointer()), f.offset
	return func(object unsafe.Pointer) bool { return *(*T)(unsafe.Add(object, offset)) == usual }
}
