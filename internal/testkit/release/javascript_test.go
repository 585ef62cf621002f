package release

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestJavaScriptKeepsItsExportsAndMembers(t *testing.T) {
	if _, err := os.Stat(filepath.Join(Root(t), "node_modules")); err != nil {
		missing(t, "a physics engine, from `npm ci`")
	}
	Each(t, func(t *testing.T, r Record) {
		members := node(t, "members.js", r.sceneFile(t, "arena"))
		r.Keeps(t, "javascript.txt", strings.Split(strings.TrimSpace(string(members)), "\n"))
	})
}
