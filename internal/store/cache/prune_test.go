package cache

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

const day = 24 * time.Hour

func age(t *testing.T, path string, by time.Duration) {
	t.Helper()
	if err := os.Chtimes(path, time.Time{}, time.Now().Add(-by)); err != nil {
		t.Fatal(err)
	}
}

// aged returns a cache whose entry i, from 1 to 4, takes 100 bytes and was used i days ago.
func aged(t *testing.T) *Cache {
	c := Open(t.TempDir())
	for i := byte(1); i <= 4; i++ {
		if err := c.Put(Key{i}, make([]byte, 100-sumBytes)); err != nil {
			t.Fatal(err)
		}
		age(t, c.path(Key{i}), time.Duration(i)*day)
	}
	return c
}

func remaining(c *Cache) (keys string) {
	for i := byte(1); i <= 4; i++ {
		if _, ok := c.Peek(Key{i}); ok {
			keys += string('0' + i)
		}
	}
	return keys
}

func TestPruneKeepsTheRecentlyUsed(t *testing.T) {
	for limits, want := range map[Limits]string{
		{400, math.MaxInt64}:            "1234",
		{399, math.MaxInt64}:            "124",
		{0, math.MaxInt64}:              "",
		{math.MaxInt64, 36 * time.Hour}: "14",
		{100, 36 * time.Hour}:           "4",
	} {
		c := aged(t)
		c.Get(Key{4})
		c.Peek(Key{3})
		for _, dryRun := range []bool{true, false} {
			before := remaining(c)
			removed, kept, err := c.Prune(t.Context(), limits, dryRun)
			if n := len(want); err != nil || before != "1234" || kept != (Stats{n, 100 * int64(n)}) || removed != (Stats{4 - n, 400 - kept.Bytes}) {
				t.Error(limits, dryRun, before, removed, kept, err)
			}
		}
		if got := remaining(c); got != want {
			t.Errorf("%v left %q, want %q", limits, got, want)
		}
	}
}

func TestRecentEntryIsNotTouched(t *testing.T) {
	c := aged(t)
	age(t, c.path(Key{1}), time.Second)
	before, err1 := os.Stat(c.path(Key{1}))
	c.Get(Key{1})
	after, err2 := os.Stat(c.path(Key{1}))
	if err := errors.Join(err1, err2); err != nil || !after.ModTime().Equal(before.ModTime()) {
		t.Error(before, after, err)
	}
}

func TestPruneSparesForeignFiles(t *testing.T) {
	c := aged(t)
	shard := filepath.Dir(c.path(Key{1}))
	stays := map[string]bool{"notes": true, "../notes": true, filepath.Base(c.path(Key{2})): true, ".ksbuild-KILLED.tmp": false}
	for name := range stays {
		if err := os.WriteFile(filepath.Join(shard, name), []byte("x"), 0o666); err != nil {
			t.Fatal(err)
		}
		age(t, filepath.Join(shard, name), day)
	}
	for _, dryRun := range []bool{true, false} {
		if _, _, err := c.Prune(t.Context(), Limits{}, dryRun); err != nil {
			t.Fatal(err)
		}
		for name, want := range stays {
			if _, err := os.Stat(filepath.Join(shard, name)); (err == nil) != (want || dryRun) {
				t.Error(name, dryRun, err)
			}
		}
	}
}

func TestPruneBesideWriters(t *testing.T) {
	c := Open(t.TempDir())
	var group sync.WaitGroup
	for range 2 {
		group.Go(func() {
			for i := range byte(200) {
				_, _, err := c.Prune(t.Context(), Limits{}, false)
				if err := errors.Join(err, c.Put(Key{i % 2, i}, []byte("hull"))); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}
