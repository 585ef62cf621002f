package scriptsource

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// numberType is one of C#'s numeric types.
type numberType struct {
	name    string
	bits    uint
	signed  bool
	integer bool
}

var (
	sbyteType   = &numberType{name: "sbyte", bits: 8, signed: true, integer: true}
	byteType    = &numberType{name: "byte", bits: 8, integer: true}
	shortType   = &numberType{name: "short", bits: 16, signed: true, integer: true}
	ushortType  = &numberType{name: "ushort", bits: 16, integer: true}
	charType    = &numberType{name: "char", bits: 16, integer: true}
	intType     = &numberType{name: "int", bits: 32, signed: true, integer: true}
	uintType    = &numberType{name: "uint", bits: 32, integer: true}
	longType    = &numberType{name: "long", bits: 64, signed: true, integer: true}
	ulongType   = &numberType{name: "ulong", bits: 64, integer: true}
	floatType   = &numberType{name: "float", bits: 32}
	doubleType  = &numberType{name: "double", bits: 64}
	decimalType = &numberType{name: "decimal", bits: 96}
)

var numberTypes = map[string]*numberType{
	"sbyte": sbyteType, "SByte": sbyteType, "byte": byteType, "Byte": byteType,
	"short": shortType, "Int16": shortType, "ushort": ushortType, "UInt16": ushortType,
	"int": intType, "Int32": intType, "uint": uintType, "UInt32": uintType,
	"long": longType, "Int64": longType, "ulong": ulongType, "UInt64": ulongType,
	"float": floatType, "Single": floatType, "double": doubleType, "Double": doubleType,
	"char": charType, "Char": charType, "decimal": decimalType, "Decimal": decimalType,
}

func powerOfTwo(n uint) *big.Int { return new(big.Int).Lsh(big.NewInt(1), n) }

// limits returns the least and the greatest value of an integer type.
func (t *numberType) limits() (least, greatest *big.Int) {
	least = new(big.Int)
	if t.signed {
		least.Neg(powerOfTwo(t.bits - 1))
	}
	return least, t.wrap(new(big.Int).Not(least))
}

// wrap keeps the low bits of n.
func (t *numberType) wrap(n *big.Int) *big.Int {
	size := powerOfTwo(t.bits)
	n = new(big.Int).Mod(n, size)
	if t.signed && n.Bit(int(t.bits)-1) == 1 {
		n.Sub(n, size)
	}
	return n
}

func (t *numberType) holds(n *big.Int) bool { return t.wrap(n).Cmp(n) == 0 }

func (t *numberType) unsigned() *numberType { return &numberType{bits: t.bits, integer: true} }

func (t *numberType) overflow() error {
	return fmt.Errorf("a value does not fit in the type %s", t.name)
}

// widensTo reports whether every value of the type converts to another without a cast.
func (t *numberType) widensTo(to *numberType) bool {
	switch {
	case t == to:
		return true
	case !t.integer:
		return t == floatType && to == doubleType
	case !to.integer:
		return true
	case to == charType:
		return false
	}
	least, greatest := t.limits()
	return to.holds(least) && to.holds(greatest)
}

// convertsTo reports whether a number converts to a type without a cast. Some constants do where their type does not.
func (v csValue) convertsTo(to *numberType) bool {
	if v.kind.widensTo(to) {
		return true
	}
	mayNarrow := v.kind == intType && to.integer && to != charType || v.kind == longType && to == ulongType
	return mayNarrow && !v.variable && to.holds(v.integer)
}

// checking is what the nearest checked or unchecked says about overflow.
type checking uint8

const (
	checkConstants checking = iota // without either; variables wrap around, as in a default build
	checkAll
	checkNothing
)

// narrow gives an integer its type.
func (c checking) narrow(n *big.Int, to *numberType, variable bool) (csValue, error) {
	isChecked := c == checkAll || c == checkConstants && !variable
	if isChecked && !to.holds(n) {
		return csValue{}, to.overflow()
	}
	return csValue{kind: to, integer: to.wrap(n), variable: variable}, nil
}

var errRounding = errors.New("how it is rounded depends on the compiler or the runtime")

// cast converts a number.
func (c checking) cast(v csValue, to *numberType) (out csValue, err error) {
	switch {
	case to.integer && v.integer != nil:
		return c.narrow(v.integer, to, v.variable)
	case to.integer:
		out, err = truncate(v, to)
	case to == decimalType:
		out, err = toDecimal(v)
	case v.decimal != nil:
		out, err = v.decimal.toReal(to)
	case v.integer != nil:
		out, err = integerToReal(v.integer, to)
	default:
		out = realOf(v.real, to)
	}
	out.variable = v.variable
	return out, err
}

// truncate drops a fraction. C# does not say what a number out of range gives, even unchecked.
func truncate(v csValue, to *numberType) (csValue, error) {
	exact := new(big.Rat).SetFloat64(v.real) // nil unless it is finite
	if v.decimal != nil {
		exact = v.decimal.value
	}
	if exact == nil {
		return csValue{}, to.overflow()
	}
	return checkAll.narrow(new(big.Int).Quo(exact.Num(), exact.Denom()), to, false)
}

func integerToReal(n *big.Int, to *numberType) (csValue, error) {
	double, _ := n.Float64()
	direct, _ := new(big.Float).SetInt(n).Float32()
	if to == floatType && direct != float32(double) { // some runtimes go by way of double
		return csValue{}, errRounding
	}
	return realOf(double, to), nil
}

// literalTypes gives, for each suffix, the types of which an integer literal has the first that holds it.
var literalTypes = map[string][]*numberType{
	"": {intType, uintType, longType, ulongType}, "u": {uintType, ulongType}, "l": {longType, ulongType},
	"ul": {ulongType}, "lu": {ulongType},
}

func parseNumber(literal string) (csValue, error) {
	s := strings.ToLower(strings.ReplaceAll(literal, "_", ""))
	digits, base := strings.TrimRight(s, "ul"), 10
	if strings.HasPrefix(s, "0x") || strings.HasPrefix(s, "0b") {
		base = 0
	}
	if parsed, err := strconv.ParseUint(digits, base, 64); err == nil {
		n := new(big.Int).SetUint64(parsed)
		for _, kind := range literalTypes[s[len(digits):]] {
			if kind.holds(n) {
				return csValue{kind: kind, integer: n}, nil
			}
		}
	}
	kind := doubleType
	if strings.HasSuffix(s, "f") {
		kind = floatType
	}
	digits = strings.TrimRight(s, "fdm")
	f, err := strconv.ParseFloat(digits, int(kind.bits))
	switch {
	case err != nil || math.IsInf(f, 0) || base == 0:
		return csValue{}, fmt.Errorf("%s is not a number that C# can hold", literal)
	case strings.HasSuffix(s, "m"):
		return parseDecimal(digits)
	}
	return realOf(f, kind), nil
}

// leastInteger reads a literal that follows a minus, if the two are the least int or long, which have no positive.
func leastInteger(literal string) (csValue, bool) {
	v, err := parseNumber(literal)
	if err != nil || v.integer == nil || strings.ContainsAny(literal, "uU") {
		return csValue{}, false
	}
	for unsigned, signed := range map[*numberType]*numberType{uintType: intType, ulongType: longType} {
		if least, _ := signed.limits(); v.kind == unsigned && v.integer.CmpAbs(least) == 0 {
			return csValue{kind: signed, integer: least}, true
		}
	}
	return csValue{}, false
}
