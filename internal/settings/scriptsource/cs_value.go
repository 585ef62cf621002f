package scriptsource

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"ksbuild/internal/settings/tree"
)

// csValue is an integer, a real number, or else what node holds.
type csValue struct {
	integer *big.Int
	real    float64
	bits    int       // of a real number: 32 or 64
	vector  []float64 // of a vector or a colour
	node    tree.Node
}

var errOperator = errors.New("its operator does not suit its operands")

func integer(n int64) csValue     { return csValue{integer: big.NewInt(n)} }
func boolean(b bool) csValue      { return csValue{node: boolAt(tree.Pos{}, b)} }
func textValue(s string) csValue  { return csValue{node: stringAt(tree.Pos{}, s)} }
func vector(v ...float64) csValue { return csValue{vector: v} }

func realOf(f float64, bits int) csValue {
	if bits == 32 {
		f = float64(float32(f))
	}
	return csValue{real: f, bits: bits}
}

func (v csValue) isNumber() bool { return v.integer != nil || v.bits != 0 }
func (v csValue) isNull() bool   { return !v.isNumber() && v.vector == nil && v.node.Kind == tree.Null }

func (v csValue) float() float64 {
	if v.integer == nil {
		return v.real
	}
	f, _ := v.integer.Float64()
	return f
}

func (v csValue) tree(at tree.Pos) tree.Node {
	switch {
	case v.integer != nil:
		return numberAt(at, v.integer.String())
	case math.IsInf(v.real, 1):
		return numberAt(at, ".inf")
	case math.IsInf(v.real, -1):
		return numberAt(at, "-.inf")
	case math.IsNaN(v.real):
		return numberAt(at, ".nan")
	case v.bits != 0 && v.real == 0: // never -0
		return numberAt(at, "0")
	case v.bits != 0:
		return numberAt(at, strconv.FormatFloat(v.real, 'g', -1, v.bits))
	case v.vector != nil:
		list := listAt(at)
		for _, f := range v.vector {
			list.Items = append(list.Items, realOf(f, 32).tree(at))
		}
		return list
	}
	return moved(v.node, at)
}

func parseNumber(literal string) (csValue, error) {
	s := strings.ToLower(strings.ReplaceAll(literal, "_", ""))
	digits, base := strings.TrimRight(s, "ul"), 10
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0b") {
		base = 0
	}
	if n, err := strconv.ParseUint(digits, base, 64); err == nil {
		return csValue{integer: new(big.Int).SetUint64(n)}, nil
	}
	bits := 64
	if strings.HasSuffix(s, "f") {
		bits = 32
	}
	f, err := strconv.ParseFloat(strings.TrimRight(s, "fdm"), bits)
	if err != nil {
		return csValue{}, fmt.Errorf("%s is not a number", literal)
	}
	return realOf(f, bits), nil
}

// width returns the bits of a published integer type, or 0 for another type.
func width(builtin string) (bits uint, signed bool) {
	if builtin == "int" {
		return 32, true
	}
	_, digits, _ := strings.Cut(builtin, "int")
	n, _ := strconv.ParseUint(digits, 10, 8)
	return uint(n), builtin != "" && builtin[0] == 'i'
}

// wrap keeps the low bits of n.
func wrap(n *big.Int, bits uint, signed bool) *big.Int {
	size := new(big.Int).Lsh(big.NewInt(1), bits)
	n = new(big.Int).Mod(n, size)
	if signed && n.Bit(int(bits)-1) == 1 {
		n.Sub(n, size)
	}
	return n
}

// convert casts a number to a built-in type. Anything else is returned as it is.
func (v csValue) convert(builtin string) csValue {
	switch bits, signed := width(builtin); {
	case !v.isNumber() || math.IsNaN(v.real) || math.IsInf(v.real, 0):
	case builtin == "float":
		return realOf(v.float(), 32)
	case builtin == "double":
		return realOf(v.float(), 64)
	case bits > 0:
		if v.integer == nil {
			v.integer, _ = big.NewFloat(v.real).Int(nil)
		}
		return csValue{integer: wrap(v.integer, bits, signed)}
	}
	return v
}

func binary(op string, a, b csValue) (csValue, error) {
	switch {
	case a.integer != nil && b.integer != nil:
		return integerOp(op, a.integer, b.integer)
	case a.isNumber() && b.isNumber():
		bits := max(a.bits, b.bits)
		x, y := realOf(a.float(), bits).real, realOf(b.float(), bits).real
		if i := strings.Index("+-*/", op); i >= 0 {
			return realOf([...]float64{x + y, x - y, x * y, x / y}[i], bits), nil
		}
	case a.vector != nil && (b.isNumber() && (op == "*" || op == "/") || len(b.vector) == len(a.vector) && (op == "+" || op == "-")):
		var out []float64
		for i, x := range a.vector {
			y := b
			if b.vector != nil {
				y = realOf(b.vector[i], 32)
			}
			v, _ := binary(op, realOf(x, 32), y)
			out = append(out, v.real)
		}
		return vector(out...), nil
	case a.isNumber() && b.vector != nil && op == "*":
		return binary(op, b, a)
	case a.node.Kind == tree.String && b.node.Kind == tree.String && op == "+" && len(a.node.Text)+len(b.node.Text) < 1<<20:
		return textValue(a.node.Text + b.node.Text), nil
	case a.node.Kind == tree.Bool && b.node.Kind == tree.Bool:
		x, y := a.node.Text == "true", b.node.Text == "true"
		if result, ok := map[string]bool{"||": x || y, "|": x || y, "&&": x && y, "&": x && y, "==": x == y, "!=": x != y, "^": x != y}[op]; ok {
			return boolean(result), nil
		}
	}
	return csValue{}, errOperator
}

