package jsonline

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// pow5 holds the powers of five up to the sixteenth.
var pow5 = func() (p [17]uint64) {
	p[0] = 1
	for i := 1; i < len(p); i++ {
		p[i] = 5 * p[i-1]
	}
	return p
}()

const (
	zeros = '0' * 0x0101010101010101
	// numberRoom is enough for any number that is written here, eight bytes at a time.
	numberRoom = 32
)

// eightDigits returns the digits of n, below 1e8, one in each byte with the first
// in the lowest. It halves the number three times, dividing by multiplication.
func eightDigits(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	high := fours * 10486 >> 20 & 0x0000007f0000007f
	pairs := high | (fours-100*high)<<16
	high = pairs * 103 >> 10 & 0x000f000f000f000f
	return high | (pairs-10*high)<<8
}

// putWhole writes n, below 1e8, and returns its length.
func putWhole(out []byte, n uint64) int {
	if n < 10 {
		out[0] = '0' + byte(n)
		return 1
	}
	digits := eightDigits(n)
	leading := bits.TrailingZeros64(digits|1<<56) &^ 7
	binary.LittleEndian.PutUint64(out, (digits|zeros)>>(leading&63))
	return 8 - leading>>3
}

// room returns space for a number after the line's end.
func (l *Line) room() []byte {
	if cap(*l)-len(*l) < numberRoom {
		*l = slices.Grow(*l, numberRoom)
	}
	return (*l)[len(*l):][:numberRoom]
}

// Int writes an integer.
func (l *Line) Int(i int64) { *l = strconv.AppendInt(*l, i, 10) }

// Float writes the shortest text that reads back as the same float32.
//
// Common sizes do not go through strconv, which gives the same text: putDecimal saves
// about a tenth of the CPU time of a cold publish of 100,000 nodes (691 ms against 770).
func (l *Line) Float(x float32) {
	raw := math.Float32bits(x)
	switch size := math.Float32frombits(raw &^ (1 << 31)); {
	case size == 0:
		*l = append(*l, '0')
	case size >= 1e-5 && size < 1e6:
		out, sign := l.room(), int(raw>>31)
		out[0] = '-'
		*l = (*l)[:len(*l)+sign+putDecimal(out[sign:], size)]
	case size < 1e-5 || size >= 1e15:
		*l = strconv.AppendFloat(*l, float64(x), 'e', -1, 32)
	default:
		*l = strconv.AppendFloat(*l, float64(x), 'f', -1, 32)
	}
}

// putDecimal writes what strconv would for x, from 1e-5 to 1e6, and returns its
// length. In that range the search for the shortest digits is exact in 64 bits.
func putDecimal(out []byte, x float32) int {
	whole := uint64(int32(x))
	size := putWhole(out, whole)
	if x == float32(int32(x)) {
		return size
	}
	// x is m / 2^e. In units of 10^-places, its neighbours are between 1 and 10 away.
	raw := math.Float32bits(x)
	m, e := uint64(raw&(1<<23-1)|1<<23), 150-uint(raw>>23)
	places := e*1233>>12 + 1
	// The numbers that round to x lie from lo to hi, in those units times 2^shift.
	// Neither end is a whole unit, so it does not matter which way they round.
	shift, step := (e+2-places)&63, pow5[places]
	exact := 4 * m * step
	lo, hi := exact-2*step, exact+2*step
	tieGoesUp := exact >> shift & 1
	if m == 1<<23 { // the float below a power of two is half as far
		lo, tieGoesUp = lo+step, 1
	}
	// At most one multiple of ten is among them. Else the nearest number is, a tie going to the even one.
	digits := hi >> shift / 10 * 10
	if digits<<shift < lo {
		digits = (exact + 1<<(shift-1) - 1 + tieGoesUp) >> shift
	}
	fraction := (digits - whole*step<<places) * pow5[16-places] << (16 - places)
	out[size] = '.'
	last := eightDigits(fraction / 1e8)
	binary.LittleEndian.PutUint64(out[size+1:], last|zeros)
	if size += 9; fraction%1e8 != 0 {
		last = eightDigits(fraction % 1e8)
		binary.LittleEndian.PutUint64(out[size:], last|zeros)
		size += 8
	}
	return size - bits.LeadingZeros64(last)>>3
}

// Floats writes an array of numbers.
func (l *Line) Floats(xs []float32) {
	*l = append(*l, '[')
	for i, x := range xs {
		if i > 0 {
			*l = append(*l, ',')
		}
		l.Float(x)
	}
	*l = append(*l, ']')
}
