package gltf

import (
	"regexp"
	"sync"
	"sync/atomic"
)

// stretchBytes is how much of a long list of nodes one thread parses at a time.
const stretchBytes = 256 << 10

var betweenObjects = regexp.MustCompile(`\}\s*,\s*\{`)

// nodes reads the array of nodes, which is nearly all of a large level's JSON.
//
// Threads guess where a node starts in each stretch of the text, and parse from
// there. Then they take turns in order. A stretch counts only if it has no error
// and starts where the one before it ended; else p reads it again. So the result
// is always that of a plain parse.
func (p *parser) nodes() {
	threads, stretch := p.threads, p.stretch
	list := p.openList()
	// A first stretch shows whether the list is long, and how large a node is.
	p.readUntil(&list, p.s.Offset()+stretch, p.node)
	if !list.more || threads == 1 {
		p.readUntil(&list, len(p.text)+1, p.node)
		return
	}
	inside := p.s
	guess := func(k int) int {
		from := inside.Offset() + k*stretch
		if from >= len(p.text) && k > 0 {
			return len(p.text) + 1
		}
		if at := betweenObjects.FindStringIndex(p.text[from:min(from+stretch, len(p.text))]); k > 0 && at != nil {
			return from + at[1] - 1
		}
		return from
	}
	var taken atomic.Int64
	var workers sync.WaitGroup
	turn, changed := 0, sync.NewCond(new(sync.Mutex))
	for range threads {
		workers.Go(func() {
			own := parser{container: p.container, f: newFile(p.f.path, nil), guessing: true}
			for more := true; more; {
				k := int(taken.Add(1) - 1)
				from, to, part := guess(k), guess(k+1), itemList{more: true}
				own.s = inside.At(min(from, len(p.text)))
				own.readUntil(&part, to, own.node)
				changed.L.Lock()
				for turn != k {
					changed.Wait()
				}
				if list.more && p.s.Offset() == from && own.s.Err() == nil && len(p.f.Nodes)+len(own.f.Nodes) < maxNodes {
					p.adopt(&own)
					list.index, list.more = list.index+part.index, part.more
				} else {
					p.readUntil(&list, to, p.node)
				}
				turn, more = turn+1, list.more
				changed.L.Unlock()
				changed.Broadcast()
				own.f.forgetNodes()
			}
		})
	}
	workers.Wait()
}

// adopt appends the nodes that another parser has read, and goes on from where it is.
func (p *parser) adopt(other *parser) {
	first := len(p.f.Nodes)
	if cap(p.f.Nodes)-first < len(other.f.Nodes) {
		p.growNodes()
	}
	p.f.Nodes, p.s = append(p.f.Nodes, other.f.Nodes...), other.s
	for i, instances := range other.f.instanced {
		p.f.instanced[first+i] = instances
	}
	for i, d := range other.f.deforms {
		p.f.deforms[first+i] = d
	}
}

func (f *File) forgetNodes() {
	clear(f.Nodes)
	clear(f.instanced)
	clear(f.deforms)
	f.Nodes = f.Nodes[:0]
}
