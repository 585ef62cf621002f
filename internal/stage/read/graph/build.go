package graph

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag"
)

// Limits on a hierarchy. Each path repeats its parent's, so without them a small
// file could ask for gigabytes of paths.
const (
	MaxDepth     = 10_000
	maxPathBytes = 1 << 30 // of all paths together
	maxArena     = 256 << 20
)

var escapeName = strings.NewReplacer(`\`, `\\`, `/`, `\/`)

type builder struct {
	*Graph
	diags   *diag.List
	arena   strings.Builder // the block that paths are being written to
	stored  int             // bytes of all blocks
	spelled int             // bytes of all paths; a first child shares its parent's
	repeats map[int32]int   // by the first node of a name: the last number given to a later one
}

// New returns the graph below some roots of a file, or nil past a limit.
func New(source *Source, roots []int32, diags *diag.List) *Graph {
	b := newBuilder(len(source.Nodes), diags)
	type level struct {
		parent int32
		left   []int32
	}
	for stack := []level{{None, roots}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.left) == 0 {
			stack = stack[:len(stack)-1]
			continue
		}
		i := b.add(source, top.left[0], top.parent)
		top.left = top.left[1:]
		if !b.withinLimits(i, len(stack)) || !b.addInstances(i) {
			return nil
		}
		if children := b.Nodes[i].Raw().Children; len(children) > 0 {
			stack = append(stack, level{i, children})
		}
	}
	return b.close()
}

func newBuilder(count int, diags *diag.List) *builder {
	g := &Graph{Nodes: make([]Node, 0, count), byPath: newPathIndex(count)}
	return &builder{Graph: g, diags: diags, repeats: map[int32]int{}}
}

// close sets what depends on nodes that came later.
func (b *builder) close() *Graph {
	for i := len(b.Nodes) - 1; i >= 0; i-- {
		if n := &b.Nodes[i]; n.Parent != None {
			b.Nodes[n.Parent].End = max(b.Nodes[n.Parent].End, n.End)
		}
	}
	for i := range b.Nodes {
		if n := &b.Nodes[i]; n.Parent != None && b.Nodes[n.Parent].Positional {
			n.Positional = true
		}
	}
	return b.Graph
}

func (b *builder) withinLimits(i int32, depth int) bool {
	switch {
	case depth > MaxDepth:
		b.diags.Add(diag.TooLarge, b.Nodes[i].Place(), "the hierarchy is deeper than the limit of %d levels", MaxDepth).Fix("flatten the hierarchy")
	case b.spelled > maxPathBytes || b.stored > maxArena:
		b.diags.Add(diag.TooLarge, b.Nodes[i].Place(), "the paths of the nodes are too long in total").Fix("flatten the hierarchy, or shorten its names")
	default:
		return true
	}
	return false
}

func (b *builder) add(source *Source, index, parent int32) int32 {
	i, raw := int32(len(b.Nodes)), &source.Nodes[index]
	b.Nodes = slices.Grow(b.Nodes, 1)[:i+1]
	n := &b.Nodes[i]
	n.Source, n.Index, n.Parent, n.End = source, index, parent, i+1
	n.HasMesh = raw.Mesh >= 0 && source.HasSurface(int(raw.Mesh))
	setLocal(&n.World, raw)
	above := ""
	if parent != None {
		n.World.Then(&b.Nodes[parent].World)
		above = b.Nodes[parent].Path
	}
	name := raw.Name
	switch {
	case name == "":
		name, n.Positional = "#"+strconv.Itoa(int(index)), true
	case strings.IndexByte(name, '/') >= 0 || strings.IndexByte(name, '\\') >= 0:
		name = escapeName.Replace(name)
	case len(name) <= math.MaxUint16:
		n.nameBytes = uint16(len(name))
	}
	b.name(i, b.join(above, name, parent == i-1))
	return i
}

func (b *builder) addInstances(holder int32) bool {
	n := &b.Nodes[holder]
	instances, err := n.Source.Instances(int(n.Index))
	if err != nil {
		Report(n.Source.Path, err, n.Path, b.diags)
	}
	if instances == nil {
		return true
	}
	n.Source.instances[n.Index] = instances
	listed := *n
	listed.nameBytes = 0
	n.Instanced, n.HasMesh = true, false
	b.Nodes = slices.Grow(b.Nodes, len(instances))
	for k := range instances {
		i, instance := int32(len(b.Nodes)), listed
		instance.Instance = int32(k + 1)
		instance.Parent, instance.End = holder, i+1
		instance.Positional = true
		instance.World = listed.World.Mul(instance.Local())
		b.Nodes = append(b.Nodes, instance)
		b.name(i, listed.Path+"["+strconv.Itoa(k)+"]")
		b.stored += len(b.Nodes[i].Path)
		if !b.withinLimits(i, 0) {
			return false
		}
	}
	return true
}

// name gives node i a path, with a number after it if another node has that path.
func (b *builder) name(i int32, path string) {
	n := &b.Nodes[i]
	n.Path = path
	first := b.byPath.claim(b.Nodes, path, i)
	for holder := first; holder != i; holder = b.byPath.claim(b.Nodes, n.Path, i) {
		b.repeats[first] = max(b.repeats[first], 1) + 1
		n.Path = path + "#" + strconv.Itoa(b.repeats[first])
	}
	if first != i {
		b.Nodes[first].Positional = true
		n.Positional = true
		n.nameBytes = 0
		b.stored += len(n.Path)
	}
	b.spelled += len(n.Path)
}

// join returns above/name from the arena. A first child extends its parent's
// path in place, so that a deep chain takes linear memory.
func (b *builder) join(above, name string, firstChild bool) string {
	if above == "" {
		return name
	}
	size := len(above) + 1 + len(name)
	if b.arena.Cap()-b.arena.Len() < size {
		b.arena.Reset()
		b.arena.Grow(max(64<<10, 4*size))
		b.stored += b.arena.Cap()
	}
	if !firstChild || !strings.HasSuffix(b.arena.String(), above) {
		b.arena.WriteString(above)
	}
	b.arena.WriteByte('/')
	b.arena.WriteString(name)
	return b.arena.String()[b.arena.Len()-size:]
}
