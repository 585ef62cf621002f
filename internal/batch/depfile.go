package batch

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"ksbuild/internal/batch/depfile"
	"ksbuild/internal/diag"
	"ksbuild/internal/store/atomicfile"
)

// WriteDepfile lists the inputs of each published scene. It also makes each scene
// file as new as its inputs, or a build would run again for ever after an edit
// that changes no output.
func WriteDepfile(path string, scenes []Summary, diags *diag.List) {
	var rules []depfile.Rule
	newest := make([]time.Time, len(scenes))
	own, _ := os.Stat(path)
	for i, s := range scenes {
		rule := depfile.Rule{Target: s.Output}
		for _, input := range slices.Concat(s.Inputs, s.Locks(), []string{s.Output}) {
			info, err := os.Stat(input)
			if err == nil && os.SameFile(info, own) {
				diags.Add(diag.Unwritable, diag.Place{File: path}, "the depfile would replace a file of %s", s.Scene).
					Fix("give --depfile another name, such as %s.d", s.Output)
				return
			}
			if err != nil || input == s.Output { // one that is missing would never be up to date
				continue
			}
			rule.Inputs = append(rule.Inputs, input)
			if info.ModTime().After(newest[i]) {
				newest[i] = info.ModTime()
			}
		}
		rules = append(rules, rule)
	}
	text, err := depfile.Bytes(rules)
	if err != nil {
		diags.Add(diag.Unwritable, diag.Place{File: path}, "%v", err).
			Fix("use letters, digits, spaces and - _ . in the name")
		return
	}
	if err = os.MkdirAll(filepath.Dir(path), 0o777); err == nil {
		err = atomicfile.WriteBytes(path, text)
	}
	if err != nil {
		diags.Add(diag.Unwritable, diag.Place{File: path}, "cannot write: %s", diag.Cause(err))
		return
	}
	for i, s := range scenes {
		if info, err := os.Stat(s.Output); err == nil && info.ModTime().Before(newest[i]) {
			_ = os.Chtimes(s.Output, time.Time{}, newest[i]) // else the build only runs once more
		}
	}
}
