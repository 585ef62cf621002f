package blend

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

func compressed(t testing.TB, content string) (withZstd, withGzip []byte) {
	encoder, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	var data bytes.Buffer
	stream := gzip.NewWriter(&data)
	if _, err := stream.Write([]byte(content)); err != nil || stream.Close() != nil {
		t.Fatal(err)
	}
	return encoder.EncodeAll([]byte(content), nil), data.Bytes()
}

func TestSavedBy(t *testing.T) {
	for start, want := range map[string][2]int{
		"BLENDER-v304":            {3, 4},
		"BLENDER_V279":            {2, 79},
		"BLENDER17-01v0500":       {5, 0},
		"version https://git-lfs": {},
		"BLENDER-v3x4":            {},
	} {
		content := start + strings.Repeat("REND", 9)
		withZstd, withGzip := compressed(t, content)
		for _, file := range [][]byte{[]byte(content), withZstd, withGzip} {
			if got, ok := savedBy(bytes.NewReader(file)); got != want || ok != (want != [2]int{}) {
				t.Errorf("%q: got %v, %v", file, got, ok)
			}
		}
	}
}

func FuzzSavedBy(f *testing.F) {
	withZstd, withGzip := compressed(f, "BLENDER-v403RENDREND")
	f.Add(withZstd)
	f.Add(withGzip)
	f.Add([]byte("BLENDER17-01v0500"))
	f.Fuzz(func(t *testing.T, file []byte) {
		if version, ok := savedBy(bytes.NewReader(file)); ok && (version[0] > 99 || version[1] > 99) {
			t.Errorf("the version %v", version)
		}
	})
}
