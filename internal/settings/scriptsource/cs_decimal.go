package scriptsource

import (
	"math"
	"math/big"
	"strconv"
	"strings"
)

// mostPlaces is how many digits a decimal can have after its point.
const mostPlaces = 28

// decimal is a value of C#'s type of that name: an integer of 96 bits over a power of ten.
type decimal struct {
	value *big.Rat
	scale int // the digits after the point, with trailing zeros
}

func powerOfTen(n int) *big.Rat {
	return new(big.Rat).SetInt(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil))
}

// newDecimal rounds a number to the most places that fit. It keeps trailing zeros up to scale.
func newDecimal(exact *big.Rat, scale int) (csValue, error) {
	places, isFinite := exact.FloatPrec()
	if !isFinite {
		places = mostPlaces
	}
	for scale = min(max(scale, places), mostPlaces); scale >= 0; scale-- {
		unit := powerOfTen(scale)
		digits := new(big.Rat).SetInt(roundToEven(new(big.Rat).Mul(exact, unit)))
		if digits.Num().BitLen() <= int(decimalType.bits) {
			return csValue{kind: decimalType, decimal: &decimal{digits.Quo(digits, unit), scale}}, nil
		}
	}
	return csValue{}, decimalType.overflow()
}

func roundToEven(x *big.Rat) *big.Int {
	n, rest := new(big.Int).DivMod(x.Num(), x.Denom(), new(big.Int))
	if side := rest.Lsh(rest, 1).Cmp(x.Denom()); side > 0 || side == 0 && n.Bit(0) == 1 {
		n.Add(n, big.NewInt(1))
	}
	return n
}

// parseDecimal reads a number that strconv.ParseFloat accepts.
func parseDecimal(s string) (csValue, error) {
	mantissa, exponentText, _ := strings.Cut(s, "e")
	_, fraction, _ := strings.Cut(mantissa, ".")
	exponent, _ := strconv.Atoi(exponentText) // 0 without one
	if len(s) > 100 || exponent < -100 || exponent > 100 {
		return csValue{}, decimalType.overflow()
	}
	exact, ok := new(big.Rat).SetString(s)
	if !ok {
		return csValue{}, errSyntax
	}
	return newDecimal(exact, len(fraction)-exponent)
}

func toDecimal(v csValue) (csValue, error) {
	switch {
	case v.decimal != nil:
		return v, nil
	case v.integer != nil:
		return newDecimal(new(big.Rat).SetInt(v.integer), 0)
	case math.IsInf(v.real, 0) || math.IsNaN(v.real):
		return csValue{}, decimalType.overflow()
	}
	// .NET keeps 7 digits of a float and 15 of a double, and is not exact about the last.
	sureDigits := map[*numberType]int{floatType: 6, doubleType: 14}[v.kind]
	text := strconv.FormatFloat(v.real, 'g', sureDigits, int(v.kind.bits))
	again, _ := strconv.ParseFloat(text, int(v.kind.bits))
	if again != v.real || v.real != 0 && math.Abs(v.real) < 1e-12 {
		return csValue{}, errRounding
	}
	return parseDecimal(text)
}

// toReal is exact where .NET is. That divides the digits by a power of ten, as doubles, and either may be rounded.
func (d *decimal) toReal(to *numberType) (csValue, error) {
	const exactBits, exactPowers, slack = 53, 22, 1.0 / (1 << 48)
	f, _ := d.value.Float64()
	digits := new(big.Rat).Mul(d.value, powerOfTen(d.scale)).Num()
	isExact := digits.BitLen() <= exactBits && d.scale <= exactPowers
	if isExact || realOf(f*(1-slack), to).real == realOf(f*(1+slack), to).real {
		return realOf(f, to), nil
	}
	return csValue{}, errRounding
}

func decimalOp(op string, x, y *decimal) (csValue, error) {
	z, scale := new(big.Rat), max(x.scale, y.scale)
	switch {
	case op == "+":
		return newDecimal(z.Add(x.value, y.value), scale)
	case op == "-":
		return newDecimal(z.Sub(x.value, y.value), scale)
	case op == "*":
		return newDecimal(z.Mul(x.value, y.value), x.scale+y.scale)
	case op != "/" && op != "%":
		return csValue{}, errOperator
	case y.value.Sign() == 0:
		return csValue{}, errZero
	}
	z.Quo(x.value, y.value)
	if op == "/" {
		return newDecimal(z, x.scale-y.scale)
	}
	z.SetInt(new(big.Int).Quo(z.Num(), z.Denom()))
	return newDecimal(z.Sub(x.value, z.Mul(z, y.value)), scale)
}
