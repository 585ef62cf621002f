package gltf

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"ksbuild/internal/sys/jsonscan"
)

const hintVersion = "export the scene again as glTF 2.0"

// parser fills a File from its JSON in one pass.
type parser struct {
	container
	problems
	f       *File
	s       jsonscan.Scanner
	stretch int // see nodes
	// guessing is set on a parser of one stretch of nodes, which stops at an error.
	guessing bool

	version, minVersion string
	required            []string
	nodesStart          int           // the offset of the first node
	indexes             []int32       // the block that lists of nodes are cut from
	matrices            [][16]float64 // the block that matrices are cut from
	badTransforms       []badTransform
}

func (p *parser) parse() {
	p.s = jsonscan.New(p.text)
	s, f := &p.s, p.f
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "asset":
			p.asset()
		case "scene":
			f.Scene = int(p.index())
		case "scenes":
			p.each(p.scene)
		case "nodes":
			p.nodes()
		case "meshes":
			p.each(p.mesh)
		case "materials":
			p.materials()
		case "skins":
			p.each(p.skin)
		case "accessors":
			p.each(p.accessor)
		case "bufferViews":
			p.each(p.bufferView)
		case "buffers":
			p.each(p.buffer)
		case "extensionsUsed":
			f.ExtensionsUsed = p.strings()
		case "extensionsRequired":
			p.required = p.strings()
		case "extensions":
			f.Extensions = p.raw()
		case "extras":
			p.keepExtras("")
		case "animations", "cameras", "images", "textures":
			name := s.Key()
			f.unread[name] = p.raw()
		}
	}
	s.End()
	if err := s.Err(); err != nil {
		p.add(p.scanError(err, "", 0))
	}
	p.checkVersion()
	p.checkExtensions()
}

// itemList is a top-level array that is being read.
type itemList struct {
	name  string
	index int  // of the next item
	more  bool // the scanner is at an item
}

func (p *parser) openList() itemList {
	name := p.s.Key()
	p.s.Array()
	return itemList{name: name, more: p.s.Next()}
}

// each reads the top-level array at the scanner.
func (p *parser) each(item func()) {
	list := p.openList()
	p.readUntil(&list, len(p.text)+1, item)
}

// readUntil reads the items that start before an offset. After one that is valid
// JSON but not valid glTF, it records the error and goes on with the next.
func (p *parser) readUntil(list *itemList, end int, item func()) {
	for s := &p.s; list.more && s.Offset() < end; list.index, list.more = list.index+1, s.Next() {
		before := *s
		item()
		if err := s.Err(); err != nil && !p.guessing && !p.full() {
			start := before.Offset()
			if before.Skip(); before.Err() == nil {
				p.add(p.scanError(err, fmt.Sprintf("/%s/%d", list.name, list.index), start))
				*s = before
			}
		}
	}
}

// scanError places err, which lies in the value with the given pointer and offset.
func (p *parser) scanError(err error, pointer string, start int) *Error {
	scan, _ := errors.AsType[*jsonscan.Error](err)
	e := p.f.bad(pointer+jsonscan.PointerAt(p.text[start:], scan.Offset-start), "%s", scan.Message)
	if scan.Truncated {
		e.Code, e.Message, e.Hint = codeTruncated, "the JSON is truncated: "+scan.Message, hintCopy
	}
	if strings.HasPrefix(p.text[scan.Offset:], "<<<<<<<") {
		e.Message, e.Hint = "the file holds a git conflict marker", "take one side of the merge, or export the scene again"
	}
	if !p.binary {
		e.Line, e.Column = jsonscan.LineColumn(p.text, scan.Offset)
	}
	return e
}

func (p *parser) asset() {
	s := &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "version":
			p.version = strings.Trim(s.Skip(), `"`) // some 1.0 files have a number
		case "minVersion":
			p.minVersion = s.Str()
		case "generator":
			p.f.Generator = stringOrEmpty(s)
		case "extras":
			p.keepExtras("/asset")
		}
	}
}

func (p *parser) checkVersion() {
	if p.version == "" && len(p.errs) > 0 {
		// glTF 1.0 has objects where 2.0 has arrays, so the parse may have stopped before the version.
		p.s = jsonscan.New(p.text)
		for p.s.Object(); p.s.NextKey(); {
			if p.s.Key() == "asset" {
				p.asset()
			}
		}
	}
	switch major, _, _ := strings.Cut(p.version, "."); {
	case p.version == "" && len(p.errs) == 0:
		p.add(p.f.errorf(codeBad, "/asset/version", hintVersion, "this is not a glTF file: it has no version"))
	case p.version != "" && major != "2":
		p.errs = nil
		p.add(p.f.errorf(codeBad, "/asset/version", hintVersion, "this is glTF %s, and only glTF 2.0 can be read", plain(p.version)))
	case p.minVersion != "" && p.minVersion != "2.0":
		p.add(p.f.errorf(codeBad, "/asset/minVersion", hintVersion, "this needs glTF %s, and only glTF 2.0 can be read", plain(p.minVersion)))
	}
}

// plain makes a short text from the file safe to show without quotes.
func plain(text string) string {
	quoted := fmt.Sprintf("%.80q", text)
	return quoted[1 : len(quoted)-1]
}

func (p *parser) scene() {
	var scene Scene
	s := &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "name":
			scene.Name = p.name()
		case "nodes":
			scene.Nodes = p.indexList()
		case "extras":
			scene.Extras = p.raw()
		case "extensions":
			scene.Extensions = p.raw()
		}
	}
	p.f.Scenes = append(p.f.Scenes, scene)
}

// name reads a name, for which some exporters write null.
func (p *parser) name() string {
	if p.s.Peek() == jsonscan.Null {
		return p.raw()
	}
	return p.s.Str()
}

// extension moves to each member of an extensions object that has one of the names, and calls read.
func (p *parser) extension(read func(), names ...string) {
	if p.s.Peek() != jsonscan.Object {
		return
	}
	for p.s.Object(); p.s.NextKey(); {
		if slices.Contains(names, p.s.Key()) {
			read()
		}
	}
}

// raw returns the text of a value, or "" for null.
func (p *parser) raw() string {
	if text := p.s.Skip(); text != "null" {
		return text
	}
	return ""
}

func (p *parser) strings() []string {
	var list []string
	for p.s.Array(); p.s.Next(); {
		list = append(list, p.s.Str())
	}
	return list
}

// whole reads a whole number from 0 to limit. Like JSON Schema, it takes 1.0 for 1.
func (p *parser) whole(limit int64) int64 {
	at := p.s.Offset()
	x := p.s.Float()
	if x < 0 || x > float64(limit) || x != float64(int64(x)) {
		p.s.Fail(at, fmt.Sprintf("expected a whole number from 0 to %d, found %v", limit, x))
		return 0
	}
	return int64(x)
}

func (p *parser) index() int32 { return int32(p.whole(math.MaxInt32)) }

// size reads an offset, a length or a count. Its limit keeps the sum of an offset
// and a count times a stride far from overflow.
func (p *parser) size() int64 { return p.whole(1 << 40) }

// indexList reads a list of indexes into a shared block, to save an allocation for each node.
func (p *parser) indexList() []int32 {
	if cap(p.indexes) < 16 {
		p.indexes = make([]int32, 0, 4096)
	}
	list := p.indexes
	for p.s.Array(); p.s.Next(); {
		list = append(list, p.index())
	}
	p.indexes = list[len(list):]
	return list[:len(list):len(list)]
}
