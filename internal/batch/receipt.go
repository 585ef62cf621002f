package batch

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"
	"sync"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/write"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/store/ledger"
)

// receipt is what a publish of a scene read, wrote and reported. While its files
// are unchanged, it stands for another publish. It is kept in the local cache,
// and is of no use to another machine: a line of JSON, then the ledger.
type receipt struct {
	Program, Project string
	Summary          Summary
	MatchedRules     []bool
	Diagnostics      []keptDiagnostic
}

type keptDiagnostic struct {
	Code string
	Note bool // some cases of a warning's code are only notes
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
	return fmt.Sprintf("%x",
		sha256.Sum256(fmt.Appendf(nil, "%q %d %d %v", path, info.Size(), info.ModTime().UnixNano(), build)))
})

func (j *job) usesReceipts() bool {
	canTellChanges := j.batch.wd != "" && program() != "" && j.opts.Sidecar == nil && !j.target.Project.Broken
	return j.batch.Publish && j.opts.Build.Cache != nil && canTellChanges
}

// receiptKey names the receipt of the scene for the choices of this run.
// An option that can change the result belongs here.
func (j *job) receiptKey() cache.Key {
	cook := ""
	if j.opts.Cook != nil {
		cook = strconv.FormatBool(*j.opts.Cook)
	}
	return sha256.Sum256(fmt.Appendf(nil, "receipt %q %q %q %q %q %q %q %q %t %t",
		j.batch.wd, j.target.Path, j.target.Project.File, j.dir, j.opts.NamedParts,
		j.opts.Unmarked, j.opts.Coordinates, cook, j.opts.Locked, j.batch.Measure))
}

// recall returns what another publish would give, if the scene has a receipt that still holds.
func (j *job) recall() *outcome {
	if !j.usesReceipts() {
		return nil
	}
	data, _ := j.opts.Build.Cache.Get(j.receiptKey())
	head, rest, _ := bytes.Cut(data, []byte("\n"))
	var r receipt
	if json.Unmarshal(head, &r) != nil {
		return nil
	}
	path, proj := j.target.Path, j.target.Project
	if r.Program != program() || r.Project != proj.Digest || len(r.MatchedRules) != len(proj.Rules) {
		return nil
	}
	files, err := ledger.Parse(rest)
	if err != nil || !ledger.Unchanged(files, j.opts.Build.Workers) {
		return nil
	}
	if !j.batch.folders.Lists(j.dir, project.Name(path), write.SourceOf(path, proj)) {
		return nil
	}
	return r.outcome()
}

func (r *receipt) outcome() *outcome {
	out := &outcome{summary: r.Summary, matchedRules: r.MatchedRules}
	out.summary.Changed = false
	out.summary.Cached += out.summary.Built + out.summary.Reused
	out.summary.Built = 0
	out.summary.Reused = 0
	for _, d := range r.Diagnostics {
		code := diag.Lookup(d.Code)
		if d.Note {
			code = code.AsNote()
		}
		out.diagnostics.Add(code, d.Place, "%s", d.Message).On(d.Entity).Fix("%s", d.Hint)
	}
	return out
}

// keepReceipt stores the receipt of a publish. Without one the next is only slower, so a failure is not reported.
func (j *job) keepReceipt(done outcome, files *ledger.Ledger) {
	r := receipt{
		Program:      program(),
		Project:      j.target.Project.Digest,
		Summary:      done.summary,
		MatchedRules: done.matchedRules,
	}
	for _, d := range done.diagnostics {
		isNote := d.Code.Severity == diag.Note
		r.Diagnostics = append(r.Diagnostics, keptDiagnostic{d.Code.Name, isNote, d.Place, d.Entity, d.Message, d.Hint})
	}
	data, err := json.Marshal(r)
	if err != nil || bytes.Contains(data, []byte(`\ufffd`)) { // text that is not UTF-8 would come back changed
		return
	}
	data = append(data, '\n')
	_ = j.opts.Build.Cache.Put(j.receiptKey(), ledger.Append(data, files.Entries()))
}
