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
	mostDeferred = 512 << 20
	mostReserved = 1 << 30
)

var (
	tuned    atomic.Bool
	prepared sync.Once
	reserved atomic.Pointer[region]
)

// region is the memory that the next allocations will come from.
type region struct {
	start uintptr
	size  int64

	mu   sync.Mutex
	done int64 // the bytes that have been prepared or passed over
}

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
		size := min(bytes, mostReserved)
		if start := reserveHugePages(int(size)); start != 0 && runtime.GOMAXPROCS(0) > 1 {
			reserved.Store(&region{start: start, size: size})
		}
		var now runtime.MemStats
		runtime.ReadMemStats(&now) // the percentage also applies to what earlier scenes and meshes hold
		debug.SetGCPercent(max(gcPercent, int(min(2*bytes, mostDeferred)/max(firstGoal, int64(now.HeapAlloc))*100)))
		// The cleanup runs after the next collection.
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, gcPercent)
	})
}

// Prepare has a spare core take the page faults for a range of the expected bytes,
// counted from the first. They are a third of a large scene's time in a virtual
// machine, and the first stages leave that core idle.
func Prepare(from, to int64) {
	const hugePage = 2 << 20
	r := reserved.Load()
	if r == nil {
		return
	}
	go func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		for r.done = max(r.done, from&^(hugePage-1)+hugePage); r.done+hugePage <= min(to, r.size); r.done += hugePage {
			populate(r.start+uintptr(r.done), hugePage)
		}
	}()
}
