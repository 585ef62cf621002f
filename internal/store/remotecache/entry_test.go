package remotecache

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/store/cache"
)

const abcHash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

// abcResult is an ActionResult for the blob "abc".
const abcResult = "\x12\x4d\x0a\x05shape\x12\x44\x0a\x40" + abcHash + "\x10\x03"

func TestResultEncoding(t *testing.T) {
	want := digestOf([]byte("abc"))
	if got := encodeResult(want); string(got) != abcResult {
		t.Errorf("got %q", got)
	}
	// A worker's name in execution_metadata, as bazel-remote adds, and a field of every other wire type.
	extended := "\x20\x00" + abcResult + "\x4a\x0b\x0a\x09127.0.0.1" + "\xa1\x0612345678" + "\xa5\x061234"
	if got, err := decodeResult([]byte(extended)); got != want || err != nil {
		t.Error(got, err)
	}
}

func TestBadResultsAreRefused(t *testing.T) {
	bad := []string{"<html>", strings.Replace(abcResult, "shape", "other", 1), strings.Replace(abcResult, "ba78", "../x", 1), abcResult + "\x0a\xff"}
	for i := range len(abcResult) {
		bad = append(bad, abcResult[:i])
	}
	for _, result := range bad {
		if _, err := decodeResult([]byte(result)); !errors.Is(err, errNotResult) {
			t.Errorf("%q gave %v", result, err)
		}
	}
	if _, err := decodeResult(encodeResult(digest{size: maxBlobBytes + 1})); !errors.Is(err, errTooLarge) {
		t.Error(err)
	}
}

func FuzzEntry(f *testing.F) {
	key := cache.Key{1}
	f.Add([]byte(abcResult))
	f.Add(wrap(key, []byte("hull")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if d, err := decodeResult(data); err == nil {
			if again, err := decodeResult(encodeResult(d)); again != d || err != nil || d.size > maxBlobBytes {
				t.Fatal(d, again, err)
			}
		}
		if value, err := unwrap(data, digestOf(data), key); err == nil && !bytes.Equal(data, slices.Concat([]byte("ksbuild1"), key[:], value)) {
			t.Fatalf("%q gave %q", data, value)
		}
	})
}
