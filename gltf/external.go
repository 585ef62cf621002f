package gltf

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// percentDecode leaves alone a name such as "100%.bin", which was never encoded.
func percentDecode(uri string) string {
	if decoded, err := url.PathUnescape(uri); err == nil {
		return decoded
	}
	return uri
}

// allowedFolders returns the scene's folder and then the roots, absolute and with links resolved.
func allowedFolders(scene string, roots []string) []string {
	folders := append([]string{filepath.Dir(scene)}, roots...)
	for i, folder := range folders {
		if abs, err := filepath.Abs(folder); err == nil {
			folder = abs
		}
		if resolved, err := filepath.EvalSymlinks(folder); err == nil {
			folder = resolved
		}
		folders[i] = folder
	}
	return folders
}

func within(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		rel, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(rel)
	})
}

func (f *File) locateExternal(b *buffer, pointer string, folders []string, names listings) (int64, *Error) {
	refuse := func(why string) (int64, *Error) {
		return 0, f.errorf(codeUnsafeBuffer, pointer, "put the buffer beside the scene and refer to it by a relative path, or export as .glb",
			"buffer %.200q %s", b.uri, why)
	}
	const outside = "outside the scene's folder and the project"
	name := strings.ReplaceAll(percentDecode(b.uri), `\`, "/")
	first, _, _ := strings.Cut(strings.ReplaceAll(b.uri, `\`, "/"), "/")
	switch colon := strings.IndexByte(first, ':'); {
	case colon > 1 || strings.HasPrefix(name, "//"):
		return refuse("is a URL, and only local files are read")
	case colon >= 0 || strings.HasPrefix(name, "/"):
		return refuse("is an absolute path, which may lie " + outside)
	}
	if len(name) > maxURIBytes {
		return 0, f.errorf(codeTooLarge, pointer, hintExport, "the path has %d bytes, and the limit is %d", len(name), maxURIBytes)
	}
	// The text is judged first, so that no message tells whether a file outside exists.
	path := filepath.Join(folders[0], name)
	if !within(folders, path) {
		return refuse("lies " + outside)
	}
	f.trace.look(path)
	target, err := filepath.EvalSymlinks(path)
	if literal := filepath.Join(folders[0], strings.ReplaceAll(b.uri, `\`, "/")); err != nil && literal != path && within(folders, literal) {
		// An exporter that encodes nothing means "a%20b.bin" as it stands.
		f.trace.look(literal)
		if found, missing := filepath.EvalSymlinks(literal); missing == nil {
			name, path, target, err = strings.ReplaceAll(b.uri, `\`, "/"), literal, found, nil
		}
	}
	if err == nil && !within(folders, target) {
		return refuse("is a link that leads " + outside)
	}
	if actual := names.spelling(folders, path); actual != path {
		rel, _ := filepath.Rel(folders[0], actual) // both are absolute
		return 0, f.errorf(codeMissingBuffer, pointer, "rename the file to match (in git, with `git mv`), or export the scene again",
			"buffer %.200q differs in letter case from the file %.200q, so it is missing on Linux", name, filepath.ToSlash(rel))
	}
	var size int64
	if err == nil {
		size, err = statRegular(target)
	}
	if err != nil {
		e := f.ioError(codeMissingBuffer, pointer, fmt.Sprintf("buffer %.200q", name), err)
		if errors.Is(err, fs.ErrNotExist) {
			e.Message, e.Hint = fmt.Sprintf("buffer %.200q is missing", name), "copy or commit it with the scene, or export as .glb"
		}
		return 0, e
	}
	b.path, b.target = filepath.Join(filepath.Dir(f.path), name), target
	return size, nil
}

// listings holds the sorted names in each folder that has been read.
type listings map[string][]string

// spelling returns path with the letter case that the disk has. It reads folders, since
// Windows and macOS open a file by any case, and the scene would then fail only in CI.
func (l listings) spelling(folders []string, path string) string {
	parent, name := filepath.Dir(path), filepath.Base(path)
	if parent == path || slices.Contains(folders, path) {
		return path
	}
	parent = l.spelling(folders, parent)
	names, known := l[parent]
	if !known {
		if target, err := filepath.EvalSymlinks(parent); err == nil && within(folders, target) {
			entries, _ := os.ReadDir(target) // with no listing, the name stands as written
			for _, entry := range entries {
				names = append(names, entry.Name())
			}
		}
		l[parent] = names
	}
	if _, exact := slices.BinarySearch(names, name); !exact {
		if i := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) }); i >= 0 {
			name = names[i]
		}
	}
	return filepath.Join(parent, name)
}
