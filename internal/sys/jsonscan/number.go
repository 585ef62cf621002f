package jsonscan

import (
	"math"
	"math/bits"
	"strconv"
)

// pow5 holds the powers of five that fit in 63 bits, and pow10 the powers of ten
// that a float64 holds exactly.
var pow5, pow10 = func() (five [28]uint64, ten [23]float64) {
	five[0], ten[0] = 1, 1
	for i := 1; i < len(five); i++ {
		five[i] = five[i-1] * 5
	}
	for i := 1; i < len(ten); i++ {
		ten[i] = ten[i-1] * 10
	}
	return five, ten
}()

// Float reads a number, correctly rounded. One too large for a float64 is an error.
func (s *Scanner) Float() float64 {
	if s.Peek() != Number {
		s.mismatch(Number)
		return 0
	}
	start := s.pos
	mantissa, exp, fits := s.number()
	var f float64
	switch {
	case s.err != nil:
		return 0
	case fits && exp == 0:
		f = float64(mantissa)
	case fits && exp < 0 && -exp < len(pow10) && mantissa < 1<<53:
		f = float64(int64(mantissa)) / pow10[-exp] // both exact, so there is one rounding
	case fits && exp < 0 && -exp < len(pow5) && mantissa != 0:
		f = divide(mantissa, -exp)
	default:
		f, err := strconv.ParseFloat(s.text[start:s.pos], 64)
		if err != nil {
			s.Fail(start, "the number is too large to be finite")
			return 0
		}
		return f
	}
	// The sign is copied without a branch, which coordinates would mispredict.
	var sign uint64
	if s.text[start] == '-' {
		sign = 1 << 63
	}
	return math.Float64frombits(math.Float64bits(f) | sign)
}

// divide returns m / 10^k. It serves the 17 digits that exporters write for a
// float32. The quotient has at least 62 bits, and its lowest records whether
// anything was left over, so converting it rounds as the exact value would.
func divide(m uint64, k int) float64 {
	mShift, dShift := bits.LeadingZeros64(m), bits.LeadingZeros64(pow5[k])
	m <<= mShift
	q, r := bits.Div64(m>>2, m<<62, pow5[k]<<dShift)
	if r != 0 {
		q |= 1
	}
	return float64(int64(q)) * math.Float64frombits(uint64(1023+dShift-mShift-62-k)<<52)
}

// number checks the number at s.pos. If it fits, its size is mantissa * 10^exp.
func (s *Scanner) number() (mantissa uint64, exp int, fits bool) {
	text, start := s.text, s.pos
	first := start
	if text[first] == '-' {
		first++
	}
	i := first
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		mantissa = mantissa*10 + uint64(text[i]-'0')
	}
	count := i - first
	switch {
	case count == 0:
		if i == len(text) {
			s.pos = i
		}
		s.expected("a number")
		return 0, 0, false
	case count > 1 && text[first] == '0':
		s.Fail(start, "a number may not have a leading zero")
		return 0, 0, false
	}
	if i < len(text) && text[i] == '.' {
		from := i + 1
		if mantissa, i = digits(text, from, mantissa); i == from {
			s.pos = i
			s.expected("a digit")
			return 0, 0, false
		}
		exp, count = from-i, count+i-from
	}
	fits = count <= 19
	if i < len(text) && text[i]|0x20 == 'e' {
		from, sign := i+1, 1
		if from < len(text) && (text[from] == '-' || text[from] == '+') {
			if text[from] == '-' {
				sign = -1
			}
			from++
		}
		var e uint64
		if e, i = digits(text, from, 0); i == from {
			s.pos = i
			s.expected("a digit")
			return 0, 0, false
		}
		exp, fits = exp+sign*int(e), fits && i-from < 5
	}
	s.pos = i
	return mantissa, exp, fits
}

// digits appends the digits at text[i:] to n, which may overflow, and returns where they end.
func digits(text string, i int, n uint64) (uint64, int) {
	for i+8 <= len(text) {
		var run int
		n, run = eightDigits(text[i:], n)
		if i += run; run < 8 {
			return n, i
		}
	}
	for ; i < len(text) && text[i]-'0' < 10; i++ {
		n = n*10 + uint64(text[i]-'0')
	}
	return n, i
}
