// Package cache keeps built geometry on disk, by a hash of all that decides it.
//
// An entry is the file v1/XX/KEY, where KEY is the key in hexadecimal and XX its
// first two digits. It holds a 16-byte XXH3 checksum of the key and the value,
// then the value. Entries are renamed into place and verified when read, so
// processes share a cache without locks, and a crash costs only a rebuild.
// An entry's modification time is when it was last used.
package cache

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"ksbuild/internal/store/atomicfile"
	"ksbuild/internal/sys/filemode"
)

const (
	layout   = "v1"
	sumBytes = 16
	// refreshAfter is how old an entry's time may be before a hit renews it.
	refreshAfter = time.Minute
)

// Key names an entry.
type Key [32]byte

// Cache is a folder of entries. Its methods may be called concurrently.
type Cache struct{ root string }

// Stats is the size of a cache.
type Stats struct {
	Entries int   `json:"entries"`
	Bytes   int64 `json:"bytes"`
}

// DefaultDir returns KSBUILD_CACHE_DIR, or else a folder in the user's cache folder.
func DefaultDir() (string, error) {
	if dir := os.Getenv("KSBUILD_CACHE_DIR"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder (%w); set KSBUILD_CACHE_DIR", err)
	}
	return filepath.Join(dir, "ksbuild"), nil
}

// Open returns the cache in dir. Nothing is created until the first Put.
func Open(dir string) *Cache { return &Cache{root: filepath.Join(dir, layout)} }

func (c *Cache) path(key Key) string {
	name := hex.EncodeToString(key[:])
	return filepath.Join(c.root, name[:2], name)
}

// checksum covers the key too, so that an entry under the wrong name is a miss.
func checksum(key Key, value []byte) []byte {
	content := xxh3.Hash128(value).Bytes()
	sum := xxh3.Hash128(append(key[:], content[:]...)).Bytes()
	return sum[:]
}

// Get returns the value for key, and marks the entry as used. An entry that is
// damaged or cannot be read is a miss.
func (c *Cache) Get(key Key) ([]byte, bool) {
	value, used, ok := c.read(key)
	if now := time.Now(); ok && now.Sub(used) > refreshAfter {
		_ = os.Chtimes(c.path(key), now, now) // a cache that cannot be written still serves
	}
	return value, ok
}

// Peek is Get for a run that must write nothing.
func (c *Cache) Peek(key Key) ([]byte, bool) {
	value, _, ok := c.read(key)
	return value, ok
}

func (c *Cache) read(key Key) (value []byte, used time.Time, ok bool) {
	file, err := os.Open(c.path(key))
	if err != nil {
		return nil, used, false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() < sumBytes {
		return nil, used, false
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil || !bytes.Equal(data[:sumBytes], checksum(key, data[sumBytes:])) {
		return nil, used, false
	}
	return data[sumBytes:], info.ModTime(), true
}

// Put stores value, replacing any entry for key.
func (c *Cache) Put(key Key, value []byte) error {
	path := c.path(key)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.WriteUnsynced(path, checksum(key, value), value)
}

// Stats counts the entries.
func (c *Cache) Stats() (Stats, error) {
	var stats Stats
	err := c.eachShard(func(_ string, entries []fs.DirEntry) error {
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil { // else another process has just removed it
				stats.add(1, info.Size())
			}
		}
		return nil
	})
	return stats, err
}

// Clear removes the entries, and the cache's own folders if that empties them.
// Other files stay, since the cache may have been pointed at a folder in use.
func (c *Cache) Clear() error {
	err := c.eachShard(func(dir string, entries []fs.DirEntry) error {
		for _, entry := range entries {
			if err := os.Remove(filepath.Join(dir, entry.Name())); unlessMissing(err) != nil {
				return err
			}
		}
		atomicfile.RemoveStale(dir)
		os.Remove(dir)
		return nil
	})
	if info, statErr := os.Lstat(c.root); statErr == nil && info.IsDir() {
		os.Remove(c.root)
	}
	return err
}

// eachShard visits each folder of entries, with those of its files that are named as entries.
func (c *Cache) eachShard(visit func(dir string, entries []fs.DirEntry) error) error {
	shards, err := os.ReadDir(c.root)
	if err != nil {
		return unlessMissing(err)
	}
	for _, shard := range shards {
		if !shard.IsDir() || !isHex(shard.Name(), 2) {
			continue
		}
		dir := filepath.Join(c.root, shard.Name())
		files, err := os.ReadDir(dir)
		if unlessMissing(err) != nil {
			return err
		}
		entries := files[:0]
		for _, file := range files {
			if filemode.IsFile(file.Type()) && isHex(file.Name(), 2*len(Key{})) && strings.HasPrefix(file.Name(), shard.Name()) {
				entries = append(entries, file)
			}
		}
		if err := visit(dir, entries); err != nil {
			return err
		}
	}
	return nil
}

func isHex(name string, digits int) bool {
	return len(name) == digits && strings.Trim(name, "0123456789abcdef") == ""
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
