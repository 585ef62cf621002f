package format

import (
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
	"strings"

	"ksbuild/internal/sys/jsonscan"
)

// Read fills file from JSON, with defaults for what is left out, and checks all that
// the tags say. It skips unknown keys. Nothing in file refers to the text afterwards.
func Read[T any](text string, file *T) *Fault {
	t, root := Of[T](), reflect.ValueOf(file).Elem()
	r := &reader{Scanner: jsonscan.New(text), text: text, root: t}
	t.reset(root)
	r.object(t, root)
	r.End()
	r.checkIndexes(root)
	return r.fault()
}

// reader stops at its first fault, as its scanner does.
type reader struct {
	jsonscan.Scanner
	text string
	root *Type

	code       Code   // "" if the scanner found the fault
	missingKey string // that the object at the fault lacks

	// highest has the highest index into each table. A table may follow its users, so they are checked last.
	highest []indexUse
	// sized has the tables whose rows have been counted.
	sized []*Field
}

type indexUse struct {
	table         string
	index, offset int
}

func (r *reader) fail(code Code, offset int, message string, args ...any) {
	if r.Err() == nil {
		r.code = code
		r.Fail(offset, fmt.Sprintf(message, args...))
	}
}

func (r *reader) fault() *Fault {
	problem, failed := errors.AsType[*jsonscan.Error](r.Err())
	if !failed {
		return nil
	}
	fault := &Fault{Code: r.code}
	if fault.Code == "" {
		fault.Code = WrongType
	}
	// Bad syntax comes first wherever it is, as it does for a loader that parses before it checks.
	syntax := jsonscan.New(r.text)
	syntax.Skip()
	syntax.End()
	if bad, isBad := errors.AsType[*jsonscan.Error](syntax.Err()); isBad {
		problem, fault.Code = bad, BadSyntax
	}
	fault.Message = problem.Message
	fault.Line, fault.Column = jsonscan.LineColumn(r.text, problem.Offset)
	fault.Pointer = jsonscan.PointerAt(r.text, problem.Offset)
	if fault.Code == Missing {
		fault.Pointer += "/" + r.missingKey
	}
	return fault
}

// value reads into v, which holds what leaving it out means. usual is that too for
// an optional key, which may spell its default even if that is out of range, as -1 is for an index.
func (r *reader) value(t *Type, v, usual reflect.Value) {
	switch t.Kind {
	case Bool:
		v.SetBool(r.Bool())
	case Integer:
		r.integer(t, v, usual)
	case Float:
		r.float(t, v, usual)
	case Text:
		r.word(t, v, usual)
	case Raw:
		if r.Peek() != jsonscan.Object {
			r.Object() // fails, and says what is there
		}
		v.SetBytes([]byte(r.Skip()))
	case Tuple:
		r.tuple(t, v)
	case List:
		r.list(t, v)
	case Map:
		r.entries(t, v)
	case Optional:
		v.Set(t.Item.fresh())
		r.value(t.Item, v.Elem(), noDefault)
	case Object:
		r.object(t, v)
	}
}

var noDefault reflect.Value

func (r *reader) object(t *Type, v reflect.Value) {
	r.Peek()
	start := r.Offset()
	var seen uint64
	next := 0
	for r.Object(); r.NextKey(); {
		i := t.find(r.Key(), next)
		if i < 0 {
			continue
		}
		next = i + 1
		f := t.Fields[i]
		target := f.Reach(v)
		if repeated := i >= 64 || seen&(1<<i) != 0; repeated { // the last one counts
			target.Set(f.Default)
		}
		seen |= 1 << i
		r.field(t, f, target)
	}
	if lacking := t.required &^ seen; lacking != 0 && r.Err() == nil {
		r.missingKey = t.Fields[bits.TrailingZeros64(lacking)].Key
		r.fail(Missing, start, "it is missing")
	}
}

// find returns the position of a key among the fields, or -1. Keys mostly come in order, so it starts at a guess.
func (t *Type) find(key string, guess int) int {
	for i := guess; i < len(t.Fields); i++ {
		if t.Fields[i].Key == key {
			return i
		}
	}
	return slices.IndexFunc(t.Fields[:guess], func(f *Field) bool { return f.Key == key })
}

func (r *reader) field(object *Type, f *Field, target reflect.Value) {
	if f.Required {
		r.value(f.Type, target, noDefault)
		return
	}
	if f.Type.Nullable() && r.Peek() == jsonscan.Null {
		return
	}
	if object == r.root && f.Type.Kind == List && !slices.Contains(r.sized, f) {
		r.sized = append(r.sized, f)
		target.Grow(r.countRows())
	}
	r.value(f.Type, target, f.Default)
	if f.Type.Kind == List && target.Len() == 0 && !f.std {
		target.SetZero()
	}
}

// countRows guesses the length of the table that starts here, if it is laid out as
// Write does it. Growing a list of 100,000 entities would copy it several times over.
func (r *reader) countRows() int {
	const shortestRow = 16
	rest, isLaidOut := strings.CutPrefix(r.text[r.Offset():], "[\n{")
	if !isLaidOut {
		return 0
	}
	rows, _, _ := strings.Cut(rest, "\n]")
	return min(strings.Count(rows, "\n")+1, len(rows)/shortestRow)
}

func (r *reader) list(t *Type, v reflect.Value) {
	count := 0
	for r.Array(); r.Next(); count++ {
		v.Grow(1)
		v.SetLen(count + 1)
		item := v.Index(count)
		t.Item.reset(item)
		r.value(t.Item, item, noDefault)
	}
	if count == 0 {
		v.Set(reflect.MakeSlice(t.Go, 0, 0))
	}
	v.SetCap(count) // so that two callers who append do not share what they add
}

func (r *reader) tuple(t *Type, v reflect.Value) {
	r.Peek()
	start, count, want := r.Offset(), 0, v.Len()
	for r.Array(); r.Next(); count++ {
		if count < want {
			r.value(t.Item, v.Index(count), noDefault)
		}
	}
	if count != want {
		r.fail(WrongType, start, "expected %d items, found %d", want, count)
	}
}

func (r *reader) entries(t *Type, v reflect.Value) {
	v.Set(reflect.MakeMap(t.Go))
	for r.Object(); r.NextKey(); {
		key, item := strings.Clone(r.Key()), t.Item.fresh().Elem()
		r.value(t.Item, item, noDefault)
		v.SetMapIndex(reflect.ValueOf(key), item)
	}
}

func (r *reader) word(t *Type, v, usual reflect.Value) {
	r.Peek()
	start, text := r.Offset(), r.Str()
	if i := slices.Index(t.Words, text); i >= 0 {
		v.SetString(t.Words[i])
		return
	}
	isDefault := usual.IsValid() && usual.String() == text
	if t.Words != nil && !isDefault {
		r.fail(UnknownWord, start, "expected one of %s, found %.40q", strings.Join(t.Words, ", "), text)
	}
	v.SetString(strings.Clone(text))
}

func (r *reader) noteIndex(use indexUse) {
	for i := range r.highest {
		if highest := &r.highest[i]; highest.table == use.table {
			if use.index > highest.index {
				*highest = use
			}
			return
		}
	}
	r.highest = append(r.highest, use)
}

func (r *reader) checkIndexes(root reflect.Value) {
	for _, use := range r.highest {
		table := r.root.Field(use.table)
		if table == nil || use.index >= table.In(root).Len() {
			r.fail(BadIndex, use.offset, "%s has no item %d", use.table, use.index)
		}
	}
}
