package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"

	"ksbuild/internal/diag"
)

type junitSuite struct {
	XMLName  xml.Name
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Suites   []junitSuite `xml:"testsuite"`
	Cases    []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each file and a case for each diagnostic. A scene
// without any has one passing case.
func (r *Run) JUnit(w io.Writer) error {
	cases, names := map[string][]junitCase{}, map[string]int{}
	for i := range r.Diagnostics {
		d := &r.Diagnostics[i]
		file := Plain(r.path(d.File))
		c := junitCase{
			Name:  d.Code.Name + " at " + Plain(r.place(d).String()),
			Class: cmp.Or(file, "ksbuild"),
			File:  file,
			Line:  d.Line,
		}
		names[c.Name]++
		if names[c.Name] > 1 { // readers keep one case of a name
			c.Name = fmt.Sprintf("%s (%d)", c.Name, names[c.Name])
		}
		if r.severity(d) == diag.Error {
			c.Failure = &junitFailure{Plain(headline(d)), d.Code.Name, r.details(d)}
		} else {
			c.Output = d.Code.Severity.String() + ": " + r.details(d)
		}
		cases[c.Class] = append(cases[c.Class], c)
	}
	for _, scene := range r.Scenes {
		if file := Plain(r.path(scene)); cases[file] == nil {
			cases[file] = []junitCase{{Name: "validate", Class: file, File: file}}
		}
	}
	all := junitSuite{XMLName: xml.Name{Local: "testsuites"}, Name: "ksbuild"}
	for _, file := range slices.Sorted(maps.Keys(cases)) {
		suite := junitSuite{Name: file, Tests: len(cases[file]), Cases: cases[file]}
		for _, c := range suite.Cases {
			if c.Failure != nil {
				suite.Failures++
			}
		}
		all.Tests += suite.Tests
		all.Failures += suite.Failures
		all.Suites = append(all.Suites, suite)
	}
	data, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, data)
	}
	return err
}
