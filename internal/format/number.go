package format

import (
	"math"
	"reflect"
	"strconv"

	"ksbuild/internal/sys/jsonscan"
)

// InRange reports whether an Integer or a Float may be x.
func (t *Type) InRange(x float64) bool { return x >= t.Min && x <= t.Max }

// Number returns the value of an Integer or a Float.
func Number(v reflect.Value) float64 { return v.Convert(reflect.TypeFor[float64]()).Float() }

// number reads a number and says where it starts.
func (r *reader) number() (x float64, start int) {
	isNumber := r.Peek() == jsonscan.Number
	start = r.Offset()
	x = r.Float()
	if isNumber && r.Err() != nil {
		r.code = OutOfRange // unless its syntax is bad, which fault finds out
	}
	return x, start
}

// integer takes 1.0 and 1e3 too, since JavaScript cannot tell them from 1 and 1000.
func (r *reader) integer(t *Type, v, usual reflect.Value) {
	if kind := r.Peek(); kind != jsonscan.Number {
		r.fail(WrongType, r.Offset(), "expected an integer, found %v", kind)
	}
	x, start := r.number()
	switch {
	case x != math.Trunc(x):
		r.fail(WrongType, start, "expected an integer, found %g", x)
	case t.InRange(x):
		if t.Table != "" {
			r.noteIndex(indexUse{t.Table, int(x), start})
		}
		if v.CanInt() {
			v.SetInt(exactInteger(x, r.text[start:r.Offset()]))
		} else {
			v.SetUint(uint64(x))
		}
	case usual.IsValid() && Number(usual) == x: // v has it already
	case t.Table != "":
		r.fail(BadIndex, start, "%s has no item %s", t.Table, plain(x))
	default:
		r.fail(OutOfRange, start, "expected an integer %s, found %s", t.bounds(), plain(x))
	}
}

// exactInteger returns the integer whose text was read as x. A float64 has lost digits of a large one.
func exactInteger(x float64, text string) int64 {
	const exactBelow = 1 << 53
	if math.Abs(x) < exactBelow {
		return int64(x)
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n
	}
	if x >= math.MaxInt64 { // the limit itself rounds up to this
		return math.MaxInt64
	}
	return int64(x)
}

func (r *reader) float(t *Type, v, usual reflect.Value) {
	x, start := r.number()
	if mayRoundTwice(x) && r.Err() == nil {
		x, _ = strconv.ParseFloat(r.text[start:r.Offset()], 32) // too large is infinite, which is refused below
	}
	x = float64(float32(x))
	switch {
	case math.IsInf(x, 0):
		r.fail(OutOfRange, start, "%.24s is too large for a float32", r.text[start:r.Offset()])
	case t.InRange(x) || usual.IsValid() && usual.Float() == x:
		v.SetFloat(x)
	default:
		r.fail(OutOfRange, start, "expected a number %s, found %g", t.bounds(), float32(x))
	}
}

// mayRoundTwice reports whether x may be halfway between two float32s. Then only its text can say which is nearer.
func mayRoundTwice(x float64) bool {
	const extraBits, smallestNormal = 52 - 23, 0x1p-126
	extra := math.Float64bits(x) & (1<<extraBits - 1)
	return extra == 1<<(extraBits-1) || x != 0 && math.Abs(x) < smallestNormal
}

func (t *Type) bounds() string {
	if math.IsInf(t.Max, 1) {
		return "of at least " + plain(t.Min)
	}
	return "from " + plain(t.Min) + " to " + plain(t.Max)
}

func plain(x float64) string { return strconv.FormatFloat(x, 'g', 16, 64) }
