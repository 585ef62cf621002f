package pipeline

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/stage/identify"
)

// Rebind returns the text of the lock on disk, changed only to say which of this result's
// nodes the paths in another sidecar are for. It is nil if the lock needs no change.
// isTidy says that the sidecar calls every node by its present path.
func (r *Result) Rebind(sidecarText []byte, isTidy bool) []byte {
	if r.Level == nil {
		return nil
	}
	var problems diag.List // a run reports them
	sidecar := r.files.ParseSidecar(r.Path, sidecarText, &problems)
	lock := identify.ReadLock(r.Path, nil, r.opts.Build.Workers, &problems)
	return lock.Rebind(r.Level.Authored, r.Level.Authored.Mentions(sidecar, isTidy))
}
