package heap

import (
	"bytes"
	"runtime"
	"runtime/metrics"
	"sync"
	"testing"
	"time"
)

func percent() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestOnlyTheFirstCollectionOfATunedProcessIsPutOff(t *testing.T) {
	const expected = 64 << 20
	before := percent()
	t.Cleanup(func() {
		tuned.Store(false)
		reserved.Store(nil)
		prepared = sync.Once{}
	})
	t.Setenv("GOGC", "50")
	Tune()
	if Expect(expected); percent() != before {
		t.Fatal("a user's GOGC was overridden")
	}
	t.Setenv("GOGC", "")
	Tune()
	if Expect(expected); percent() <= gcPercent {
		t.Fatalf("the percentage is still %d", percent())
	}
	live := bytes.Repeat([]byte{7}, expected/4)
	Prepare(0, expected)
	for deadline := time.Now().Add(time.Minute); percent() != gcPercent; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("after a collection the percentage is %d", percent())
		}
	}
	if r := reserved.Load(); r != nil {
		r.mu.Lock() // for Prepare, if it is still at work
		defer r.mu.Unlock()
	}
	if bytes.Count(live, []byte{7}) != len(live) {
		t.Error("preparing pages changed memory that was in use")
	}
}
