package meshopt

import (
	"encoding/binary"
	"fmt"
	"math/bits"
)

const (
	maxStride = 256
	groupSize = 16
	blockSize = 256 // the most elements in a block
)

// groupBits gives the bits of each delta for a group's two header bits:
// in version 1 for control modes 0 and 1, then in version 0.
var groupBits = [3][4]int{{0, 1, 2, 4}, {1, 2, 4, 8}, {0, 2, 4, 8}}

// planes holds a block's deltas for the four bytes of a channel.
type planes [4][blockSize]byte

func decodeAttributes(out, data []byte, count, stride int) error {
	if data[0]&^1 != 0xa0 {
		return badHeader(data[0])
	}
	channels := stride / 4
	controlBytes, padded := 0, 32
	if data[0] == 0xa1 {
		controlBytes, padded = channels, 24
	}
	tailBytes, perBlock := stride+controlBytes, min(8192/stride&^(groupSize-1), blockSize)
	bodyEnd := len(data) - max(tailBytes, padded)
	if bodyEnd < 1+count/perBlock*channels { // a block takes at least a byte for each channel
		return errShort
	}
	body, tail := data[1:bodyEnd], data[len(data)-tailBytes:]
	previous, modes := tail[:stride], make([]byte, channels)
	copy(modes, tail[stride:])
	for _, mode := range modes {
		if mode > 1 && mode&15 != 2 {
			return fmt.Errorf("the channel mode %#x is not known", mode)
		}
	}
	var deltas planes
	for first := 0; first < count; first += perBlock {
		if len(body) < controlBytes {
			return errShort
		}
		n, controls := min(perBlock, count-first), body[:controlBytes]
		block := out[first*stride : (first+n)*stride]
		body = body[controlBytes:]
		for channel, mode := range modes {
			for k := range deltas {
				control := -1
				if controlBytes > 0 {
					control = int(controls[channel] >> (2 * k) & 3)
				}
				var ok bool
				if body, ok = readPlane(body, &deltas[k], n, control); !ok {
					return errShort
				}
			}
			deltas.accumulate(block[4*channel:], n, stride, binary.LittleEndian.Uint32(previous[4*channel:]), mode)
		}
		previous = block[len(block)-stride:]
	}
	if len(body) > 0 {
		return errLong
	}
	return nil
}

// readPlane reads n deltas and returns the rest of data. control is -1 in version 0.
func readPlane(data []byte, out *[blockSize]byte, n, control int) (rest []byte, ok bool) {
	switch control {
	case 2:
		clear(out[:])
		return data, true
	case 3:
		copied := copy(out[:n], data)
		return data[copied:], copied == n
	case -1:
		control = 2
	}
	groups := (n + groupSize - 1) / groupSize
	headerBytes := (groups + 3) / 4
	if len(data) < headerBytes {
		return nil, false
	}
	header, data := data[:headerBytes], data[headerBytes:]
	for g := range groups {
		width := groupBits[control][header[g/4]>>(g%4*2)&3]
		if data, ok = readGroup(data, (*[groupSize]byte)(out[g*groupSize:]), width); !ok {
			return nil, false
		}
	}
	return data, true
}

func readGroup(data []byte, out *[groupSize]byte, width int) (rest []byte, ok bool) {
	at := 2 * width
	var packed uint64 // the first delta is in the top bits
	switch {
	case len(data) < at:
		return nil, false
	case width == 0:
		clear(out[:])
		return data, true
	case width == 8:
		return data[copy(out[:], data):], true
	case width == 1:
		packed = bits.Reverse64(uint64(binary.LittleEndian.Uint16(data)))
	case width == 2:
		packed = uint64(binary.BigEndian.Uint32(data)) << 32
	default:
		packed = binary.BigEndian.Uint64(data)
	}
	sentinel := byte(1<<width - 1)
	for i := range out {
		packed = bits.RotateLeft64(packed, width)
		delta := byte(packed) & sentinel
		if delta == sentinel {
			if at >= len(data) {
				return nil, false
			}
			delta = data[at]
			at++
		}
		out[i] = delta
	}
	return data[at:], true
}

// accumulate writes one channel of n elements, given its value in the element before them.
func (p *planes) accumulate(out []byte, n, stride int, value uint32, mode byte) {
	for i := range n {
		delta := uint32(p[0][i]) | uint32(p[1][i])<<8 | uint32(p[2][i])<<16 | uint32(p[3][i])<<24
		switch mode {
		case 0:
			value = addLanes(value, delta, 0x01010101, 8)
		case 1:
			value = addLanes(value, delta, 0x00010001, 16)
		default:
			value ^= bits.RotateLeft32(delta, -int(mode>>4))
		}
		binary.LittleEndian.PutUint32(out[i*stride:], value)
	}
}

// addLanes adds zigzag deltas to each lane of value at once, with no carry
// between lanes. low has the lowest bit of each lane set.
func addLanes(value, delta, low uint32, width uint) uint32 {
	high := low << (width - 1)
	delta = delta>>1&^high ^ delta&low*(1<<width-1)
	return (value&^high + delta&^high) ^ (value^delta)&high
}
