package main

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

var sizeUnits = map[string]float64{
	"": 1, "b": 1, "byte": 1, "bytes": 1,
	"k": 1e3, "kb": 1e3, "ki": 1 << 10, "kib": 1 << 10,
	"m": 1e6, "mb": 1e6, "mi": 1 << 20, "mib": 1 << 20,
	"g": 1e9, "gb": 1e9, "gi": 1 << 30, "gib": 1 << 30,
	"t": 1e12, "tb": 1e12, "ti": 1 << 40, "tib": 1 << 40,
}

const day = 24 * time.Hour

var timeUnits = map[string]time.Duration{
	"ms": time.Millisecond,
	"s":  time.Second, "sec": time.Second, "second": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hour": time.Hour,
	"d": day, "day": day,
	"w": 7 * day, "week": 7 * day,
	"mo": 30 * day, "month": 30 * day,
	"y": 365 * day, "year": 365 * day,
}

// cutQuantity reads a number without a sign and the word after it.
func cutQuantity(s string) (n float64, unit, rest string, ok bool) {
	s = strings.TrimSpace(s)
	rest = strings.TrimLeft(s, "0123456789.")
	n, err := strconv.ParseFloat(s[:len(s)-len(rest)], 64)
	s = strings.TrimSpace(rest)
	rest = strings.TrimLeftFunc(s, func(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' })
	return n, s[:len(s)-len(rest)], rest, err == nil
}

// saturate rounds x, which is not negative. What does not fit is as good as no limit.
func saturate(x float64) int64 {
	if x >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(math.Round(x))
}

// parseBytes reads "2GB", "1.5 GiB" or a number of bytes.
func parseBytes(s string) (int64, error) {
	n, unit, rest, ok := cutQuantity(s)
	scale := sizeUnits[strings.ToLower(unit)]
	if !ok || scale == 0 || rest != "" {
		return 0, errors.New("write a size such as 500MB, 2GB or 1.5GiB")
	}
	return saturate(n * scale), nil
}

// parseTime reads "30d", "2 weeks" or "1h30m".
func parseTime(s string) (time.Duration, error) {
	var total float64
	for rest := strings.TrimSpace(s); rest != "0" || total > 0; {
		n, unit, after, ok := cutQuantity(rest)
		if unit == "M" {
			return 0, errors.New("write min for minutes, or mo for months")
		}
		scale := timeUnits[strings.ToLower(unit)]
		if scale == 0 {
			scale = timeUnits[strings.TrimSuffix(strings.ToLower(unit), "s")]
		}
		if !ok || scale == 0 {
			return 0, errors.New("write a time with its unit, such as 12h, 30d or 2w")
		}
		total, rest = total+float64(n*float64(scale)), after
		if rest == "" {
			break
		}
	}
	return time.Duration(saturate(total)), nil
}
