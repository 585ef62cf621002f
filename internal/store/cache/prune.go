package cache

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ksbuild/internal/store/atomicfile"
)

// Limits says what Prune keeps. The largest value of a field is no limit.
type Limits struct {
	Bytes int64
	Age   time.Duration // since the last use
}

type listed struct {
	path string
	size int64
	used time.Time
}

// Prune removes entries, the least recently used first, until the rest are within
// the limits, and removes the temporary files of killed runs. With dryRun it only
// counts. It leaves the folders, which a running publish may be about to write to.
// An entry that cannot be removed is kept, and gives an error once the others are done.
func (c *Cache) Prune(ctx context.Context, limits Limits, dryRun bool) (removed, kept Stats, err error) {
	var all []listed
	now := time.Now()
	err = c.eachShard(func(dir string, entries []fs.DirEntry) error {
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil { // else another process has just removed it
				all = append(all, listed{filepath.Join(dir, entry.Name()), info.Size(), info.ModTime()})
				kept.add(1, info.Size())
			}
		}
		if !dryRun {
			atomicfile.RemoveStale(dir)
		}
		return ctx.Err()
	})
	if err != nil {
		return removed, kept, err
	}
	slices.SortFunc(all, func(a, b listed) int { return cmp.Or(a.used.Compare(b.used), strings.Compare(a.path, b.path)) })
	for _, e := range all {
		if kept.Bytes <= limits.Bytes && now.Sub(e.used) <= limits.Age || ctx.Err() != nil {
			break
		}
		if !dryRun {
			if info, err := os.Lstat(e.path); err == nil && info.ModTime().After(e.used) {
				continue // a run has used it since it was listed
			}
			if failed := unlessMissing(os.Remove(e.path)); failed != nil {
				err = cmp.Or(err, failed)
				continue
			}
		}
		removed.add(1, e.size)
		kept.add(-1, -e.size)
	}
	return removed, kept, cmp.Or(ctx.Err(), err)
}

func (s *Stats) add(entries int, bytes int64) { s.Entries, s.Bytes = s.Entries+entries, s.Bytes+bytes }
