package blend

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/zeebo/xxh3"

	"ksbuild/internal/store/cache"
)

// record says what an export was made from. In the cache it is a line of JSON before the export.
type record struct {
	Reply reply
	Links []link
}

// link is a file that a .blend file depends on.
type link struct {
	Path string // from the folder of the .blend file, if there is such a path
	Sum  string // empty if it cannot be read
}

func (l link) from(blend string) string {
	if filepath.IsAbs(l.Path) {
		return l.Path
	}
	return filepath.Join(filepath.Dir(blend), l.Path)
}

func (e *Exporter) newRecord(blend string, answer *reply) *record {
	r := &record{Reply: reply{Diagnostics: answer.Diagnostics}}
	folder, _ := filepath.Abs(filepath.Dir(blend)) // the file has just been opened
	for _, path := range answer.Links {
		if relative, err := filepath.Rel(folder, path); err == nil {
			path = relative
		}
		l := link{Path: path}
		l.Sum = e.hash(l.from(blend))
		r.Links = append(r.Links, l)
	}
	return r
}

// moment is when Blender was started, and what time the .blend file had.
type moment struct{ now, file time.Time }

func modifiedAt(path string) (m moment) {
	m.now = time.Now()
	if info, err := os.Stat(path); err == nil {
		m.file = info.ModTime()
	}
	return m
}

// changedSince reports whether a file was saved during the export, which may then be of either content.
func (r *record) changedSince(blend string, started moment) bool {
	return !modifiedAt(blend).file.Equal(started.file) || slices.ContainsFunc(r.Links, func(l link) bool {
		at := modifiedAt(l.from(blend))
		return at.file.After(started.now) && at.file.Before(at.now)
	})
}

// hash returns a hash of a file's content, or "" if it cannot be read. The ledger sees the same bytes.
func (e *Exporter) hash(path string) string {
	e.Ledger.Exists(path)
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hasher := xxh3.New()
	if _, err := io.Copy(io.MultiWriter(hasher, e.Ledger.Writer(path)), file); err != nil {
		return ""
	}
	return fmt.Sprintf("%x", hasher.Sum128().Bytes())
}

// scripts tells one release of the add-on from another.
var scripts = sync.OnceValue(func() [32]byte {
	archive, _ := AddOn() // it is made in memory
	return sha256.Sum256(archive)
})

func keyOf(sum string) cache.Key {
	return sha256.Sum256(fmt.Appendf(nil, "blend %x %s", scripts(), sum))
}

// recall writes the cached export of a file to glb, and returns its record. It returns nil if there is none that holds.
func (e *Exporter) recall(blend, sum, glb string) *record {
	if e.Cache == nil {
		return nil
	}
	data, _ := e.Cache.Get(keyOf(sum))
	head, export, _ := bytes.Cut(data, []byte("\n"))
	var r record
	if json.Unmarshal(head, &r) != nil {
		return nil
	}
	hasChanged := func(l link) bool { return e.hash(l.from(blend)) != l.Sum }
	if slices.ContainsFunc(r.Links, hasChanged) || os.WriteFile(glb, export, 0o600) != nil {
		return nil
	}
	return &r
}

// keep stores an export. Without that the next is only slower, so a failure is not reported.
func (e *Exporter) keep(sum string, r *record, glb string) {
	if e.Cache == nil {
		return
	}
	head, _ := json.Marshal(r) // it is all text
	if export, err := os.ReadFile(glb); err == nil {
		_ = e.Cache.Put(keyOf(sum), slices.Concat(head, []byte("\n"), export))
	}
}
