package jsonscan

import (
	"math"
	"math/bits"
)

// floatRoom is how much text a number and what follows it may be read from.
const floatRoom = 32

// PlainFloats is a short cut for an array of just len(out) numbers, each with at
// most 19 digits and no exponent. For anything else it returns false, and reads nothing.
func (s *Scanner) PlainFloats(out []float64) bool {
	text, i := s.text, s.pos
	if i >= len(text) || text[i] != '[' || s.depth == maxDepth || len(out) == 0 {
		return false
	}
	for k := range out {
		i = skipSpace(text, i+1)
		if i+floatRoom > len(text) {
			return false
		}
		x, size := plainFloat(text[i : i+floatRoom])
		if i = skipSpace(text, i+size); size == 0 || i == len(text) || text[i] != ',' && k+1 < len(out) {
			return false
		}
		out[k] = x
	}
	if text[i] != ']' {
		return false
	}
	s.pos, s.opened = i+1, false
	return true
}

// plainFloat returns the number that t starts with, and its length or 0.
func plainFloat(t string) (x float64, size int) {
	_ = t[floatRoom-1]
	var sign int // coordinates would mispredict a branch on it
	if t[0] == '-' {
		sign = 1
	}
	mantissa := uint64(t[sign] - '0')
	if size = sign + 1; mantissa > 9 {
		return 0, 0
	}
	for ; size < 8 && mantissa != 0 && t[size]-'0' < 10; size++ {
		mantissa = mantissa*10 + uint64(t[size]-'0')
	}
	if x = float64(int64(mantissa)); t[size] == '.' {
		// After a run of under eight digits, the next is empty.
		first := size + 1
		mantissa, a := eightDigits(t[first:], mantissa)
		mantissa, b := eightDigits(t[first+a:], mantissa)
		for size = first + a + b; size < floatRoom-1 && t[size]-'0' < 10; size++ {
			mantissa = mantissa*10 + uint64(t[size]-'0')
		}
		if size == first || size-sign > 20 {
			return 0, 0
		}
		if mantissa != 0 {
			x = divide(mantissa, size-first)
		}
	}
	return math.Float64frombits(math.Float64bits(x) | uint64(sign)<<63), size
}

// eightDigits appends to n the digits, up to eight, that t starts with, and returns their count.
func eightDigits(t string, n uint64) (uint64, int) {
	w := load8(t) ^ ones*'0'
	run := bits.TrailingZeros64(((w+ones*(0x80-10))|w)&(ones*0x80)) >> 3
	// Pad the run with leading zeros, then add neighbours: pairs, fours, all eight.
	w <<= uint(64 - 8*run)
	w = (w*10 + w>>8) & 0x00ff00ff00ff00ff
	w = (w*100 + w>>16) & 0x0000ffff0000ffff
	return n*(pow5[run]<<run) + (w*10000+w>>32)&0xffffffff, run
}
