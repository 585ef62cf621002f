package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestNestedLoopsKeepToTheBudgetAndGiveItBack(t *testing.T) {
	const budget = 3
	w := New(budget)
	var running, done atomic.Int64
	w.Each(20, func(outer int) {
		w.Each(outer, func(int) {
			if running.Add(1) > budget {
				t.Error("more workers run than the budget has")
			}
			runtime.Gosched()
			running.Add(-1)
			done.Add(1)
		})
	})
	if done.Load() != 190 || w.spare.Load() != budget-1 {
		t.Errorf("%d items were done and %d workers are spare, want 190 and %d", done.Load(), w.spare.Load(), budget-1)
	}
}

// The second task's two items wait for each other, so they need the place of the first.
func TestACallerThatWaitsLendsItsPlace(*testing.T) {
	w, started, meet := New(2), make(chan struct{}), make(chan struct{})
	w.Do(func() { <-started }, func() {
		close(started)
		for w.spare.Load() == 0 {
			runtime.Gosched()
		}
		w.Do(func() { meet <- struct{}{} }, func() { <-meet })
	})
}

func TestStreamUsesResultsInOrder(t *testing.T) {
	const n = 200*ChunkSize + 5
	end := 0
	Stream(New(4), n, func(lo, hi int) [2]int {
		for range lo % 7 {
			runtime.Gosched()
		}
		return [2]int{lo, hi}
	}, func(r [2]int) {
		if runtime.Gosched(); r[0] != end {
			t.Errorf("%v came after %d", r, end)
		}
		end = r[1]
	})
	if end != n {
		t.Errorf("the results ended at %d of %d", end, n)
	}
}
