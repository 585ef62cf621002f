package pages

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	code        = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`\]\(([^):\s]+)\)`) // a colon marks a URL
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func prose(t *testing.T, page string) string {
	t.Helper()
	return code.ReplaceAllString(read(t, page), "")
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(text string) (names []string) {
	for _, m := range heading.FindAllStringSubmatch(text, -1) {
		names = append(names, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return names
}

// linksOf returns where a page's relative links and pictures lead.
func linksOf(t *testing.T, page string) (links []string) {
	for _, m := range link.FindAllStringSubmatch(prose(t, page), -1) {
		links = append(links, m[1])
	}
	return links
}

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if err != nil || len(files) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return files
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	t.Chdir(root)
	_, tables, _ := strings.Cut(prose(t, "README.md"), "## Documentation")
	for _, page := range glob(t, "docs/*.md") {
		if !strings.Contains(tables, "]("+filepath.ToSlash(page)+")") {
			t.Errorf("README.md does not list %s under Documentation", page)
		}
	}
}

func TestEveryPictureIsShown(t *testing.T) {
	t.Chdir(root)
	var links []string
	for _, page := range glob(t, "docs/*.md") {
		links = append(links, linksOf(t, page)...)
	}
	for _, picture := range glob(t, "docs/images/*") {
		if !slices.Contains(links, "images/"+filepath.Base(picture)) {
			t.Errorf("no page shows %s", picture)
		}
	}
}

// Users have a clone or an archive, and neither has the outside files.
func TestOnlyContributorsAreSentToOutsideFiles(t *testing.T) {
	t.Chdir(root)
	for _, page := range append(glob(t, "docs/*.md"), "README.md") {
		if filepath.Base(page) != "contributing.md" && strings.Contains(read(t, page), "../shared") {
			t.Errorf("%s names ../shared", page)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	t.Chdir(root)
	pages := slices.Concat(glob(t, "docs/*.md"), glob(t, "*.md"), glob(t, "fixtures/*.md"), glob(t, "runtime/js/*.md"))
	links := 0
	for _, page := range pages {
		for _, to := range linksOf(t, page) {
			links++
			file, anchor, _ := strings.Cut(to, "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, to)
			} else if anchor != "" && !slices.Contains(anchors(prose(t, target)), anchor) {
				t.Errorf("%s links to %s, and %s has no such heading", page, to, target)
			}
		}
	}
	if links < len(pages) {
		t.Errorf("found only %d links in %d pages", links, len(pages))
	}
}
