// Command bench measures ksbuild beside its peers, on the same input in the same
// run, and prints one table of ratios against their targets.
//
//	go run ./bench [SUITE...]
//
// It runs from the repository's root. docs/performance.md has the method.
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"text/tabwriter"
)

// row is one line of the table.
type row struct {
	name       string
	ours, peer string  // the two measurements, with their units
	value      float64 // the ratio, or a plain figure where there is no peer
	unit       string  // "x", "%" or "MB"
	atLeast    float64 // the target; a row with neither bound is detail
	atMost     float64
}

// env is what a suite may use.
type env struct {
	shared string // the folder of outside test files
	tmp    string // an empty folder, removed afterwards
}

func (e env) hasShared() bool {
	_, err := os.Stat(e.shared)
	return err == nil
}

// suites is filled by each suite's file.
var suites = map[string]func(env) ([]row, error){}

var keep = flag.Bool("keep", false, "keep the generated scenes in the temporary folder, to profile them")

func main() {
	shared := flag.String("shared", "../shared", "folder with meshes/ and tools/")
	detail := flag.Bool("detail", false, "also print the cases behind each mean")
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(suites))
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "measure\tksbuild\tpeer\tresult\ttarget\t")
	failed := false
	for _, name := range names {
		fmt.Fprintln(os.Stderr, "measuring", name)
		rows, err := runSuite(name, *shared)
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
			failed = true
		}
		for _, r := range rows {
			if *detail || r.atLeast != 0 || r.atMost != 0 {
				fmt.Fprintf(table, "%s\t%s\t%s\t%.2f%s\t%s\n", r.name, r.ours, r.peer, r.value, r.unit, r.verdict())
			}
		}
	}
	if err := table.Flush(); err != nil || failed {
		os.Exit(1)
	}
}

func runSuite(name, shared string) ([]row, error) {
	suite, ok := suites[name]
	if !ok {
		return nil, fmt.Errorf("no such suite; choose from %v", slices.Sorted(maps.Keys(suites)))
	}
	tmp, err := os.MkdirTemp("", "ksbuild-bench-")
	if err != nil {
		return nil, err
	}
	if !*keep {
		defer os.RemoveAll(tmp)
	}
	return suite(env{shared: shared, tmp: tmp})
}

func (r row) verdict() string {
	target, met := fmt.Sprintf("at least %g%s", r.atLeast, r.unit), r.value >= r.atLeast
	switch {
	case r.atMost != 0:
		target, met = fmt.Sprintf("at most %g%s", r.atMost, r.unit), r.value <= r.atMost
	case r.atLeast == 0:
		return "\t"
	}
	if met {
		return target + "\tmet"
	}
	return target + "\tMISSED"
}
