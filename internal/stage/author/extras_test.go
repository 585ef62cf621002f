package author

import (
	"encoding/json"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
)

func TestForeignExtrasAreIgnored(t *testing.T) {
	for _, raw := range []string{`null`, `3`, `"thanks"`, `["ks.body"]`, `{"body": "x", "ksx": 1, "tasks.a": 1}`, `{"a": {"ks.body": 1}}`, `{"a": 1, "a": 2}`} {
		var diags diag.List
		if set := (&extrasReader{root: keys.Entity}).read(raw, &diags); set != nil || diags != nil {
			t.Errorf("%s gives %v and %v", raw, set, diags)
		}
	}
}

func FuzzExtras(f *testing.F) {
	f.Add(`{"ks.body": "dynamic", "ks": {"collider": {"size": [1, 2, 3]}, "colliders.A.trigger": 1}}`)
	f.Add(`"{\"ks.mass\": 2}"`)
	f.Add(`{"ks": "{\"physics\": {\"mode\": \"2d\"}}", "ks..": null}`)
	f.Fuzz(func(t *testing.T, raw string) {
		if !json.Valid([]byte(raw)) {
			return // the glTF reader has refused it
		}
		var diags diag.List
		(&extrasReader{root: keys.Entity}).read(raw, &diags)
		for _, d := range diags {
			if !strings.HasPrefix(d.Pointer, "/extras") {
				t.Errorf("%q has the pointer %q", d.Message, d.Pointer)
			}
		}
	})
}
