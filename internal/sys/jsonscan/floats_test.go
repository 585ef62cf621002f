package jsonscan

import (
	"encoding/json"
	"math"
	"math/rand"
	"strconv"
	"strings"
	"testing"
)

// checkPlainFloats compares the short cut with encoding/json, and reports whether it was taken.
func checkPlainFloats(t *testing.T, array string) bool {
	t.Helper()
	s, got := New(array+strings.Repeat(" ", floatRoom)), make([]float64, 3)
	if !s.PlainFloats(got) {
		if s.Offset() != 0 || s.Err() != nil {
			t.Fatalf("%q was refused, but the scanner has moved", array)
		}
		return false
	}
	var want []float64
	if err := json.Unmarshal([]byte(array[:s.Offset()]), &want); err != nil || len(want) != len(got) {
		t.Fatalf("%q was accepted: %v", array, err)
	}
	for i := range got {
		if math.Float64bits(got[i]) != math.Float64bits(want[i]) {
			t.Fatalf("%q gave %v", array, got)
		}
	}
	return true
}

func TestPlainFloatsRoundAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 30_000 {
		var numbers []string
		for range 3 {
			x := random.NormFloat64() * []float64{0, 1e-3, 1, 1e3}[random.Intn(4)]
			numbers = append(numbers, strconv.FormatFloat(x, 'f', random.Intn(16), 64))
		}
		if array := "[" + strings.Join(numbers, []string{",", " ,\n\t"}[random.Intn(2)]) + "]"; !checkPlainFloats(t, array) {
			t.Fatalf("%q was refused", array)
		}
	}
}

func FuzzPlainFloats(f *testing.F) {
	for _, odd := range []string{
		"-0.0", "01", "1.", ".5", "-", "+1", "1e3", "1.5E3", "null", "1,2", "", "12345678", "1234567.123456789012",
		"0.123456789012345678", "9.9999999999999999999", "0." + strings.Repeat("0", 40) + "1", "1 2",
	} {
		f.Add("[0,1," + odd + "]")
		f.Add("[" + odd + ",1,2]")
	}
	f.Fuzz(func(t *testing.T, array string) { checkPlainFloats(t, array) })
}
