package scripts

import (
	"strings"
	"testing"

	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

func TestEitherSpellingOfAnEnumValueIsAccepted(t *testing.T) {
	table := [][2]string{
		{"ENUM_VALUE", "Enum Value"},
		{"FIRE", "Fire"},
		{"FREEZE_POSITION_X", "Freeze Position X"},
		{"CLIENT_AND_SERVER", "Client And Server"},
		{"LINEAR_VECTOR3", "Linear Vector3"},
		{"RIGID_BODY_2D", "Rigid Body 2d"},
	}
	enum := value.Type{Kind: value.Enum, Enum: &value.EnumType{Name: "Table"}}
	for i, row := range table {
		enum.Enum.Members = append(enum.Enum.Members, value.Member{Name: row[0], Display: displayName(row[0]), Value: int64(i)})
	}
	for i, row := range table {
		name, shown := row[0], row[1]
		if got := displayName(name); got != shown {
			t.Errorf("displayName(%q) = %q, want %q", name, got, shown)
		}
		if got := standardName(name); got != name {
			t.Errorf("standardName(%q) = %q, want it unchanged", name, got)
		}
		for _, input := range []string{name, shown, strings.ToLower(name), strings.ToUpper(shown)} {
			if got, problems := enum.Decode(&tree.Node{Kind: tree.String, Text: input}); got != &enum.Enum.Members[i] {
				t.Errorf("%q is read as %v (%v), want %s", input, got, problems, name)
			}
		}
	}
}

func TestStandardName(t *testing.T) {
	for name, want := range map[string]string{
		"iceBlast": "ICE_BLAST", "IceBlast": "ICE_BLAST", "ice blast": "ICE_BLAST", "ice-blast": "ICE_BLAST",
		"_ICE__BLAST_": "ICE_BLAST", "HTTPServer": "HTTP_SERVER", "LinearVector3": "LINEAR_VECTOR3", "éclair": "ÉCLAIR",
	} {
		if got := standardName(name); got != want {
			t.Errorf("standardName(%q) = %q, want %q", name, got, want)
		}
	}
}
