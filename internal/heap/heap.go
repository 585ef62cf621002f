// Package heap fits the Go heap to the way that ksbuild uses it: nearly all that a
// scene allocates lives until it is published.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

const (
	gcPercent = 400
	// The runtime first collects at this size, times the percentage.
	firstGoal = 4 << 20
	// mostDeferred bounds what a wrong guess can cost.
	mostDeferred = 320 << 20
	mostReserved = 1 << 30
)

var (
	tuned    atomic.Bool
	prepared sync.Once
)

// Tune makes the process collect seldom, and lets Expect act. A user's GOGC turns both off.
func Tune() {
	if os.Getenv("GOGC") == "" {
		tuned.Store(true)
		debug.SetGCPercent(gcPercent)
	}
}

// Expect says that about so many bytes will now be allocated and kept. The first
// large amount gets huge pages, and no collection until it is used up.
func Expect(bytes int64) {
	if !tuned.Load() || bytes <= firstGoal*gcPercent/100 {
		return
	}
	prepared.Do(func() {
		reserveHugePages(int(min(bytes, mostReserved)))
		debug.SetGCPercent(int(min(2*bytes, mostDeferred) / firstGoal * 100))
		// The cleanup runs after the next collection.
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, gcPercent)
	})
}
