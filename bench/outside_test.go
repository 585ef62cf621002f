package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/hull"
)

// withoutOutsideFiles is the environment of a plain clone.
func withoutOutsideFiles(t *testing.T) (env, *strings.Builder) {
	notes := new(strings.Builder)
	return env{outside: findOutside(filepath.Join(t.TempDir(), "shared")), tmp: t.TempDir(), notes: notes}, notes
}

func TestGeneratedPropsStandIn(t *testing.T) {
	e, notes := withoutOutsideFiles(t)
	props, err := e.props()
	if err != nil || len(props) == 0 {
		t.Fatalf("got %d props and the error %v", len(props), err)
	}
	for _, p := range props {
		if h, err := hull.Build(p.mesh.Vertices, hull.Options{}); err != nil || h.Volume() < 0.1 {
			t.Errorf("%s is no solid of a prop's size: %v", p.name, err)
		}
	}
	rows, err := e.scoreProps("props", e.tmp, props)
	if rows != nil || err != nil {
		t.Errorf("scoring without fitscore gave %v and the error %v", rows, err)
	}
	for _, want := range []string{"generated props stand in", "errors are not scored"} {
		if !strings.Contains(notes.String(), want) {
			t.Errorf("the notes lack %q:\n%s", want, notes)
		}
	}
}

func TestGeneratedLevelsStandIn(t *testing.T) {
	e, notes := withoutOutsideFiles(t)
	names, err := e.writePlayedLevels()
	if err != nil || !slices.Equal(names, []string{"town"}) {
		t.Fatalf("got the levels %v and the error %v", names, err)
	}
	large, err := e.writeLargeLevel()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"town", large.name} {
		if _, err := os.Stat(filepath.Join(e.tmp, name+".glb")); err != nil {
			t.Error(err)
		}
	}
	for _, want := range []string{"the outpost are skipped", "a generated landscape stands in"} {
		if !strings.Contains(notes.String(), want) {
			t.Errorf("the notes lack %q:\n%s", want, notes)
		}
	}
}

// A folder that is there is never replaced in silence, since its figures are the ones that the manual gives.
func TestAnEmptyOutsideFolderIsAnError(t *testing.T) {
	e, _ := withoutOutsideFiles(t)
	e.outside = findOutside(t.TempDir())
	if props, err := e.props(); err == nil {
		t.Errorf("got %d props", len(props))
	}
}

func TestTableHidesDetailUnlessAsked(t *testing.T) {
	rows := []row{
		{name: "mean", ours: "1 ms", peer: "2 ms", value: 2, unit: asFast},
		{name: "case", value: 0.5, unit: theTime, isDetail: true},
	}
	const brief = "measure  ksbuild  peer  result\nmean     1 ms     2 ms  2.00x as fast\n"
	for withDetail, want := range map[bool]string{false: brief, true: brief + "case                    0.50x the time\n"} {
		var got strings.Builder
		if err := printTable(&got, rows, withDetail); err != nil || got.String() != want {
			t.Errorf("got the error %v and\n%s\nwant\n%s", err, &got, want)
		}
	}
}
