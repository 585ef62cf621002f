package edit

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	errNotYAML = errors.New("the file is not valid YAML; correct it first")
	errNotAMap = errors.New("the file has something else where a map of settings belongs; correct it first")
	errLayout  = errors.New("this part of the file cannot be changed without changing others; edit the file by hand")
)

// lineBreaks are all that YAML takes for the end of a line.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// rewrite returns text with the changes that change makes to its tree. Only the members that
// differ are written again, so every other comment, blank line and quote stays. The encoder
// alone would drop the blank lines, and indent the whole file its own way.
//
// change may alter the content of a map or a list. To alter a scalar, it replaces it.
func rewrite(text []byte, change func(root *yaml.Node) error) ([]byte, error) {
	hasCRLF := bytes.Contains(text, []byte("\r\n"))
	plain := bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	if bytes.ContainsAny(plain, strings.TrimPrefix(lineBreaks, "\n")) {
		return nil, errLayout
	}
	if len(plain) > 0 && !bytes.HasSuffix(plain, []byte("\n")) {
		plain = append(plain, '\n')
	}
	doc, root, err := parseMapping(plain)
	if err != nil {
		return nil, err
	}
	s := newSplicer(plain, root)
	wasFlow := isFlow(root)
	if err := change(root); err != nil {
		return nil, err
	}
	if !s.hasChanged(root) {
		return text, nil
	}
	if s.changesAnchor(root) {
		return nil, errLayout
	}

	var out []byte
	if wasFlow {
		root.Style = yaml.FlowStyle
		out, err = encode(doc)
	} else {
		out, err = s.splice(root)
	}
	if err != nil {
		return nil, err
	}
	// YAML has more forms than the splicer knows, so its work is checked.
	if _, written, err := parseMapping(out); err != nil || !same(written, root) {
		return nil, errLayout
	}
	if hasCRLF {
		out = bytes.ReplaceAll(out, []byte("\n"), []byte("\r\n"))
	}
	return out, nil
}

// parseMapping returns a file's document and the map at its top, which is empty for a file of comments.
func parseMapping(text []byte) (doc, root *yaml.Node, _ error) {
	if parse(text) == nil { // it refuses aliases that never end, which the library's tree would keep
		return nil, nil, errNotYAML
	}
	doc = new(yaml.Node)
	if err := yaml.Unmarshal(text, doc); err != nil {
		return nil, nil, errNotYAML
	}
	if len(doc.Content) == 0 || isNull(doc.Content[0]) {
		return doc, mapping(), nil
	}
	if doc.Content[0].Kind != yaml.MappingNode {
		return nil, nil, errNotAMap
	}
	return doc, doc.Content[0], nil
}

// splicer writes a changed tree with as many of its old lines as it can.
type splicer struct {
	lines []string
	was   map[*yaml.Node][]*yaml.Node // the content of each map and list before the change
	out   bytes.Buffer
	err   error
}

func newSplicer(text []byte, root *yaml.Node) *splicer {
	s := &splicer{lines: slices.Collect(strings.Lines(string(text))), was: map[*yaml.Node][]*yaml.Node{}}
	s.remember(root)
	return s
}

func (s *splicer) remember(n *yaml.Node) {
	if len(n.Content) > 0 {
		s.was[n] = slices.Clone(n.Content)
	}
	for _, child := range n.Content {
		s.remember(child)
	}
}

func (s *splicer) hasChanged(n *yaml.Node) bool {
	return !slices.Equal(s.was[n], n.Content) || slices.ContainsFunc(n.Content, s.hasChanged)
}

// changesAnchor reports whether the change would show in the aliases of something at or below n.
func (s *splicer) changesAnchor(n *yaml.Node) bool {
	if n.Anchor != "" && s.was[n] != nil {
		return s.hasChanged(n)
	}
	return slices.ContainsFunc(n.Content, s.changesAnchor)
}

// member is a key with its value, or an item of a list, as it was in the text. Lines count from 0.
type member struct {
	head, value *yaml.Node // of an item, both are the item
	// The comments and blank lines above it are from lead to start. It is from start to end.
	lead, start, end int
	indent           int
}

// membersOf finds the members of a block, which lies between two lines.
func (s *splicer) membersOf(block *yaml.Node, from, to int) (members []member) {
	for nodes := range slices.Chunk(s.was[block], memberSize(block)) {
		m := member{head: nodes[0], value: nodes[len(nodes)-1]}
		m.start = min(max(m.head.Line-1, from), to-1)
		if block.Kind == yaml.SequenceNode {
			for m.start > from && !strings.HasPrefix(strings.TrimSpace(s.lines[m.start]), "-") {
				m.start--
			}
			m.indent = prefixLength(s.lines[m.start], " ")
		} else {
			// A first key may follow the dash of an item, and a long one follows "? ".
			m.indent = min(prefixLength(s.lines[m.start], " -"), m.head.Column-1)
		}
		members = append(members, m)
	}
	for i := range members {
		next := to
		if i+1 < len(members) {
			next = members[i+1].start
		}
		members[i].lead = from
		members[i].end = max(s.endBefore(next), members[i].start)
		from = members[i].end
	}
	return members
}

func memberSize(block *yaml.Node) int {
	if block.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}

func prefixLength(line, letters string) int { return len(line) - len(strings.TrimLeft(line, letters)) }

// endBefore returns where the member before a line ends: comments and blank lines between the two are not its own.
func (s *splicer) endBefore(line int) int {
	for ; line > 0; line-- {
		last := strings.TrimSpace(s.lines[line-1])
		if last != "" && last[0] != '#' && last != "..." && last != "---" {
			break
		}
	}
	return line
}

