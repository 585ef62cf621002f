// Package heap fits the Go heap to the way that ksbuild uses it: nearly all that a
// scene allocates lives until it is published. It changes the whole process, so only
// the command may use it.
//
// Each piece must save a tenth of a whole run. Having a spare core fault pages in ahead
// of their use does not.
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
	mostDeferred = 512 << 20
	mostReserved = 1 << 30
)

var (
	tuned    atomic.Bool
	prepared sync.Once
)

// Tune makes the process collect seldom, and lets ExpectScene act. A user's GOGC turns both off.
func Tune() {
	if os.Getenv("GOGC") == "" {
		tuned.Store(true)
		debug.SetGCPercent(gcPercent)
	}
}

// ExpectScene readies the heap for a scene that is about to be opened. The first
// large one gets huge pages, and no collection until it has what it needs.
func ExpectScene(path string) { expect(guessBytes(path)) }

func expect(bytes int64) {
	fitsFirstGoal := bytes <= firstGoal*gcPercent/100
	if !tuned.Load() || fitsFirstGoal {
		return
	}
	prepared.Do(func() {
		reserveHugePages(int(min(bytes, mostReserved)))
		deferCollection(min(2*bytes, mostDeferred))
	})
}

// deferCollection puts off the next collection until the heap has about this size.
// It saves 30% of a cold publish of 100,000 nodes, and 19% of one of a million Draco triangles.
func deferCollection(bytes int64) {
	var now runtime.MemStats
	runtime.ReadMemStats(&now)
	// The percentage also applies to what earlier scenes hold.
	held := max(firstGoal, int64(now.HeapAlloc))
	debug.SetGCPercent(max(gcPercent, int(bytes/held)*100))
	// The cleanup runs after the next collection.
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, gcPercent)
}
