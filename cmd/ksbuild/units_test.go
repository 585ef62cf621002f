package main

import (
	"math"
	"testing"
	"time"
)

func TestUnits(t *testing.T) {
	const bad = -1
	for s, want := range map[string]int64{
		"0": 0, "512": 512, "2GB": 2e9, "2 g": 2e9, "1.5GiB": 3 << 29, ".5kb": 500, "99999999999TB": math.MaxInt64,
		"": bad, "GB": bad, "-1": bad, "2XB": bad, "1,5GB": bad, "1e3": bad, "1.2.3": bad, "30d": bad,
	} {
		if got, err := parseBytes(s); (err != nil) != (want == bad) || err == nil && got != want {
			t.Errorf("%q: got %d, %v", s, got, err)
		}
	}
	for s, want := range map[string]time.Duration{
		"0": 0, "0d": 0, "30d": 30 * day, "2 Weeks": 14 * day, "1d 12h": 36 * time.Hour, "1.5h": 90 * time.Minute, "5m": 5 * time.Minute,
		"500ms": time.Second / 2, "6mo": 180 * day, "9999y": math.MaxInt64,
		"": bad, "30": bad, "d": bad, "-1d": bad, "3M": bad, "1d0": bad, "2GB": bad,
	} {
		if got, err := parseTime(s); (err != nil) != (want == bad) || err == nil && got != want {
			t.Errorf("%q: got %v, %v", s, got, err)
		}
	}
}

// FuzzUnits looks for a negative limit, which would empty the cache.
func FuzzUnits(f *testing.F) {
	f.Add("1.5GiB")
	f.Add("1d12h")
	f.Fuzz(func(t *testing.T, s string) {
		size, _ := parseBytes(s)
		if age, _ := parseTime(s); size < 0 || age < 0 {
			t.Error(size, age)
		}
	})
}
