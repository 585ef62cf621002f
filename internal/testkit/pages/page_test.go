package pages

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../../.."

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func inCheckout(t *testing.T, path string) string {
	t.Helper()
	absolute, err := filepath.Abs(filepath.Join(root, path))
	check(t, err)
	return absolute
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return strings.ReplaceAll(string(data), "\r", "")
}

func isUpdating() bool { return os.Getenv("UPDATE") != "" }

// A block is fenced code or an HTML comment. A comment tells the test of a step that a reader takes with the mouse.
type block struct {
	language   string // "comment" for a comment
	text       string
	start, end int // of the text, in the page
}

var (
	blockPattern = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$|^<!-- (.*?) -->$")
	// fileLine is the comment with which a sample names its file.
	fileLine = regexp.MustCompile(`^(?:#|//) (add to |change in )?([\w.]+\.\w+)\n`)
)

// file returns the file that a sample is for, and the words before its name, which say how the sample goes into it.
func (b *block) file() (name, how string) {
	m := fileLine.FindStringSubmatch(b.text)
	if m == nil {
		return "", ""
	}
	return m[2], strings.TrimSpace(m[1])
}

type page struct {
	path, text string
	blocks     []*block
}

func readPage(t *testing.T, name string) *page {
	p := &page{path: filepath.Join(root, "docs", name)}
	p.text = read(t, p.path)
	for _, at := range blockPattern.FindAllStringSubmatchIndex(p.text, -1) {
		b := &block{language: "comment", start: at[6], end: at[7]}
		if isFenced := at[2] >= 0; isFenced {
			b = &block{language: p.text[at[2]:at[3]], start: at[4], end: at[5]}
		}
		b.text = p.text[b.start:b.end]
		p.blocks = append(p.blocks, b)
	}
	return p
}

// save writes the page with the present text of its blocks, if that has changed.
func (p *page) save(t *testing.T) {
	text := p.text
	for _, b := range slices.Backward(p.blocks) {
		text = text[:b.start] + b.text + text[b.end:]
	}
	if text != p.text && !t.Failed() {
		check(t, os.WriteFile(p.path, []byte(text), 0o666))
	}
}

// An exchange is a command of a console block, and the output that the page shows for it.
type exchange struct{ command, output string }

func (b *block) exchanges() (all []exchange) {
	for _, part := range strings.Split("\n"+strings.TrimSuffix(b.text, "\n"), "\n$ ")[1:] {
		command, output, _ := strings.Cut(part+"\n", "\n")
		all = append(all, exchange{command, output})
	}
	return all
}

// A last line of three dots stands for the rest of the output.
const ellipsis = "...\n"

// shortenedLike cuts some output to the length of what the page shows, if that ends in an ellipsis.
func shortenedLike(shown, output string) string {
	kept := strings.Count(shown, "\n") - 1
	lines := strings.SplitAfter(output, "\n")
	if !strings.HasSuffix(shown, "\n"+ellipsis) || len(lines) <= kept+1 {
		return output
	}
	return strings.Join(lines[:kept], "") + ellipsis
}

// varying matches what differs from one reader to the next.
var varying = regexp.MustCompile(strings.Join([]string{
	`\b[\d.]+(ms|s| kB)\b`, // times and sizes
	`\bID \d+`,             // these follow from the add-on's random uids
	`\d+ shapes? \(\d+ built, \d+ cached\)|to \d+ triangles`, // and these from how an exporter cuts a cube's faces
}, "|"))

func isSameOutput(a, b string) bool {
	return varying.ReplaceAllString(a, "?") == varying.ReplaceAllString(b, "?")
}
