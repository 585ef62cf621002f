package jsonline

import (
	"encoding/json"
	"flag"
	"math"
	"math/rand"
	"strconv"
	"strings"
	"testing"
)

var everyFloat = flag.Bool("every-float", false, "compare every float32 from 1e-5 to 1e6 with strconv, which takes a minute")

func TestFloatsAreWrittenAsStrconvWritesThem(t *testing.T) {
	var got Line
	var want []byte
	check := func(x float32) {
		got, want = got[:0], strconv.AppendFloat(want[:0], float64(x), 'f', -1, 32)
		if got.Float(x); string(got) != string(want) {
			t.Fatalf("%#x is written %s, want %s", math.Float32bits(x), got, want)
		}
	}
	first, last, stride := math.Float32bits(1e-5), math.Float32bits(1e6), uint32(997)
	if *everyFloat {
		stride = 1
	}
	for raw := first; raw <= last; raw += stride {
		check(math.Float32frombits(raw | raw<<31))
	}
	for power := float32(1) / (1 << 16); power < 1e7; power *= 2 {
		for _, x := range []float32{power, math.Nextafter32(power, 0), math.Nextafter32(power, 1e9), power * 1.5, power * 1.001953125} {
			check(x)
		}
	}
	for thousandths := 1; thousandths < 20_000; thousandths++ {
		check(float32(thousandths) / 1000)
	}
}

func TestFloatsOutsideTheCommonRange(t *testing.T) {
	var l Line
	l.Floats([]float32{0, float32(math.Copysign(0, -1)), 9e-6, -1e6, 1.5e14, 1e15})
	if want := "[0,0,9e-06,-1000000,150000000000000,1e+15]"; string(l) != want {
		t.Errorf("got %s, want %s", l, want)
	}
}

func TestIntsAreWrittenAsStrconvWritesThem(t *testing.T) {
	random, cases := rand.New(rand.NewSource(1)), []int64{math.MinInt64, math.MaxInt64}
	for power := int64(1); power <= 1e17; power *= 10 {
		cases = append(cases, power-1, power, -power)
	}
	for range 100_000 {
		cases = append(cases, random.Int63()>>random.Intn(63))
	}
	for _, n := range cases {
		l := Line("[")
		if l.Int(n); string(l) != "["+strconv.FormatInt(n, 10) {
			t.Fatalf("%d is written %s", n, l)
		}
	}
}

func TestTextIsEscapedWhereverTheCharacterIs(t *testing.T) {
	for _, odd := range []string{"", `"`, `\`, "\n", "\x00", "\x1f", "\u2028", "\xff"} {
		for at := range 20 {
			for after := range 10 {
				s := strings.Repeat("a", at) + odd + strings.Repeat("z", after)
				want, _ := json.Marshal(s)
				var l Line
				if l.Text(s); string(l) != string(want) {
					t.Fatalf("%q is written %s, want %s", s, l, want)
				}
			}
		}
	}
	var l Line
	if l.Text("Tür <b> & 門 \x7f"); string(l) != "\"Tür <b> & 門 \x7f\"" {
		t.Errorf("text that needs no escape is written %s", l)
	}
}
