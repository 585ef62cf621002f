package cache

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func TestDamagedEntryIsAMiss(t *testing.T) {
	c, key, other := Open(t.TempDir()), Key{1}, Key{1, 2}
	if err := errors.Join(c.Put(key, []byte("hull")), c.Put(other, []byte("mesh"))); err != nil {
		t.Fatal(err)
	}
	good, _ := os.ReadFile(c.path(key))
	misplaced, _ := os.ReadFile(c.path(other))
	damaged := [][]byte{misplaced}
	for i := range good {
		flipped := bytes.Clone(good)
		flipped[i] ^= 1
		damaged = append(damaged, flipped, good[:i])
	}
	for _, data := range damaged {
		err := os.WriteFile(c.path(key), data, 0o666)
		if got, ok := c.Get(key); ok || err != nil {
			t.Fatalf("%q gave %q, %v", data, got, err)
		}
	}
}

func TestConcurrentWritersNeverShowHalfAnEntry(t *testing.T) {
	dir, value := t.TempDir(), bytes.Repeat([]byte("hull"), 50_000)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for c, i := Open(dir), 0; i < 20; i++ {
				err := c.Put(Key{}, value)
				if got, _ := c.Get(Key{}); err != nil || !bytes.Equal(got, value) {
					t.Errorf("got %d bytes, %v", len(got), err)
				}
			}
		})
	}
	group.Wait()
}

func TestClearRemovesOnlyEntries(t *testing.T) {
	c := Open(filepath.Join(t.TempDir(), "new"))
	notes := filepath.Join(filepath.Dir(c.path(Key{1})), "notes")
	if err := errors.Join(c.Clear(), c.Put(Key{1}, []byte("ab")), c.Put(Key{2}, nil), os.WriteFile(notes, nil, 0o666)); err != nil {
		t.Fatal(err)
	}
	before, err1 := c.Stats()
	err2 := c.Clear()
	after, err3 := c.Stats()
	_, err4 := os.Stat(notes)
	if err := errors.Join(err1, err2, err3, err4); err != nil || before != (Stats{2, 2*sumBytes + 2}) || after != (Stats{}) {
		t.Error(before, after, err)
	}
}
