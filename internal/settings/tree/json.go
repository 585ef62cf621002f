package tree

import "ksbuild/internal/sys/jsonscan"

// ParseJSON reads a JSON value. Its strings point into text.
func ParseJSON(text string) (Node, error) {
	var p JSONParser
	return p.Parse(text)
}

// JSONParser reads many small values with few allocations. The zero value is ready.
type JSONParser struct {
	open []Node // the members of the lists and maps being read
	free []Node
	made int
}

// Parse reads a JSON value. Its strings point into text.
func (p *JSONParser) Parse(text string) (Node, error) {
	s := jsonscan.New(text)
	var n Node
	p.read(&s, &n)
	s.End()
	return n, s.Err()
}

// read recurses no deeper than the scanner's limit.
func (p *JSONParser) read(s *jsonscan.Scanner, n *Node) {
	start := len(p.open)
	switch s.Peek() {
	case jsonscan.Object:
		n.Kind = Map
		for s.Object(); s.NextKey(); {
			item := Node{Key: s.Key()}
			p.read(s, &item)
			p.open = append(p.open, item)
		}
	case jsonscan.Array:
		n.Kind = List
		for s.Array(); s.Next(); {
			var item Node
			p.read(s, &item)
			p.open = append(p.open, item)
		}
	case jsonscan.String:
		n.Kind, n.Text = String, s.Str()
	case jsonscan.Number:
		n.Kind, n.Text = Number, s.Skip()
	case jsonscan.Bool:
		n.Kind, n.Text = Bool, s.Skip()
	default:
		s.Skip()
	}
	if count := len(p.open) - start; count > 0 {
		if len(p.free) < count {
			p.free = make([]Node, max(count, min(p.made, 1024)))
			p.made += len(p.free)
		}
		n.Items, p.free = p.free[:count:count], p.free[count:]
		copy(n.Items, p.open[start:])
		p.open = p.open[:start]
	}
}
