package tree

import (
	"bytes"
	"errors"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ksbuild/internal/diag"
	"ksbuild/internal/store/ledger"
)

// Limits on a YAML file, far above real use. A sidecar with 100,000 entries has
// about 10 MB. Aliases are limited because ten lines of them can stand for a
// billion values.
const (
	MaxYAMLBytes   = 32 << 20
	maxAliasValues = 1_000_000
	maxYAMLDepth   = 100
)

// ReadText reads a text file of at most limit bytes as UTF-8, whichever byte order mark it has.
func ReadText(file string, limit int64, seen *ledger.Ledger, diags *diag.List) ([]byte, bool) {
	place := diag.Place{File: file}
	f, err := os.Open(file)
	var data []byte
	if err == nil {
		defer f.Close()
		data, err = io.ReadAll(io.LimitReader(f, limit+1))
	}
	if err == nil && int64(len(data)) > limit {
		diags.Add(diag.TooLarge, place, "the file is larger than the limit of %d MiB", limit>>20)
		return nil, false
	}
	if err == nil {
		seen.Read(file, data)
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		diags.Add(diag.Unreadable, place, "cannot read the file: %s", diag.Cause(err))
	}
	return data, err == nil
}

// ReadYAML reads a file. It returns nil when the file has no usable tree.
func ReadYAML(file string, seen *ledger.Ledger, diags *diag.List) *Doc {
	data, ok := ReadText(file, MaxYAMLBytes, seen, diags)
	if !ok {
		return nil
	}
	return ParseYAML(file, data, diags)
}

// ParseYAML is ReadYAML for UTF-8 text in memory.
func ParseYAML(file string, data []byte, diags *diag.List) *Doc {
	doc := &Doc{File: file}
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	for {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return doc
		} else if err != nil {
			syntaxError(file, data, err, diags)
			return nil
		}
		c := converter{file: file, diags: diags}
		n := c.convert(root.Content[0], 0, false)
		switch {
		case c.stopped:
			return nil
		case n.Kind == Null:
		case doc.Root.Kind != Null:
			diags.Add(diag.BadYAML, doc.Place(&n), "a second document starts here").Fix("remove the --- line above it")
		default:
			doc.Root = n
		}
	}
}

var (
	yamlLine   = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	leadingTab = regexp.MustCompile(`^[ -]*\t\s*[^\s#]`)
	bareStar   = regexp.MustCompile(`(^\s*|[:\[,-]\s+|\[)\*`)
	oddSpace   = regexp.MustCompile(`^(?:[ -]*|[^#"']*:)\x{A0}`)
	conflict   = regexp.MustCompile(`^<{7}( |\r?$)`)
)

// syntaxError looks for the usual causes, which the parser reports in its own
// terms and often on an earlier line.
func syntaxError(file string, data []byte, err error, diags *diag.List) {
	message, place := err.Error(), diag.Place{File: file, Line: 1, Column: 1}
	if m := yamlLine.FindStringSubmatch(message); m != nil {
		message = message[len(m[0]):]
		if line, err := strconv.Atoi(m[1]); err == nil {
			place.Line = line
		}
	}
	for i, line := range strings.Split(string(data), "\n") {
		here := diag.Place{File: file, Line: i + 1, Column: 1}
		near := here.Line >= place.Line
		switch {
		case !utf8.ValidString(line):
			diags.Add(diag.BadYAML, here, "this line is not UTF-8").Fix("save the file as UTF-8")
		case conflict.MatchString(line):
			diags.Add(diag.BadYAML, here, "the file has an unresolved merge conflict").
				Fix("keep one side and remove the markers")
		case strings.HasPrefix(line, "```"):
			diags.Add(diag.BadYAML, here, "this line is a Markdown fence").Fix("remove it, and the one that closes it")
		case oddSpace.MatchString(line):
			here.Column = utf8.RuneCountInString(line[:oddSpace.FindStringIndex(line)[1]])
			diags.Add(diag.BadYAML, here,
				"this is a no-break space, as pasted from a web page, and YAML does not take it for a space").
				Fix("type a plain space instead")
		case near && leadingTab.MatchString(line):
			here.Column = strings.IndexByte(line, '\t') + 1
			diags.Add(diag.BadYAML, here, "this line is indented with a tab, which YAML does not allow").
				Fix("indent with spaces")
		case near && bareStar.MatchString(line) && (strings.Contains(message, "anchor") || strings.Contains(message, "alphabetic")):
			here.Column = utf8.RuneCountInString(line[:bareStar.FindStringIndex(line)[1]])
			diags.Add(diag.BadYAML, here, "YAML reads a leading * as an alias, and there is no such anchor").
				Fix(`put a pattern in quotes, as in "*Crate"`)
		default:
			continue
		}
		return
	}
	diags.Add(diag.BadYAML, place, "%s", message)
}

