package vec

// Morton interleaves the bits of a cell's three numbers, each below 1024, so that near cells get near codes.
func Morton(x, y, z int) uint64 { return spread(x)<<2 | spread(y)<<1 | spread(z) }

// spread puts two zeros between each two of ten bits.
func spread(cell int) uint64 {
	x := uint64(cell)
	x = (x | x<<16) & 0x030000ff
	x = (x | x<<8) & 0x0300f00f
	x = (x | x<<4) & 0x030c30c3
	return (x | x<<2) & 0x09249249
}
