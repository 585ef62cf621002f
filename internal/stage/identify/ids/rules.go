package ids

// evidence is a set of things that a record and a node can have in common.
type evidence uint8

const (
	sameParent evidence = 1 << iota
	sameName
	sameMesh
	samePose
	samePath
	sameUID
	sameIndex // among the GPU instances of a node
)

// rule pairs a record and a node that agree on some evidence, if no other does.
type rule struct {
	same evidence
	only func(*clues) bool // which records and nodes take part; nil for all
}

func named(c *clues) bool      { return c.name != "" }
func ordinary(c *clues) bool   { return !c.positional }
func positional(c *clues) bool { return c.positional }
func rare(c *clues) bool       { return c.rareName && !c.positional }

func placed(c *clues) bool { return look{c.pose, c.mesh}.isPlaced() }
func hasUID(c *clues) bool { return c.uid != 0 }

// sharesUID is true of GPU instances with a uid, since that is the one of the node that lists them.
func sharesUID(c *clues) bool { return c.uid != 0 && c.instanceIndex() != "" }

// rules are in order of trust. A pose with a mesh comes before any name, since names are
// swapped and handed out again. A mesh with a parent is not among them, since that is
// also what deleting one crate and adding another looks like.
var rules = []rule{
	{same: sameParent | sameName | sameMesh | samePose},
	{sameName | sameMesh | samePose, named},
	{sameParent | sameMesh | samePose, placed},
	{sameMesh | samePose, placed},
	{sameParent | sameUID, hasUID},
	{samePath, ordinary},
	{sameParent | sameName, ordinary},
	{sameName | sameMesh, rare},
	{same: sameParent | sameMesh | samePose},
	{sameName | samePose, func(c *clues) bool { return named(c) && placed(c) }},
}

// lastRules are tried when rules find nothing more.
var lastRules = []rule{
	{sameParent | sameName | sameMesh, positional},
	{same: samePath | sameMesh},
	{sameParent | sameName | samePose, positional},
	{sameName | sameMesh, func(c *clues) bool { return named(c) && c.regrouped }},
	{sameName | samePose, rare},
	{sameUID | sameIndex, sharesUID},
	{same: samePath},
}

// doubts are too weak to act on, but worth a question.
var doubts = []rule{
	{sameName, rare},
	{sameMesh, func(c *clues) bool { return c.rareMesh }},
}

// maxRounds bounds how often what is learnt about groups is fed back into the rules.
const maxRounds = 8

// key is what a rule compares.
type key struct {
	text       string // a name, a path or an index
	parent     int32  // a node
	pose, mesh uint32
	uid        uint64
}

// clues describes a record or a node that has no partner yet.
type clues struct {
	index              int32
	path, name         string
	parent             int32
	pose, mesh         uint32
	uid                uint64
	positional         bool
	rareName, rareMesh bool // no other on its side has the same
	regrouped          bool // a record whose parent is gone, or a node whose parent is new
}

// instanceIndex returns the [4] of Name[4], or "".
func (c *clues) instanceIndex() string {
	if !c.positional {
		return ""
	}
	return c.path[len(trimNumber(c.path, "[", "]")):]
}

func (r rule) key(c *clues) (k key, ok bool) {
	if r.same&sameParent != 0 {
		k.parent = c.parent
	}
	if r.same&sameName != 0 {
		k.text = c.name
	}
	if r.same&samePath != 0 {
		k.text = c.path
	}
	if r.same&sameIndex != 0 {
		k.text = c.instanceIndex()
	}
	if r.same&sameMesh != 0 {
		k.mesh = c.mesh
	}
	if r.same&samePose != 0 {
		k.pose = c.pose
	}
	if r.same&sameUID != 0 {
		k.uid = c.uid
	}
	return k, r.only == nil || r.only(c)
}
