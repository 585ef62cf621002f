package heap

import (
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
		prepared = sync.Once{}
	})
	t.Setenv("GOGC", "50")
	Tune()
	if expect(expected); percent() != before {
		t.Fatal("a user's GOGC was overridden")
	}
	t.Setenv("GOGC", "")
	Tune()
	if expect(expected); percent() <= gcPercent {
		t.Fatalf("the percentage is still %d", percent())
	}
	for deadline := time.Now().Add(time.Minute); percent() != gcPercent; runtime.GC() {
		if time.Now().After(deadline) {
			t.Fatalf("after a collection the percentage is %d", percent())
		}
	}
}
