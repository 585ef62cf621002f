package glb

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAnExportKeepsItsAssetButForTheGenerator(t *testing.T) {
	asset := Object{"version": "2.0", "copyright": "A & B", "generator": "Blender"}
	for _, document := range []Object{{"asset": asset}, {"asset": asset, "accessors": []any{}, "scene": 0.0}} {
		file, err := PackExport(document, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got Object
		if err := json.Unmarshal(file[headerBytes:], &got); err != nil {
			t.Fatal(err)
		}
		document["asset"] = Object{"version": "2.0", "copyright": "A & B", "generator": "ksbuild export"}
		if diff := cmp.Diff(document, got); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestOnlyAnExportIsTakenForOne(t *testing.T) {
	export, err := PackExport(Object{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, content := range map[string][]byte{
		"export": export,
		"cut":    export[:headerBytes+5],
		"level":  Pack([]byte(`{"asset":{"generator":"ksbuild","version":"2.0"},"scenes":[]}`), nil),
	} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := IsExport(path); got != (name == "export") {
			t.Errorf("IsExport(%s) is %v", name, got)
		}
	}
	if IsExport(dir) || IsExport(filepath.Join(dir, "missing")) {
		t.Error("a folder or a missing file is taken for an export")
	}
}
