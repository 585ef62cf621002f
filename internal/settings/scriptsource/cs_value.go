package scriptsource

import (
	"math"
	"math/big"
	"strconv"

	"ksbuild/internal/settings/tree"
)

// csValue is a number, a vector, or else what node holds.
type csValue struct {
	kind    *numberType // nil unless it is a number, which is in one of the next three
	integer *big.Int
	real    float64
	decimal *decimal
	enum    *class // of an integer that has such a type

	// variable says that the compiler does not work it out, which changes its conversions and its overflow.
	variable bool

	vector []float64 // of a vector or a colour
	node   tree.Node
}

func integer(n int64) csValue     { return csValue{kind: intType, integer: big.NewInt(n)} }
func boolean(b bool) csValue      { return csValue{node: boolAt(tree.Pos{}, b)} }
func textValue(s string) csValue  { return csValue{node: stringAt(tree.Pos{}, s)} }
func vector(v ...float64) csValue { return csValue{vector: v} }

func realOf(f float64, kind *numberType) csValue {
	if kind == floatType {
		f = float64(float32(f))
	}
	return csValue{kind: kind, real: f}
}

func (v csValue) isNumber() bool { return v.kind != nil }
func (v csValue) isBool() bool   { return v.node.Kind == tree.Bool }
func (v csValue) isTrue() bool   { return v.isBool() && v.node.Text == "true" }
func (v csValue) isNull() bool   { return !v.isNumber() && v.vector == nil && v.node.Kind == tree.Null }

func (v csValue) tree(at tree.Pos) tree.Node {
	switch {
	case v.integer != nil:
		return numberAt(at, v.integer.String())
	case v.decimal != nil:
		return numberAt(at, v.decimal.value.FloatString(v.decimal.scale))
	case math.IsInf(v.real, 1):
		return numberAt(at, ".inf")
	case math.IsInf(v.real, -1):
		return numberAt(at, "-.inf")
	case math.IsNaN(v.real):
		return numberAt(at, ".nan")
	case v.isNumber() && v.real == 0: // never -0
		return numberAt(at, "0")
	case v.isNumber():
		return numberAt(at, strconv.FormatFloat(v.real, 'g', -1, int(v.kind.bits)))
	case v.vector != nil:
		list := listAt(at)
		for _, f := range v.vector {
			list.Items = append(list.Items, realOf(f, floatType).tree(at))
		}
		return list
	}
	return moved(v.node, at)
}
