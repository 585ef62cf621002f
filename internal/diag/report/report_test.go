package report

import (
	"bytes"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"ksbuild/internal/diag"
)

func quote(t *testing.T, content string, place diag.Place) string {
	t.Helper()
	place.File = filepath.Join(t.TempDir(), "f")
	if err := os.WriteFile(place.File, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	var b strings.Builder
	Text{}.Write(&b, diag.List{{Code: diag.BadGLTF, Place: place}})
	_, lines, _ := strings.Cut(b.String(), "\n")
	return lines
}

func TestCaret(t *testing.T) {
	const json = "{\"a\": [1,\r\n {\"x/\\\"y\": 2}]}"
	for name, c := range map[string]struct {
		content string
		place   diag.Place
		want    string
	}{
		"tab and CRLF": {"a\r\n\tb: c\r\n", diag.Place{Line: 2, Column: 5}, "   2 |     b: c\n     |        ^\n"},
		"wide":         {"\uFEFF門e\u0301: x", diag.Place{Line: 1, Column: 6}, "   1 | 門e\u0301: x\n     |      ^\n"},
		"controls":     {"\x1b##[a] x", diag.Place{Line: 1, Column: 8}, "   1 | \\x1b#\\x23[a] x\n     |              ^\n"},
		"past the end": {"ab\r\nc", diag.Place{Line: 1, Column: 9}, "   1 | ab\n     |   ^\n"},
		"no such line": {"ab", diag.Place{Line: 3, Column: 1}, ""},
		"pointer":      {json, diag.Place{Pointer: "/a/1/x~1\"y"}, "   2 |  {\"x/\\\"y\": 2}]}\n     |   ^\n"},
		"missing key":  {json, diag.Place{Pointer: "/a/1/z"}, "   2 |  {\"x/\\\"y\": 2}]}\n     |  ^\n"},
		"binary":       {"glTF{}", diag.Place{Pointer: "/a"}, ""},
		"minified": {strings.Repeat("é", 5000) + "X" + strings.Repeat("b", 5000), diag.Place{Line: 1, Column: 5001},
			"   1 | ..." + strings.Repeat("é", 57) + "X" + strings.Repeat("b", 39) + "...\n     | " + strings.Repeat(" ", 60) + "^\n"},
	} {
		if diff := cmp.Diff(c.want, quote(t, c.content, c.place)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func FuzzCaret(f *testing.F) {
	f.Add(`{"a": [1, {"b": "é"}]}`, "/a/1/b", uint8(0), uint8(0))
	f.Add("a\r\n\tb", "", uint8(2), uint8(2))
	f.Fuzz(func(t *testing.T, content, pointer string, line, column uint8) {
		got := quote(t, content, diag.Place{Pointer: pointer, Line: int(line), Column: int(column)})
		if n := strings.Count(got, "\n"); n != 0 && n != 2 || strings.ContainsAny(got, "\r\x1b") || strings.Contains(got, "##[") {
			t.Errorf("got %q", got)
		}
	})
}

func awkward() *Run {
	return &Run{Version: "1", Scenes: []string{"good.glb"}, Diagnostics: diag.List{
		{Code: diag.MisnamedFile, Place: diag.Place{File: "a:b, 100%#é.yaml", Line: 2, Column: 3}, Message: "50%\n::error::x", Hint: "a\rb"},
		{Code: diag.BadGLTF, Place: diag.Place{File: "s.glb", Pointer: "/nodes/0"}, Entity: "<&\x00\xff]]>", Message: "{0}"},
		{Code: diag.CacheFailed, Message: "no file"},
	}}
}

func TestGitHub(t *testing.T) {
	var b strings.Builder
	if err := awkward().GitHub(&b); err != nil {
		t.Fatal(err)
	}
	want := `::error file=s.glb,title=ksbuild bad-gltf::s.glb#/nodes/0: <&\x00\xff]]>: {0}
::warning file=a%3Ab%2C 100%25#é.yaml,line=2,col=3,title=ksbuild misnamed-file::a:b, 100%25#é.yaml:2:3: 50%25\n::error::x%0Afix: a\rb
::notice title=ksbuild cache-failed::no file
`
	if diff := cmp.Diff(want, b.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJUnit(t *testing.T) {
	for strict, failures := range map[bool]int{false: 1, true: 2} {
		run, b := awkward(), &bytes.Buffer{}
		run.Strict = strict
		var got junitSuite
		if err := run.JUnit(b); err != nil {
			t.Fatal(err)
		}
		if err := xml.Unmarshal(b.Bytes(), &got); err != nil {
			t.Fatal(err)
		}
		if got.Tests != 4 || got.Failures != failures || got.Suites[3].Cases[0].Failure.Message != `<&\x00\xff]]>: {0}` {
			t.Errorf("strict %v:\n%s", strict, b)
		}
	}
}

func sarif(t *testing.T, run *Run) string {
	t.Helper()
	var b strings.Builder
	if err := run.SARIF(&b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestSARIFMatchesItsSchema(t *testing.T) {
	const path = "../../../node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
	if _, err := os.Stat(path); err != nil {
		t.Skip("the schema is missing; run npm ci")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	check := func(log string) error {
		v, err := jsonschema.UnmarshalJSON(strings.NewReader(log))
		if err != nil {
			t.Fatal(err)
		}
		return schema.Validate(v)
	}
	all := awkward()
	for _, code := range diag.Codes() {
		all.Diagnostics.Add(code, diag.Place{File: "f"}, "m")
	}
	for _, run := range []*Run{{}, all} {
		if err := check(sarif(t, run)); err != nil {
			t.Error(err)
		}
	}
	if check(strings.ReplaceAll(sarif(t, all), `"note"`, `"notice"`)) == nil {
		t.Error("the schema accepts a wrong level")
	}
}

func TestSARIFPathsAndFingerprints(t *testing.T) {
	run := awkward()
	before := sarif(t, run)
	if want := `"uri": "./a:b,%20100%25%23%C3%A9.yaml"`; !strings.Contains(before, want) {
		t.Errorf("no %s in\n%s", want, before)
	}
	both := regexp.MustCompile(`"ksbuild/v1": (".*"),\s*"primaryLocationLineHash": (".*")`)
	prints := func(log string) (all []string) {
		for _, match := range both.FindAllStringSubmatch(log, -1) {
			if match[1] != match[2] {
				t.Errorf("GitHub gets the fingerprint %s, and others %s", match[2], match[1])
			}
			all = append(all, match[2])
		}
		return all
	}
	run.Diagnostics[0].Line, run.Diagnostics[1].Pointer = 9, "/nodes/7"
	run.Diagnostics[1].File, _ = filepath.Abs("s.glb")
	run.Diagnostics = append(run.Diagnostics, run.Diagnostics[0])
	if after := prints(sarif(t, run)); !cmp.Equal(prints(before), after[:3]) || after[3] == after[0] {
		t.Errorf("fingerprints were %v, and are %v", prints(before), after)
	}
}
