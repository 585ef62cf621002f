package scriptsource

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"slices"

	"ksbuild/internal/settings/tree"
)

var (
	errOperator = errors.New("its operator does not suit its operands")
	errBranches = errors.New("the branches of its ?: have no type in common")
	errZero     = errors.New("it divides by zero")
)

// operandTypes are the types that C# has operators for, from the one that it prefers.
var operandTypes = []*numberType{intType, uintType, longType, ulongType, floatType, doubleType, decimalType}

// promote converts two numbers to the type in which an operator works on them.
func promote(a, b csValue) (x, y csValue, err error) {
	i := slices.IndexFunc(operandTypes, func(t *numberType) bool { return a.convertsTo(t) && b.convertsTo(t) })
	if i < 0 || a.kind.integer && b.kind.integer && !operandTypes[i].integer { // as with ulong and a signed type
		return a, b, errOperator
	}
	x, errA := checkAll.cast(a, operandTypes[i])
	y, errB := checkAll.cast(b, operandTypes[i])
	return x, y, cmp.Or(errA, errB)
}

func (c checking) unary(op string, v csValue) (csValue, error) {
	switch {
	case op == "!":
		return c.binary("==", v, boolean(false))
	case v.vector != nil && op == "-":
		return c.binary("*", v, integer(-1))
	case !v.isNumber() || op == "~" && v.integer == nil:
		return csValue{}, errOperator
	case op == "~" && v.enum != nil:
		v.integer = v.kind.wrap(new(big.Int).Not(v.integer))
		return v, nil
	case op == "-":
		return c.binary("*", v, integer(-1)) // which also makes a uint a long, and refuses a ulong
	}
	v, _, err := promote(v, v)
	if err == nil && op == "~" {
		v.integer = v.kind.wrap(new(big.Int).Not(v.integer))
	}
	return v, err
}

func (c checking) binary(op string, a, b csValue) (v csValue, err error) {
	switch {
	case a.isNumber() && b.isNumber():
		v, err = c.numberOp(op, a, b)
	case a.vector != nil:
		v, err = vectorOp(op, a.vector, b)
	case b.vector != nil && op == "*":
		v, err = vectorOp(op, b.vector, a)
	case a.isBool() && b.isBool():
		v, err = boolOp(op, a.isTrue(), b.isTrue())
	case a.node.Kind == tree.String && b.node.Kind == tree.String && op == "+":
		if len(a.node.Text)+len(b.node.Text) >= 1<<20 {
			return csValue{}, errDeep
		}
		v = textValue(a.node.Text + b.node.Text)
	default:
		err = errOperator
	}
	v.variable = a.variable || b.variable
	return v, err
}

func (c checking) numberOp(op string, a, b csValue) (csValue, error) {
	if op == "<<" || op == ">>" || op == ">>>" {
		return shift(op, a, b)
	}
	x, y, err := promote(a, b)
	switch {
	case err != nil:
		return csValue{}, err
	case comparisons[op] != nil:
		return compare(op, x, y), nil
	case x.decimal != nil:
		return decimalOp(op, x.decimal, y.decimal)
	case x.integer == nil:
		return realOp(op, x.real, y.real, x.kind)
	}
	v, err := c.integerOp(op, x, y)
	if err != nil || a.enum == nil && b.enum == nil {
		return v, err
	}
	// An enum's operators give its own width, and its own type but for the distance between two values.
	of := a
	if a.enum == nil {
		of = b
	}
	v, err = c.cast(v, of.kind)
	if op != "-" || a.enum != b.enum {
		v.enum = of.enum
	}
	return v, err
}

var integerOps = map[string]func(z, x, y *big.Int) *big.Int{
	"+": (*big.Int).Add, "-": (*big.Int).Sub, "*": (*big.Int).Mul, "/": (*big.Int).Quo, "%": (*big.Int).Rem,
	"|": (*big.Int).Or, "&": (*big.Int).And, "^": (*big.Int).Xor,
}

