package report

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/sys/filemode"
	"ksbuild/internal/sys/jsonscan"
)

const (
	mostFileBytes = 1 << 30
	excerptBytes  = 1024 // kept on each side of a place: more than can be shown
)

// excerpt is a line, cut at a diagnostic's column.
type excerpt struct {
	before, after string
	found         bool
}

// Locate returns a copy of diags in which each pointer into a text file also has a
// line and a column. It reads each file once.
func Locate(diags diag.List) diag.List {
	located, _ := locate(diags, false)
	return located
}

func locate(diags diag.List, quote bool) (diag.List, []excerpt) {
	diags = slices.Clone(diags)
	excerpts := make([]excerpt, len(diags))
	byFile := map[string][]int{}
	for i, d := range diags {
		if d.Line > 0 && quote || d.Line == 0 && d.Pointer != "" {
			byFile[d.File] = append(byFile[d.File], i)
		}
	}
	for file, indices := range byFile {
		source := readSource(file)
		offsets := findOffsets(source, diags, indices)
		indices = slices.DeleteFunc(indices, func(i int) bool { _, ok := offsets[i]; return !ok })
		slices.SortFunc(indices, func(a, b int) int { return offsets[a] - offsets[b] })
		w := walker{source: source, line: 1, column: 1}
		for _, i := range indices {
			w.toOffset(offsets[i])
			if diags[i].Line == 0 {
				diags[i].Line, diags[i].Column = w.line, w.column
			}
			if quote {
				excerpts[i] = cut(source, w.offset)
			}
		}
	}
	return diags, excerpts
}

// readSource returns a file's text, or nothing if it is binary, gone or a pipe.
func readSource(file string) string {
	info, err := os.Stat(file)
	isBinary := strings.EqualFold(filepath.Ext(file), ".glb")
	if err != nil || isBinary || !filemode.IsFile(info.Mode()) || info.Size() > mostFileBytes {
		return ""
	}
	data, ok := tree.ReadText(file, mostFileBytes, nil, new(diag.List))
	if !ok || string(data[:min(4, len(data))]) == "glTF" {
		return ""
	}
	return string(data)
}

// findOffsets returns the byte offset of each chosen diagnostic that has one.
func findOffsets(source string, diags diag.List, indices []int) map[int]int {
	offsets := map[int]int{}
	if source == "" {
		return offsets
	}
	slices.SortFunc(indices, func(a, b int) int {
		return cmp.Or(diags[a].Line-diags[b].Line, diags[a].Column-diags[b].Column)
	})
	w, root := walker{source: source, line: 1, column: 1}, &step{}
	for _, i := range indices {
		if d := &diags[i]; d.Line == 0 {
			root.add(d.Pointer)
		} else if w.toPlace(d.Line, d.Column) {
			offsets[i] = w.offset
		}
	}
	if root.next == nil {
		return offsets
	}
	s := jsonscan.New(source)
	root.scan(&s, source)
	if s.Err() != nil {
		s = jsonscan.New(withoutNaN(source))
		root.scan(&s, source)
	}
	for _, i := range indices {
		if diags[i].Line == 0 {
			if offset := root.find(diags[i].Pointer); offset > 0 {
				offsets[i] = offset
			}
		}
	}
	return offsets
}

var notFinite = regexp.MustCompile(`[\[,]\s*-?(NaN|nan|Infinity|inf)\b`)

// withoutNaN makes JSON of a scene that has NaN or Infinity in a transform, and keeps every offset.
func withoutNaN(source string) string {
	return notFinite.ReplaceAllStringFunc(source, func(item string) string {
		return item[:1] + strings.Repeat(" ", len(item)-2) + "0"
	})
}

// walker moves forward through a text. Its columns count characters.
type walker struct {
	source               string
	offset, line, column int
}

func (w *walker) toOffset(offset int) {
	passed := w.source[w.offset:offset]
	if i := strings.LastIndexByte(passed, '\n'); i >= 0 {
		w.line, w.column, passed = w.line+strings.Count(passed, "\n"), 1, passed[i+1:]
	}
	w.offset, w.column = offset, w.column+utf8.RuneCountInString(passed)
}

// toPlace stops at the end of a line that is too short, and fails if there is no such line.
func (w *walker) toPlace(line, column int) bool {
	for w.line < line {
		i := strings.IndexByte(w.source[w.offset:], '\n')
		if i < 0 {
			return false
		}
		w.offset, w.line, w.column = w.offset+i+1, w.line+1, 1
	}
	for ; w.column < column; w.column++ {
		rest := w.source[w.offset:]
		if rest == "" || rest[0] == '\n' || strings.HasPrefix(rest, "\r\n") {
			break
		}
		_, size := utf8.DecodeRuneInString(rest)
		w.offset += size
	}
	return true
}

func cut(source string, offset int) excerpt {
	before := source[max(0, offset-excerptBytes):offset]
	after, _, _ := strings.Cut(source[offset:min(len(source), offset+excerptBytes)], "\n")
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after = strings.TrimRight(after, " \t\r")
	return excerpt{strings.Clone(before), strings.Clone(after), true}
}

// step is a node in the tree of wanted pointers.
type step struct {
	next   map[string]*step
	offset int // of a member's key or of an element; 0 until it is found
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

func (s *step) add(pointer string) {
	for _, part := range strings.Split(pointer, "/")[1:] {
		part = pointerEscapes.Replace(part)
		if s.next[part] == nil {
			if s.next == nil {
				s.next = map[string]*step{}
			}
			s.next[part] = &step{}
		}
		s = s.next[part]
	}
}

// find returns the offset of a pointer or, for what is missing, of its nearest parent.
func (s *step) find(pointer string) (offset int) {
	for _, part := range strings.Split(pointer, "/")[1:] {
		s = s.next[pointerEscapes.Replace(part)]
		offset = cmp.Or(s.offset, offset)
	}
	return offset
}

func (s *step) scan(scanner *jsonscan.Scanner, source string) {
	switch kind := scanner.Peek(); {
	case s.next == nil:
	case kind == jsonscan.Object:
		for scanner.Object(); scanner.NextKey(); {
			if next := s.next[scanner.Key()]; next != nil {
				next.offset = keyBefore(source, scanner.Offset())
				next.scan(scanner, source)
			}
		}
	case kind == jsonscan.Array:
		scanner.Array()
		for i := 0; scanner.Next(); i++ {
			if next := s.next[strconv.Itoa(i)]; next != nil {
				next.offset = scanner.Offset()
				next.scan(scanner, source)
			}
		}
	}
}

// keyBefore returns where the key of the value at offset starts. A quote inside
// a key follows a backslash, and its opening quote cannot.
func keyBefore(source string, offset int) int {
	i := strings.LastIndexByte(source[:offset], '"')
	for i > 0 {
		i = strings.LastIndexByte(source[:i], '"')
		if i > 0 && source[i-1] != '\\' {
			return i
		}
	}
	return offset
}
