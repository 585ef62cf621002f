// Package tree is the one form that YAML files and JSON extras are read into,
// so that settings are decoded once, whichever they came from.
package tree

import (
	"cmp"
	"strconv"
	"strings"

	"ksbuild/internal/diag"
)

// Kind is what a node holds.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

// Node is a value and, inside a map, its key. Nodes are not changed once read.
type Node struct {
	Key   string
	Text  string // a scalar as it was written
	Items []Node // of a list or a map, in file order
	At    Pos
	KeyAt Pos
	Kind  Kind
}

// Pos is a line and a column from 1. It is zero in JSON, where pointers serve.
type Pos struct{ Line, Column int32 }

// Get returns the member of a map, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil || n.Kind != Map {
		return nil
	}
	for i := range n.Items {
		if n.Items[i].Key == key {
			return &n.Items[i]
		}
	}
	return nil
}

// IsScalar reports whether n is a boolean, a number or a string.
func (n *Node) IsScalar() bool { return n.Kind == Bool || n.Kind == Number || n.Kind == String }

// Describe names n's value for a message.
func (n *Node) Describe() string {
	switch n.Kind {
	case Null:
		return "nothing"
	case List:
		return "a list of " + strconv.Itoa(len(n.Items))
	case Map:
		return "a map"
	}
	s := n.Text
	if len(s) > 80 {
		s = strings.ToValidUTF8(s[:80], "") + "..."
	}
	if n.Kind == String {
		return strconv.Quote(s)
	}
	return s
}

// Doc is a tree and the file that it came from.
type Doc struct {
	File    string
	Pointer string // where Root is in a JSON file
	Root    Node
	// Same, if set, is the document whose nodes this one gives another place.
	Same *Doc
}

// Place returns where the value n of this document is.
func (d *Doc) Place(n *Node) diag.Place { return d.place(n, n.At) }

// KeyPlace returns where the key of n is.
func (d *Doc) KeyPlace(n *Node) diag.Place {
	if n.KeyAt.Line == 0 {
		return d.Place(n)
	}
	return d.place(n, n.KeyAt)
}

func (d *Doc) place(n *Node, at Pos) diag.Place {
	if at.Line > 0 {
		return diag.Place{File: d.File, Line: int(at.Line), Column: int(at.Column)}
	}
	below, _ := pointer(&cmp.Or(d.Same, d).Root, n)
	return diag.Place{File: d.File, Pointer: d.Pointer + below}
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// pointer searches for target. Only messages need a pointer, so none is stored.
func pointer(n, target *Node) (string, bool) {
	if n == target {
		return "", true
	}
	for i := range n.Items {
		rest, ok := pointer(&n.Items[i], target)
		switch {
		case !ok:
		case n.Kind == Map:
			return "/" + pointerEscapes.Replace(n.Items[i].Key) + rest, true
		default:
			return "/" + strconv.Itoa(i) + rest, true
		}
	}
	return "", false
}
