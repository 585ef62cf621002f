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

	"ksbuild/internal/format/geometry"
)

// hashLength is that of the dot and the hash between a scene's name and the ending of its geometry.
const hashLength = 9

var binaryEnding = regexp.MustCompile(`\.([0-9a-f]{8}(\.client)?\.geom|[^.]+\.navmesh)$`)

// listBinaries returns the files in a folder that are named like geometry or a navigation mesh, by their scene's name.
func listBinaries(dir string) map[string][]string {
	byScene := map[string][]string{}
	entries, _ := os.ReadDir(dir) // what cannot be listed stays
	for _, entry := range entries {
		if at := binaryEnding.FindStringIndex(entry.Name()); at != nil && entry.Type().IsRegular() {
			scene := entry.Name()[:at[0]]
			byScene[scene] = append(byScene[scene], entry.Name())
		}
	}
	return byScene
}

// removeGeometry removes a scene's geometry files with an ending, but for some. A file counts as
// one only if its content has the hash in its name.
func (f *folder) removeGeometry(name, ending string, keep ...string) {
	for _, file := range f.binaries()[name] {
		if file[len(name)+hashLength:] != ending {
			continue
		}
		sum := file[len(name)+1 : len(name)+hashLength]
		path := filepath.Join(f.dir, file)
		if !slices.Contains(keep, file) && strings.HasPrefix(checksum(path), sum) {
			_ = os.Remove(path) // the next publish tries again
		}
	}
}

// removeClientScene removes a scene's file for clients and its geometry, and reports whether there was one.
func (f *folder) removeClientScene(name string) (bool, error) {
	path := filepath.Join(f.dir, name+clientSceneEnding)
	_, err := os.Lstat(path)
	exists := err == nil
	if exists {
		if err := os.Remove(path); err != nil {
			return false, err
		}
	}
	f.removeGeometry(name, geometry.ClientEnding)
	return exists, nil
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

var geometryName = regexp.MustCompile(`"geometry":\{"file":"(?:[^"\\]|\\.)*(\.[0-9a-f]{8}(?:\.client)?\.geom)"`)

// geometryOf returns the name of the geometry file that a scene file uses, or "".
func geometryOf(scenePath, name string) string {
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
	return name + string(m[1])
}
