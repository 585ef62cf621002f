package pipeline

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"sync"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/store/ledger"
)

// receipt is what a publish of a scene read, wrote and reported. While its files
// are unchanged, it stands for another publish. It is kept in the local cache,
// and is of no use to another machine: a line of JSON, then the ledger.
type receipt struct {
	Program, Project string
	Summary          Summary
	Inputs           []string
	Matched          []bool // by rule of the project
	Diagnostics      []keptDiagnostic
}

type keptDiagnostic struct {
	Code string
	diag.Place
	Entity, Message, Hint string
}

// program tells this binary from any other, or is "" if that cannot be done. A
// package manager may give every version of a file one time, so its build counts too.
var program = sync.OnceValue(func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	build, _ := debug.ReadBuildInfo()
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %d %d %v", path, info.Size(), info.ModTime().UnixNano(), build)))
})

// receiptKey names the receipt of a scene for the choices of this run, if there can be one.
// Its paths start at wd, the working directory.
func (b Batch) receiptKey(t Target, wd string) (cache.Key, bool) {
	if wd == "" || !b.Publish || b.Build.Cache == nil || b.Sidecar != nil || t.Project.Broken || program() == "" {
		return cache.Key{}, false
	}
	return sha256.Sum256(fmt.Appendf(nil, "receipt %q %q %q %q %q %q %t %t", wd, t.Path, t.Project.File, b.dir(t.Project), b.Unmarked, b.Coordinates, b.Locked, b.Measure)), true
}

// recall returns the receipt under a key, if it still holds.
func (b Batch) recall(key cache.Key, proj *project.Project) (*receipt, bool) {
	data, _ := b.Build.Cache.Get(key)
	head, rest, _ := bytes.Cut(data, []byte("\n"))
	r := new(receipt)
	if json.Unmarshal(head, r) != nil || r.Program != program() || r.Project != proj.Digest || len(r.Matched) != len(proj.Rules) {
		return nil, false
	}
	files, err := ledger.Parse(rest)
	return r, err == nil && ledger.Unchanged(files, b.Build.Workers)
}

// outcome returns what another publish would give.
func (r *receipt) outcome() outcome {
	out := outcome{Summary: r.Summary, matched: r.Matched}
	out.Inputs, out.Changed, out.Built, out.Cached = r.Inputs, false, 0, out.Built+out.Cached
	for _, d := range r.Diagnostics {
		out.diagnostics = append(out.diagnostics, diag.Diagnostic{Code: diag.Lookup(d.Code), Place: d.Place, Entity: d.Entity, Message: d.Message, Hint: d.Hint})
	}
	return out
}

// keep stores the receipt of a publish. Without one the next is only slower, so a failure is not reported.
func (b Batch) keep(key cache.Key, proj *project.Project, seen *ledger.Ledger, done outcome) {
	r := receipt{Program: program(), Project: proj.Digest, Summary: done.Summary, Inputs: done.Inputs, Matched: done.matched}
	for _, d := range done.diagnostics {
		r.Diagnostics = append(r.Diagnostics, keptDiagnostic{d.Code.Name, d.Place, d.Entity, d.Message, d.Hint})
	}
	// Text that is not UTF-8 would come back changed.
	if data, err := json.Marshal(r); err == nil && !bytes.Contains(data, []byte(`\ufffd`)) {
		_ = b.Build.Cache.Put(key, ledger.Append(append(data, '\n'), seen.Entries()))
	}
}
