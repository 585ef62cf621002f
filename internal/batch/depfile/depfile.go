// Package depfile writes the dependency files that Make and Ninja read.
package depfile

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Rule says which files a target was made from.
type Rule struct {
	Target string
	Inputs []string
}

var (
	escapes = strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$", ":", `\:`)
	// unsafe finds what Make would take for a recipe, a variable, a glob, an archive
	// or a home folder, and has no escape for that Ninja reads too. A scene names its
	// own buffers, so this keeps a scene from writing a makefile.
	unsafe = regexp.MustCompile(`[\x00-\x1f\x7f;=|*?<>^\\]|^~|[)& ]$`)
	// special finds the names that change Make's behaviour as targets.
	special = regexp.MustCompile(`^\.[A-Z_]+$|%`)
)

// Bytes returns the text of the rules. Each input also gets an empty rule, so
// that Make goes on when it is deleted.
func Bytes(rules []Rule) ([]byte, error) {
	var out []byte
	inputs := map[string]bool{}
	for _, rule := range rules {
		for i, path := range slices.Concat([]string{rule.Target}, rule.Inputs) {
			path = filepath.ToSlash(filepath.Clean(path))
			if bad := unsafe.FindString(path); bad != "" || i == 0 && special.MatchString(path) {
				return nil, fmt.Errorf("a depfile cannot name %q, because of its %q",
					path, cmp.Or(bad, special.FindString(path)))
			}
			word := escapes.Replace(path)
			if drive := filepath.VolumeName(path); len(drive) == 2 {
				word = drive + escapes.Replace(path[2:])
			}
			if i == 0 {
				out = append(append(out, word...), ':')
			} else if out = append(append(out, " \\\n  "...), word...); !special.MatchString(path) {
				inputs[word] = true
			}
		}
		out = append(out, '\n')
	}
	for _, word := range slices.Sorted(maps.Keys(inputs)) {
		out = append(append(out, word...), ":\n"...)
	}
	return out, nil
}
