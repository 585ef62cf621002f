package ledger

import (
	"bytes"
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/zeebo/xxh3"

	"ksbuild/internal/sys/parallel"
)

func write(t testing.TB, path string, data []byte) string {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyTheBytesThatWereReadCount(t *testing.T) {
	random, path := rand.New(rand.NewSource(1)), filepath.Join(t.TempDir(), "a.bin")
	data, read := make([]byte, 6<<20), make([]bool, 6<<20)
	random.Read(data)
	write(t, path, data)
	l, edges := New(), []int{}
	for i := range 40 {
		from, length := 1+random.Intn(1<<20), 1+random.Intn(3000)
		if i == 0 { // more than one task's worth
			from, length = 1<<20+9000, taskBytes+blockBytes+7
		}
		l.Trace(path, int64(from), data[from:from+length])
		copy(read[from:], slices.Repeat([]bool{true}, length))
		edges = append(edges, from-1, from, from+length-1, from+length)
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	entries := l.Entries()
	for _, at := range edges {
		for _, b := range []byte{^data[at], data[at]} {
			if _, err := file.WriteAt([]byte{b}, int64(at)); err != nil {
				t.Fatal(err)
			}
			if got, want := Unchanged(entries, parallel.New(2)), b == data[at] || !read[at]; got != want {
				t.Fatalf("byte %d (read: %v, flipped: %v): Unchanged = %v", at, read[at], b != data[at], got)
			}
		}
	}
}

func TestChangesToAFileAsAWhole(t *testing.T) {
	for name, change := range map[string]func(dir string) error{
		"grown":               func(dir string) error { return os.WriteFile(dir+"/read", []byte("abcd"), 0o600) },
		"removed":             func(dir string) error { return os.Remove(dir + "/read") },
		"created":             func(dir string) error { return os.WriteFile(dir+"/absent", nil, 0o600) },
		"broken link created": func(dir string) error { return os.Symlink("nowhere", dir+"/absent") },
		"output edited":       func(dir string) error { return os.WriteFile(dir+"/written", []byte("neW"), 0o600) },
		"link moved to an equal file": func(dir string) error {
			_ = os.Remove(dir + "/link")
			return os.Symlink("twin", dir+"/link")
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, l := t.TempDir(), New()
			write(t, dir+"/twin", []byte("abc"))
			l.Read(write(t, dir+"/read", []byte("abc")), []byte("abc"))
			l.Read(dir+"/written", []byte("older"))
			w := l.Writer(write(t, dir+"/written", []byte("new")))
			fmt.Fprint(w, "ne")
			fmt.Fprint(w, "w")
			if os.Symlink("read", dir+"/link") != nil {
				t.Skip("no symbolic links here")
			}
			l.Trace(dir+"/link", 0, nil)
			if l.Exists(dir+"/absent") || !Unchanged(l.Entries(), nil) {
				t.Fatal("a change is seen before there is one")
			}
			if err := change(dir); err != nil {
				t.Fatal(err)
			}
			if Unchanged(l.Entries(), nil) {
				t.Error("the change is not seen")
			}
		})
	}
}

func TestAHalfWrittenFileIsNotTakenForTheWhole(t *testing.T) {
	l, path := New(), write(t, filepath.Join(t.TempDir(), "a.yaml"), []byte("a: 1\nb: 2\n"))
	l.Exists(path)
	l.Read(path, []byte("a: 1\n"))
	if Unchanged(l.Entries(), nil) {
		t.Error("the second line was never read, and is not missed")
	}
}

func FuzzUnchanged(f *testing.F) {
	data := bytes.Repeat([]byte("ksbuild "), 50_000)
	l, path := New(), write(f, filepath.Join(f.TempDir(), "a.bin"), data)
	l.Read(path, data)
	f.Add(l.Entries()[0].Spans)
	f.Fuzz(func(t *testing.T, spans []byte) {
		if !Unchanged([]Entry{{Path: path, Size: int64(len(data)), Spans: spans}}, nil) {
			return
		}
		for packed := range slices.Chunk(spans, spanBytes) {
			if s := unpack(packed); appendSpans(nil, s.offset, data[s.offset:][:s.length])[0] != s {
				t.Errorf("%+v is accepted, and is not what the file holds", s)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	entries := []Entry{{Path: "a\xff", Size: missing, Spans: []byte{}}, {Path: "b", Size: 7, Target: "/b", Spans: span{0, 7, xxh3.Uint128{Hi: 1}}.pack(nil)}}
	data := Append(nil, entries)
	if got, err := Parse(data); err != nil || !reflect.DeepEqual(got, entries) {
		f.Fatalf("got %v, %v", got, err)
	}
	for end := range data {
		f.Add(data[:end+1])
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if entries, err := Parse(data); err == nil {
			if again, err := Parse(Append(nil, entries)); err != nil || !reflect.DeepEqual(again, entries) {
				t.Errorf("%v came back as %v, %v", entries, again, err)
			}
		}
	})
}