func (s *splicer) copyLines(from, to int) {
	for _, line := range s.lines[min(from, to):to] {
		s.out.WriteString(line)
	}
}

func (s *splicer) splice(root *yaml.Node) ([]byte, error) {
	kept := 0
	for kept < len(root.Content) && slices.Contains(s.was[root], root.Content[kept]) {
		kept += 2
	}
	members := s.membersOf(root, 0, len(s.lines))
	s.writeBlock(root, root.Content[:kept], members)
	var last member
	if len(members) > 0 {
		last = members[len(members)-1]
	}
	copied := last.end
	for nodes := range slices.Chunk(root.Content[kept:], 2) {
		place := max(copied, s.placeForSection(nodes[0].Value, last.end))
		s.copyLines(copied, place)
		s.writeNew(root, nodes, last)
		copied = place
	}
	s.copyLines(copied, len(s.lines))
	return s.out.Bytes(), s.err
}

// placeForSection returns the line before which a new section goes, among the comments that end
// the file: below an example of it that is commented out, or else below them all.
func (s *splicer) placeForSection(key string, from int) int {
	isInExample := false
	for row := from; row < len(s.lines); row++ {
		line := strings.TrimSpace(s.lines[row])
		if line == "..." || isInExample && line == "" {
			return row
		}
		isInExample = isInExample || strings.HasPrefix(line, "# "+key+":")
	}
	return len(s.lines)
}

// writeBlock writes the content of a block in the place of its old members.
func (s *splicer) writeBlock(block *yaml.Node, content []*yaml.Node, old []member) {
	placeOf := make(map[*yaml.Node]int, len(old))
	for i, m := range old {
		placeOf[m.head] = i
	}
	stays := make(map[*yaml.Node]bool, len(old))
	for _, n := range content {
		stays[n] = true
	}
	passed := 0
	keepCommentsBefore := func(end int) { // those of members that are gone
		for ; passed < end; passed++ {
			if m := old[passed]; !stays[m.head] && s.hasComment(m.lead, m.start) {
				s.copyLines(m.lead, m.start)
			}
		}
	}
	for nodes := range slices.Chunk(content, memberSize(block)) {
		if i, isOld := placeOf[nodes[0]]; isOld {
			keepCommentsBefore(i)
			s.writeOld(block, nodes, old[i])
			continue
		}
		// It may stand for an item that was replaced.
		next := passed
		for next < len(old) && stays[old[next].head] {
			next++
		}
		keepCommentsBefore(min(next+1, len(old)))
		s.writeNew(block, nodes, old[len(old)-1])
	}
	keepCommentsBefore(len(old))
}

func (s *splicer) hasComment(from, to int) bool {
	return !isBlank(strings.Join(s.lines[min(from, to):to], ""))
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func (s *splicer) writeOld(block *yaml.Node, nodes []*yaml.Node, m member) {
	s.copyLines(m.lead, m.start)
	v := nodes[len(nodes)-1]
	was := s.was[v]
	isBlock := v == m.value && was != nil && !isFlow(v)
	// The value of a long key starts behind ": ".
	isBelow := isBlock && was[0].Line-1 > m.start && !strings.HasPrefix(strings.TrimSpace(s.lines[was[0].Line-1]), ":")
	isItemWithKeys := isBlock && v == m.head && v.Kind == yaml.MappingNode
	switch {
	case v == m.value && !s.hasChanged(v):
		s.copyLines(m.start, m.end)
	case isBelow && (len(v.Content) > 0 || v.Kind == yaml.MappingNode):
		s.copyLines(m.start, m.start+1)
		s.writeBlock(v, v.Content, s.membersOf(v, m.start+1, m.end))
	case isItemWithKeys && len(v.Content) > 0 && v.Content[0] == was[0]:
		s.writeBlock(v, v.Content, s.membersOf(v, m.start, m.end)) // its first line has the item's dash
	default:
		s.encodeMember(block, nodes, s.lines[m.start][:m.indent])
	}
}

// writeNew writes a member as its block's last one is written: as far in, and after a blank line or not.
func (s *splicer) writeNew(block *yaml.Node, nodes []*yaml.Node, last member) {
	isSpaced := slices.ContainsFunc(s.lines[min(last.lead, last.start):last.start], isBlank)
	if isSpaced && !bytes.HasSuffix(s.out.Bytes(), []byte("\n\n")) {
		s.out.WriteByte('\n')
	}
	s.encodeMember(block, nodes, strings.Repeat(" ", last.indent))
}

// encodeMember writes a member from its nodes. Its first line starts with a prefix, and the others are as far in.
func (s *splicer) encodeMember(block *yaml.Node, nodes []*yaml.Node, prefix string) {
	alone := &yaml.Node{Kind: block.Kind, Content: nodes}
	dropOuterComments(alone)
	text, err := encode(alone)
	s.err = errors.Join(s.err, err)
	for line := range strings.Lines(string(text)) {
		if line != "\n" {
			s.out.WriteString(prefix)
		}
		s.out.WriteString(line)
		prefix = strings.Repeat(" ", len(prefix))
	}
}

// dropOuterComments removes the comments above and below a member, which stay in the text around it.
func dropOuterComments(n *yaml.Node) {
	for first := n; len(first.Content) > 0; first = first.Content[0] {
		first.Content[0].HeadComment = ""
	}
	for last := n; len(last.Content) > 0; last = last.Content[len(last.Content)-1] {
		for _, part := range last.Content[len(last.Content)-memberSize(last):] {
			part.FootComment = ""
		}
	}
}
