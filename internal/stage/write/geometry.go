package write

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var geometryEnding = regexp.MustCompile(`\.[0-9a-f]{8}\.geom$`)

// listGeometry returns the files in a folder that are named like geometry, by their scene's name.
func listGeometry(dir string) map[string][]string {
	byScene := map[string][]string{}
	entries, _ := os.ReadDir(dir) // what cannot be listed stays
	for _, entry := range entries {
		if at := geometryEnding.FindStringIndex(entry.Name()); at != nil && entry.Type().IsRegular() {
			scene := entry.Name()[:at[0]]
			byScene[scene] = append(byScene[scene], entry.Name())
		}
	}
	return byScene
}

// removeGeometry removes a scene's geometry files but for some. A file counts as
// one only if its content has the hash in its name.
func (f *folder) removeGeometry(name string, keep ...string) {
	for _, file := range f.geometry()[name] {
		sum := strings.TrimSuffix(file[len(name)+1:], ".geom")
		path := filepath.Join(f.dir, file)
		if !slices.Contains(keep, file) && strings.HasPrefix(checksum(path), sum) {
			_ = os.Remove(path) // the next publish tries again
		}
	}
}

func checksum(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	h := sha256.New()
	if _, err := io.Copy(h, file); err != nil {
		return ""
	}
	return hex.EncodeToString(h.Sum(nil))
}

var geometryName = regexp.MustCompile(`"geometry":\{"file":"(?:[^"\\]|\\.)*(\.[0-9a-f]{8}\.geom)"`)

// geometryOf returns the name of the geometry file that a scene file uses, or "".
func geometryOf(scenePath string) string {
	f, err := os.Open(scenePath)
	if err != nil {
		return ""
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 8<<10)) // what cannot be read names no file
	m := geometryName.FindSubmatch(head)
	if m == nil {
		return ""
	}
	base := filepath.Base(scenePath)
	return base[:len(base)-len(SceneEnding)] + string(m[1])
}
