package gltf

import (
	"regexp"
	"sync"
	"sync/atomic"

	"ksbuild/internal/sys/parallel"
)

// stretchBytes is how much of a long list of nodes one thread parses at a time.
const stretchBytes = 256 << 10

var betweenObjects = regexp.MustCompile(`\}\s*,\s*\{`)

// stretch is the nodes that start in a part of the text, if one starts at from.
type stretch struct {
	parser
	list     itemList
	from, to int
}

// nodes reads the array of nodes, which is nearly all of a large level's JSON.
//
// Threads guess where a node starts in each stretch of the text, and parse from
// there. A stretch counts only if it has no error and starts where the one before
// it ended; else p reads it again. So the result is always that of a plain parse.
func (p *parser) nodes() {
	list := p.openList()
	// A first stretch shows whether the list is long, and how large a node is.
	p.readUntil(&list, p.s.Offset()+p.stretch, p.node)
	if !list.more {
		return
	}
	inside := p.s
	var ended atomic.Bool // the text goes on after the list
	spare := sync.Pool{New: func() any {
		return &stretch{parser: parser{container: p.container, f: newFile(p.f.path, nil), guessing: true}}
	}}
	parallel.InOrder(p.f.workers, (len(p.text)-inside.Offset())/p.stretch+1, func(k int) *stretch {
		if ended.Load() {
			return nil
		}
		s, start := spare.Get().(*stretch), inside.Offset()+k*p.stretch
		s.from, s.to, s.list = start, p.guessNode(start+p.stretch), itemList{more: true}
		if k > 0 {
			s.from = p.guessNode(start)
		}
		s.s = inside.At(min(s.from, len(p.text)))
		s.readUntil(&s.list, s.to, s.node)
		return s
	}, func(s *stretch) {
		if !list.more {
			return
		}
		if p.s.Offset() == s.from && s.s.Err() == nil && len(p.f.Nodes)+len(s.f.Nodes) < maxNodes {
			p.adopt(&s.parser)
			list.index, list.more = list.index+s.list.index, s.list.more
		} else {
			p.readUntil(&list, s.to, p.node)
		}
		ended.Store(!list.more)
		s.f.forgetNodes()
		spare.Put(s)
	})
}

// guessNode returns where a node may start, within a stretch from an offset, or is past the text.
func (p *parser) guessNode(from int) int {
	if from >= len(p.text) {
		return len(p.text) + 1
	}
	if at := betweenObjects.FindStringIndex(p.text[from:min(from+p.stretch, len(p.text))]); at != nil {
		return from + at[1] - 1
	}
	return from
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
