// Command bench measures ksbuild beside its peers, on the same input in the same run, and prints one table.
//
//	go run ./bench [SUITE...]
//
// It runs from the repository's root. docs/performance.md has the method.
package main

import (
	"flag"
	"fmt"
	"io"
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
	unit       string  // asFast, theTime, "x", "%" or " MB"
	isDetail   bool    // it is printed only with -detail
}

// The units of a ratio of times say which way is better.
const (
	asFast  = "x as fast"
	theTime = "x the time"
)

// env is what a suite may use.
type env struct {
	outside outside
	tmp     string    // an empty folder, removed afterwards
	notes   io.Writer // for what a suite leaves out or replaces
}

func (e env) note(text string) { fmt.Fprintln(e.notes, " ", text) }

// suites is filled by each suite's file.
var suites = map[string]func(env) ([]row, error){}

var keep = flag.Bool("keep", false, "keep the generated scenes in the temporary folder, to profile them")

func main() {
	shared := flag.String("shared", "../shared", "folder of outside props and levels; without it, generated ones stand in")
	detail := flag.Bool("detail", false, "also print the cases behind each mean, and the lesser measures")
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(suites))
	}
	var rows []row
	failed := false
	for _, name := range names {
		fmt.Fprintln(os.Stderr, "measuring", name)
		more, err := runSuite(name, findOutside(*shared))
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
			failed = true
		}
		rows = append(rows, more...)
	}
	if err := printTable(os.Stdout, rows, *detail); err != nil || failed {
		os.Exit(1)
	}
}

func runSuite(name string, files outside) ([]row, error) {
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
	return suite(env{outside: files, tmp: tmp, notes: os.Stderr})
}

func printTable(w io.Writer, rows []row, withDetail bool) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "measure\tksbuild\tpeer\tresult")
	for _, r := range rows {
		if withDetail || !r.isDetail {
			fmt.Fprintf(table, "%s\t%s\t%s\t%.2f%s\n", r.name, r.ours, r.peer, r.value, r.unit)
		}
	}
	return table.Flush()
}
