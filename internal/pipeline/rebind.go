package pipeline

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/stage/identify"
)

// Rebind returns the text of the Subject's lock on disk, changed only to say which of its
// nodes the paths in another sidecar are for. It is nil if the lock needs no change.
// isTidy says that the sidecar calls every node by its present path.
func (r *Result) Rebind(sidecarText []byte, isTidy bool) []byte {
	if r.Level == nil {
		return nil
	}
	var problems diag.List // a run reports them
	file := r.Subject()
	sidecar := r.files.ParseSidecar(file.Path(), sidecarText, &problems)
	lock := identify.ReadLock(file.Path(), nil, r.opts.Build.Workers, &problems)
	return lock.Rebind(file.Own, file.Own.Mentions(sidecar, isTidy))
}
