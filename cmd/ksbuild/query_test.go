package main

import (
	"strings"
	"testing"

	"ksbuild/internal/tool/look/looktest"
)

func TestQueryMarksJoinedScenery(t *testing.T) {
	query, err := looktest.Cooked().Query([]string{"static"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := showMatches(&out, appendMatches(nil, query)); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(out.String()) {
		isPiece := strings.Contains(line, "East") || strings.Contains(line, "West")
		if strings.Contains(line, "in joined scenery") != isPiece {
			t.Errorf("got %q", line)
		}
	}
}
