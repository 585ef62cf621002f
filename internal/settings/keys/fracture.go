package keys

import "math"

// Shattering.
var (
	Fracture       = Entity.group("fracture", "Publishes the fragments of the entity's mesh as a pooled prefab.")
	FracturePieces = Fracture.short("pieces", integer.Between(0, 4096), "0", "How many fragments; 0 for none.")
	FractureSeed   = Fracture.add("seed", integer.Between(0, math.MaxUint32), "0", "Chooses the pattern.")
	FractureHit    = Fracture.add("hit", vector, "",
		"In the node's space: fragments are smaller near it. Without it, they are even.")
	FracturePool = Fracture.add("pool", integer.Between(0, 1_000_000), "8",
		"How many sets of fragments a server allocates.")
)
