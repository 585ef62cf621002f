package gltf

import (
	"maps"
	"strconv"
	"strings"

	"ksbuild/internal/sys/jsonscan"
)

// OtherExtras returns, by JSON pointer, the raw extras that no field of the File has: those
// of the file itself, and of its asset, primitives, skins, cameras, lights, animations and so on.
func (f *File) OtherExtras() map[string]string {
	found := maps.Clone(f.extras)
	search := func(name, raw string) {
		if strings.Contains(raw, `"extras"`) {
			s := jsonscan.New(raw)
			findExtras(&s, []string{"", name}, found)
		}
	}
	for name, raw := range f.unread {
		search(name, raw)
	}
	search("extensions", f.Extensions)
	return found
}

// keepExtras reads extras for OtherExtras.
func (p *parser) keepExtras(owner string) { p.f.extras[owner+"/extras"] = p.raw() }

// Limits on a search for extras. Each pointer repeats those above it, so without them
// a small file could ask for gigabytes. No extension nests as deep or has such names.
const (
	deepestExtras = 8
	longestKey    = 100
)

var escapeKey = strings.NewReplacer("~", "~0", "/", "~1")

// findExtras adds the extras inside the value at the scanner. path leads to that value.
func findExtras(s *jsonscan.Scanner, path []string, found map[string]string) {
	if len(path) > deepestExtras {
		return
	}
	if s.Peek() != jsonscan.Object {
		index := 0
		eachItem(s, func() {
			findExtras(s, append(path, strconv.Itoa(index)), found)
			index++
		})
		return
	}
	for s.Object(); s.NextKey(); {
		if key := s.Key(); key == "extras" {
			found[strings.Join(path, "/")+"/extras"] = s.Skip()
		} else if len(key) <= longestKey {
			findExtras(s, append(path, escapeKey.Replace(key)), found)
		}
	}
}
