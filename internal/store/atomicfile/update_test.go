package atomicfile

import (
	"bytes"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestStageChangeWritesOnlyWhatDiffers(t *testing.T) {
	old := make([]byte, 3*flushBytes)
	rand.New(rand.NewSource(1)).Read(old)
	flipped := func(at int) []byte {
		data := slices.Clone(old)
		data[at]++
		return data
	}
	for name, data := range map[string][]byte{
		"same": old, "first": flipped(0), "middle": flipped(700_001), "last": flipped(len(old) - 1),
		"longer": slices.Concat(old, []byte{0}), "shorter": old[:len(old)-1], "empty": {},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			must(t, os.WriteFile(path, old, 0o600))
			staged, err := StageChange(path, chunks(slices.Collect(slices.Chunk(data, 300_000))...))
			if must(t, err); (staged == nil) != (name == "same") {
				t.Fatalf("staged: %v", staged)
			} else if staged != nil {
				must(t, staged.Commit())
			}
			now, err := os.ReadFile(path)
			files, _ := os.ReadDir(filepath.Dir(path))
			if must(t, err); !bytes.Equal(now, data) || len(files) != 1 {
				t.Errorf("the file has %d bytes of %d, or other ones; the folder has %d files", len(now), len(data), len(files))
			}
		})
	}
}

func TestStageChangeCreatesAnEmptyFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	staged, err := StageChange(path, chunks())
	must(t, err)
	must(t, staged.Commit())
	check(t, path, "", 1)
}
