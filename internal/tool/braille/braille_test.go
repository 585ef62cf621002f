package braille

import (
	"fmt"
	"math"
	"testing"
)

func TestLine(t *testing.T) {
	c := New(3, 2)
	c.Line(-1e9, 0, 1e9, 0, 1, 1) // clipped
	c.Line(0, 0, 0, 7, 1, 2)
	c.Line(math.NaN(), 0, math.Inf(1), 3, 1, 3)
	got := fmt.Sprint(c.Lines(func(ink uint8, run string) string { return fmt.Sprint(ink, run) }))
	if want := "[2⡏1⠉⠉ 2⡇0  ]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