type converter struct {
	file    string
	diags   *diag.List
	aliased int
	stopped bool
}

func (c *converter) place(y *yaml.Node) diag.Place {
	return diag.Place{File: c.file, Line: y.Line, Column: y.Column}
}

func (c *converter) convert(y *yaml.Node, depth int, inAlias bool) Node {
	if inAlias {
		c.aliased++
	}
	switch {
	case c.stopped:
	case c.aliased > maxAliasValues:
		c.diags.Add(diag.TooLarge, c.place(y), "aliases expand to more than %d values", maxAliasValues).
			Fix("use fewer nested aliases")
		c.stopped = true
	case depth > maxYAMLDepth:
		c.diags.Add(diag.TooLarge, c.place(y), "values are nested more than %d deep", maxYAMLDepth).
			Fix("look for an alias inside its own anchor")
		c.stopped = true
	}
	n := Node{At: Pos{int32(y.Line), int32(y.Column)}}
	if c.stopped {
		return n
	}
	switch y.Kind {
	case yaml.AliasNode:
		return c.convert(y.Alias, depth+1, true)
	case yaml.SequenceNode:
		n.Kind = List
		for _, item := range y.Content {
			n.Items = append(n.Items, c.convert(item, depth+1, inAlias))
		}
	case yaml.MappingNode:
		n.Kind, n.Items = Map, c.members(y, depth+1, inAlias)
	default:
		n.Kind, n.Text = scalarKind(y.ShortTag()), y.Value
	}
	return n
}

func scalarKind(tag string) Kind {
	switch tag {
	case "!!null":
		return Null
	case "!!bool":
		return Bool
	case "!!int", "!!float":
		return Number
	}
	return String
}

// members reads a mapping. What `<<` merges in comes first and yields to the map's own keys.
func (c *converter) members(y *yaml.Node, depth int, inAlias bool) []Node {
	var own, sources []Node
	seen := make(map[string]int, len(y.Content)/2)
	for i := 0; i+1 < len(y.Content); i += 2 {
		key, item := y.Content[i], c.convert(y.Content[i+1], depth, inAlias)
		switch first, twice := seen[key.Value]; {
		case key.ShortTag() == "!!merge" && item.Kind == Map:
			sources = append(sources, item)
		case key.ShortTag() == "!!merge" && item.Kind == List:
			sources = append(sources, item.Items...)
		case key.Kind != yaml.ScalarNode:
			c.diags.Add(diag.BadYAML, c.place(key), "a key must be plain text").Fix("put it in quotes")
		case twice:
			c.diags.Add(diag.DuplicateKey, c.place(key), "%q is given twice, first on line %d", key.Value, first)
		default:
			seen[key.Value] = key.Line
			item.Key, item.KeyAt = key.Value, Pos{int32(key.Line), int32(key.Column)}
			own = append(own, item)
		}
	}
	var merged []Node
	for _, source := range sources {
		for _, item := range source.Items {
			if _, taken := seen[item.Key]; !taken {
				seen[item.Key] = 0
				merged = append(merged, item)
			}
		}
	}
	return append(merged, own...)
}
