package heap

import (
	"os"
	"path/filepath"
	"testing"

	"ksbuild/internal/testkit/gltftest"
)

func TestTheGuessFollowsTheJSONAndBoundsTheBuffers(t *testing.T) {
	folder := t.TempDir()
	text := make([]byte, 1000)
	for name, data := range map[string][]byte{
		"packed.glb":   gltftest.PackGLB(text, make([]byte, 1<<20)),
		"small.glb":    gltftest.PackGLB(text, make([]byte, 2000)),
		"textured.glb": gltftest.PackGLB(text, make([]byte, 2<<20)),
		"split.gltf":   text,
		"split.bin":    make([]byte, 1<<20),
	} {
		if err := os.WriteFile(filepath.Join(folder, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	const forText, headers = 1000 * bytesPerJSONByte, 28
	for name, want := range map[string]int64{
		"packed.glb":   forText + (1<<20+headers)*bytesPerBufferByte,
		"small.glb":    forText,
		"textured.glb": forText + mostForBuffers,
		"split.gltf":   forText + (1<<20)*bytesPerBufferByte,
		"absent.glb":   0,
		".":            0,
	} {
		if got := guessBytes(filepath.Join(folder, name)); got != want {
			t.Errorf("%s: got %d bytes, want %d", name, got, want)
		}
	}
}
