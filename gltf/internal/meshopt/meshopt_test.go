package meshopt

import (
	"bytes"
	"regexp"
	"slices"
	"testing"

	"ksbuild/gltf/internal/reference"
)

type testCase struct {
	Format
	Name       string
	Data, Want []byte
}

// matches allows the filters that round the one unit that the specification does.
func (c testCase) matches(got []byte) bool {
	if c.Filter == "NONE" || c.Filter == "EXPONENTIAL" || len(got) != len(c.Want) {
		return bytes.Equal(got, c.Want)
	}
	for i := range 4 * c.Count {
		a, b := element(got[i/4*c.Stride:][:c.Stride]), element(c.Want[i/4*c.Stride:][:c.Stride])
		if (a.signed(i%4)-b.signed(i%4)+1)&a.full() > 2 {
			return false
		}
	}
	return true
}

// decode starts from bytes that are not zero, since Decode must write them all.
func decode(data []byte, f Format) ([]byte, error) {
	out := bytes.Repeat([]byte{0xaa}, f.Count*f.Stride)
	return out, Decode(out, data, f)
}

// storedNames picks each mode, version, level and filter on a small buffer.
var storedNames = regexp.MustCompile(
	`^((torus|soup)( v0)?$|sieve$|(torus|torus quantized|stride (4|36)) v|(8|12) bits v1 level 2)`)

func TestMatchesStoredReference(t *testing.T) {
	reference.Update(t, func(c testCase) bool { return storedNames.MatchString(c.Name) })
	checkCases(t, reference.Stored[testCase](t))
}

func TestMatchesReferenceAtEverySetting(t *testing.T) { checkCases(t, reference.Fresh[testCase](t)) }

func checkCases(t *testing.T, cases []testCase) {
	t.Log(len(cases), "cases")
	for _, c := range cases {
		if got, err := decode(c.Data, c.Format); err != nil || !c.matches(got) {
			t.Errorf("%s %+v differs; error %v", c.Name, c.Format, err)
		}
		for n := 0; n < len(c.Data) && len(c.Data) < 200 && c.Mode != "TRIANGLES"; n++ {
			if got, err := decode(c.Data[:n], c.Format); err == nil && c.matches(got) {
				t.Errorf("%s %+v: %d bytes of %d gave the whole", c.Name, c.Format, n, len(c.Data))
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	modes, filters := []string{"ATTRIBUTES", "TRIANGLES", "INDICES"}, []string{"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}
	for _, c := range reference.Stored[testCase](f) {
		if len(c.Data) < 600 {
			f.Add(c.Data, uint8(slices.Index(modes, c.Mode)), uint8(slices.Index(filters, c.Filter)), uint16(c.Count), uint16(c.Stride))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, mode, filter uint8, count, stride uint16) {
		format := Format{modes[mode%3], filters[filter%5], int(count), int(stride % (2 * maxStride))}
		got, err := decode(data, format)
		if again := make([]byte, len(got)); err == nil && (Decode(again, data, format) != nil || !bytes.Equal(got, again)) {
			t.Fatalf("the result for %+v depends on what it is written over", format)
		}
	})
}
