package value

import (
	"slices"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

func TestResourceRangeRoundsDownToAStep(t *testing.T) {
	cores := Type{Kind: Float, Steps: Steps{Smallest: 0.25, Count: 8}}.Between(0.25, 32)
	for _, c := range []struct {
		text string
		want any
		code *diag.Code
	}{
		{"1.9", 1.75, diag.Rounded}, {"3.3", 3.0, diag.Rounded}, {"7.9", 7.0, diag.Rounded}, {"21", 20.0, diag.Rounded},
		{"0.25", 0.25, nil}, {"2", 2.0, nil}, {"2.25", 2.0, diag.Rounded}, {"32", 32.0, nil},
		{"0.2", nil, diag.OutOfRange}, {"33", nil, diag.OutOfRange},
	} {
		got, problems := cores.Decode(&tree.Node{Kind: tree.Number, Text: c.text})
		var code *diag.Code
		if len(problems) > 0 {
			code = problems[0].Code
		}
		if got != c.want || code != c.code {
			t.Errorf("%s gives %v with %v, want %v with %v", c.text, got, code, c.want, c.code)
		}
	}
}

func TestFlagListsShowOnlySingleBits(t *testing.T) {
	e := &EnumType{Name: "Bits", Members: []Member{
		{Name: "NONE"}, {Name: "LOW", Value: 1}, {Name: "NEXT", Value: 2}, {Name: "BOTH", Value: 3}, {Name: "TOP", Value: 1 << 31}, {Name: "ALIAS", Value: 2},
	}}
	if got, want := e.Bits(), []Member{e.Members[1], e.Members[2], e.Members[4]}; !slices.Equal(got, want) {
		t.Errorf("Bits() = %v, want %v", got, want)
	}
	flags := Type{Kind: Flags, Enum: e}
	if got, want := flags.String(), "any of LOW, NEXT or TOP"; got != want {
		t.Errorf("String() = %q, want %q", got, want)
	}
	if got, problems := flags.Decode(&tree.Node{Kind: tree.String, Text: "both | top"}); got != int64(1<<31|3) {
		t.Errorf("a composite gives %v (%v)", got, problems)
	}
}