func (c checking) integerOp(op string, x, y csValue) (csValue, error) {
	variable := x.variable || y.variable
	switch {
	case integerOps[op] == nil:
		return csValue{}, errOperator
	case (op == "/" || op == "%") && y.integer.Sign() == 0:
		return csValue{}, errZero
	case op == "/" && variable: // the least int over -1 throws, even unchecked
		c = checkAll
	}
	return c.narrow(integerOps[op](new(big.Int), x.integer, y.integer), x.kind, variable)
}

// shift never overflows, and takes only the low bits of its count.
func shift(op string, v, count csValue) (csValue, error) {
	if v.integer == nil || !count.convertsTo(intType) {
		return csValue{}, errOperator
	}
	v, _, err := promote(v, v)
	by, n := uint(count.integer.Int64())%v.kind.bits, new(big.Int)
	switch op {
	case "<<":
		n.Lsh(v.integer, by)
	case ">>":
		n.Rsh(v.integer, by)
	default:
		n.Rsh(v.kind.unsigned().wrap(v.integer), by)
	}
	v.integer = v.kind.wrap(n)
	return v, err
}

// realOp may work on floats as doubles: with more than twice their digits, rounding twice gives the same.
func realOp(op string, x, y float64, kind *numberType) (csValue, error) {
	switch op {
	case "+":
		return realOf(x+y, kind), nil
	case "-":
		return realOf(x-y, kind), nil
	case "*":
		return realOf(x*y, kind), nil
	case "/":
		return realOf(x/y, kind), nil
	case "%":
		return realOf(math.Mod(x, y), kind), nil
	}
	return csValue{}, errOperator
}

// comparisons gives the results of cmp.Compare for which each operator is true.
var comparisons = map[string][]int{"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}

func compare(op string, x, y csValue) csValue {
	order := cmp.Compare(x.real, y.real)
	switch {
	case x.integer != nil:
		order = x.integer.Cmp(y.integer)
	case x.decimal != nil:
		order = x.decimal.value.Cmp(y.decimal.value)
	case math.IsNaN(x.real) || math.IsNaN(y.real):
		return boolean(op == "!=")
	}
	return boolean(slices.Contains(comparisons[op], order))
}

func boolOp(op string, x, y bool) (csValue, error) {
	switch op {
	case "||", "|":
		return boolean(x || y), nil
	case "&&", "&":
		return boolean(x && y), nil
	case "==":
		return boolean(x == y), nil
	case "!=", "^":
		return boolean(x != y), nil
	}
	return csValue{}, errOperator
}

// vectorOp adds or subtracts a vector, or multiplies or divides by a number.
func vectorOp(op string, xs []float64, b csValue) (csValue, error) {
	ys := b.vector
	if b.isNumber() && (op == "*" || op == "/") {
		factor, err := checkAll.cast(b, floatType)
		if err != nil {
			return factor, err
		}
		ys = slices.Repeat([]float64{factor.real}, len(xs))
	} else if len(ys) != len(xs) || op != "+" && op != "-" {
		return csValue{}, errOperator
	}
	out := make([]float64, len(xs))
	for i := range out {
		v, _ := realOp(op, xs[i], ys[i], floatType) // it has all four
		out[i] = v.real
	}
	return vector(out...), nil
}

// choose is the operator ?:, whose result has a type that suits both branches.
func choose(condition, yes, no csValue) (v csValue, err error) {
	if !condition.isBool() || yes.isNumber() != no.isNumber() {
		return csValue{}, errOperator
	}
	v = no
	if condition.isTrue() {
		v = yes
	}
	switch {
	case !v.isNumber():
	case yes.enum != nil || no.enum != nil:
		of := cmp.Or(yes.enum, no.enum) // the other may be a plain 0
		v, err = checkAll.cast(v, of.underlying())
		v.enum = of
	case yes.kind.widensTo(no.kind):
		v, err = checkAll.cast(v, no.kind)
	case no.kind.widensTo(yes.kind) || no.convertsTo(yes.kind):
		v, err = checkAll.cast(v, yes.kind)
	case yes.convertsTo(no.kind):
		v, err = checkAll.cast(v, no.kind)
	default: // the compiler then takes the type from what is around it
		err = errBranches
	}
	v.variable = condition.variable || yes.variable || no.variable
	return v, err
}