var integerOps = map[string]func(z, x, y *big.Int) *big.Int{
	"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "/": (*big.Int).Quo, "%": (*big.Int).Rem,
	"|": (*big.Int).Or, "&": (*big.Int).And, "^": (*big.Int).Xor,
	"<<": func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64()&63)) },
	">>": func(z, x, y *big.Int) *big.Int { return z.Rsh(x, uint(y.Uint64()&63)) },
}

func integerOp(op string, x, y *big.Int) (csValue, error) {
	switch {
	case op == "==" || op == "!=":
		return boolean((x.Cmp(y) == 0) == (op == "==")), nil
	case (op == "/" || op == "%") && y.Sign() == 0:
		return csValue{}, errors.New("it divides by zero")
	}
	z := integerOps[op]
	if z == nil {
		return csValue{}, errOperator
	}
	if n := z(new(big.Int), x, y); n.BitLen() <= 64 {
		return csValue{integer: n}, nil
	}
	return csValue{}, errors.New("it does not fit in 64 bits")
}

// libraryValues are keyed by the published type, or Math, and the member in lower case.
var libraryValues = map[string]csValue{
	"vec2.zero": vector(0, 0), "vec2.one": vector(1, 1), "vec2.unitx": vector(1, 0), "vec2.unity": vector(0, 1),
	"vec2.up": vector(0, 1), "vec2.down": vector(0, -1), "vec2.right": vector(1, 0), "vec2.left": vector(-1, 0),
	"vec3.zero": vector(0, 0, 0), "vec3.one": vector(1, 1, 1), "vec3.up": vector(0, 1, 0), "vec3.down": vector(0, -1, 0),
	"vec3.right": vector(1, 0, 0), "vec3.left": vector(-1, 0, 0), "vec3.forward": vector(0, 0, 1),
	"vec3.back": vector(0, 0, -1), "vec3.backward": vector(0, 0, -1), "vec3.backwards": vector(0, 0, -1),
	"vec3.unitx": vector(1, 0, 0), "vec3.unity": vector(0, 1, 0), "vec3.unitz": vector(0, 0, 1),
	"quaternion.identity": vector(0, 0, 0, 1),
	"color.red":           vector(1, 0, 0, 1), "color.green": vector(0, 1, 0, 1), "color.blue": vector(0, 0, 1, 1),
	"color.white": vector(1, 1, 1, 1), "color.black": vector(0, 0, 0, 1), "color.cyan": vector(0, 1, 1, 1),
	"color.magenta": vector(1, 0, 1, 1), "color.yellow": vector(1, 1, 0, 1), "color.clear": vector(0, 0, 0, 0),
	"color.gray": vector(.5, .5, .5, 1), "color.grey": vector(.5, .5, .5, 1),
	"string.empty": textValue(""), "multi.null": {},
	"float.maxvalue": realOf(math.MaxFloat32, 32), "float.minvalue": realOf(-math.MaxFloat32, 32), "float.epsilon": realOf(math.SmallestNonzeroFloat32, 32),
	"double.maxvalue": realOf(math.MaxFloat64, 64), "double.minvalue": realOf(-math.MaxFloat64, 64), "double.epsilon": realOf(math.SmallestNonzeroFloat64, 64),
	"float.positiveinfinity": realOf(math.Inf(1), 32), "float.negativeinfinity": realOf(math.Inf(-1), 32),
	"double.positiveinfinity": realOf(math.Inf(1), 64), "double.negativeinfinity": realOf(math.Inf(-1), 64),
	"Math.pi": realOf(math.Pi, 64), "Math.e": realOf(math.E, 64), "Math.tau": realOf(2*math.Pi, 64),
	"MathF.pi": realOf(math.Pi, 32), "MathF.e": realOf(math.E, 32), "MathF.tau": realOf(2*math.Pi, 32),
	"Mathf.pi": realOf(math.Pi, 32), "Mathf.infinity": realOf(math.Inf(1), 32),
}

func libraryValue(name string) (csValue, bool) {
	parts := strings.Split("."+name, ".")
	owner, field := parts[len(parts)-2], strings.ToLower(parts[len(parts)-1])
	if builtin := builtinTypes[owner]; builtin != "" {
		owner = builtin
	}
	if bits, signed := width(builtinTypes[parts[len(parts)-2]]); bits > 0 && (field == "minvalue" || field == "maxvalue") {
		lowest := new(big.Int)
		if signed {
			lowest.Lsh(big.NewInt(-1), bits-1)
		}
		if field == "maxvalue" {
			return csValue{integer: wrap(lowest.Not(lowest), bits, signed)}, true
		}
		return csValue{integer: lowest}, true
	}
	v, ok := libraryValues[owner+"."+field]
	return v, ok
}
