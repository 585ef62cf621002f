package jsonscan

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

func decode(s *Scanner) any {
	switch s.Peek() {
	case Object:
		out := map[string]any{}
		for s.Object(); s.NextKey(); {
			key := s.Key()
			out[key] = decode(s)
		}
		return out
	case Array:
		out := []any{}
		for s.Array(); s.Next(); {
			out = append(out, decode(s))
		}
		return out
	case String:
		return s.Str()
	case Number:
		return s.Float()
	case Bool:
		return s.Bool()
	}
	s.Skip()
	return nil
}

func FuzzScanner(f *testing.F) {
	for _, seed := range []string{
		`{"a": [1, -0, 2.5e-3, true, false, null], "b": {"c": {}}, "d": []}`, `"\ud83d\ude00 \ud83d \u00e9\n\/"`, "\"caf\xc3\xa9 and \xff more text\"",
		`{"":0,"1234567":1,"12345678":{"123456789012345":[],"1234567890123456":2},"a\"":3,"é":4,"b" :5,"c": 6}`, `{"a":1"b":2}`, `{"a"1}`, `{"a":1,b":2}`,
		`[1,]`, `{"a":1,}`, `{,}`, `[,1]`, `{"a":}`, `01`, `-`, `1.`, `1e`, `1e999`, `tru`, `"\x"`, "\"a\tb\"", `[] []`, "1\x00", `[0.10000000149011612, 123456789012345678901234]`,
	} {
		f.Add(seed)
		f.Add(seed + strings.Repeat(" ", 30)) // room for the short cuts
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Count(text, "[")+strings.Count(text, "{") > maxDepth {
			return
		}
		s := New(text)
		s.Skip()
		if s.End(); (s.Err() == nil) != json.Valid([]byte(text)) {
			t.Fatalf("Skip(%q): %v", text, s.Err())
		}
		var want any
		wantErr := json.Unmarshal([]byte(text), &want)
		s = New(text)
		got := decode(&s)
		if s.End(); (s.Err() == nil) != (wantErr == nil) || wantErr == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("%q: got %v, %v; want %v, %v", text, got, s.Err(), want, wantErr)
		}
		PointerAt(text, len(text)/2)
	})
}

func TestFloatRoundsAsStrconvDoes(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for i := range 400_000 {
		x := random.NormFloat64() * math.Pow(10, float64(random.Intn(24)-14))
		text := strconv.FormatFloat(x, "fe"[i&1], random.Intn(22)-1, 64)
		if i%5 == 0 { // halfway between two floats
			text = strconv.FormatUint(1<<52+random.Uint64()>>12, 10) + ".5"
		}
		want, _ := strconv.ParseFloat(text, 64)
		s := New(text + "        "[:i%9])
		if got := s.Float(); math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%s: got %v, want %v", text, got, want)
		}
	}
}

func TestErrorsHaveAPlace(t *testing.T) {
	for text, want := range map[string]string{
		`{"a/b": [1, NaN]}`:             "/a~1b/1: expected a value, found NaN, which is not a finite number at byte 12",
		`{"a": {"b": 1 "c": 2}}`:        `/a: expected ',' or '}', found '"' at byte 14`,
		`{"a": "b`:                      "/a: the text ends inside a string at byte 8",
		strings.Repeat("[", maxDepth+1): strings.Repeat("/0", maxDepth) + ": values are nested more than 512 deep at byte 512",
	} {
		s := New(text)
		s.Skip()
		e, _ := errors.AsType[*Error](s.Err())
		if got := PointerAt(text, e.Offset) + ": " + e.Error(); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestSkipsUnreadValuesWithoutAllocating(t *testing.T) {
	var name string
	allocations := testing.AllocsPerRun(10, func() {
		s := New(`{"skip": [1.5, {"name": "no\n"}], "name": "Tür", "last": null}`)
		for s.Object(); s.NextKey(); {
			if s.Key() == "name" {
				name = s.Str()
			}
		}
		if s.End(); s.Err() != nil {
			t.Fatal(s.Err())
		}
	})
	if name != "Tür" || allocations != 0 {
		t.Errorf("name %q, %v allocations", name, allocations)
	}
}
