package release

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

func TestGoAPIOnlyGrows(t *testing.T) {
	today := publicPackages(t)
	Each(t, func(t *testing.T, r Record) {
		record := r.File(t, "go-api.txt", func() []byte {
			var archive txtar.Archive
			for _, pkg := range today {
				archive.Files = append(archive.Files, txtar.File{Name: pkg.Path(), Data: []byte(declarations(t, pkg))})
			}
			return txtar.Format(&archive)
		})
		for _, change := range breaks(parseAPI(t, record, today), today) {
			t.Error(change)
		}
	})
}

// publicPackages returns those that another module can import.
func publicPackages(t testing.TB) (public []*types.Package) {
	dependOnSources(t)
	listed, err := packages.Load(&packages.Config{Mode: packages.NeedName, Dir: Root(t)}, "./...")
	must(t, err)
	var paths []string
	for _, pkg := range listed {
		if pkg.Name != "main" && !strings.Contains(pkg.PkgPath+"/", "/internal/") {
			paths = append(paths, pkg.PkgPath)
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedTypes}, paths...)
	must(t, err)
	for _, pkg := range loaded {
		if len(pkg.Errors) > 0 {
			t.Fatal(pkg.Errors)
		}
		public = append(public, pkg.Types)
	}
	slices.SortFunc(public, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	return public
}

// breaks lists the changes that could stop a program from compiling, or change a constant in it.
func breaks(released, today []*types.Package) (list []string) {
	for _, old := range released {
		i := slices.IndexFunc(today, func(pkg *types.Package) bool { return pkg.Path() == old.Path() })
		if i < 0 {
			list = append(list, old.Path()+": removed")
			continue
		}
		for _, change := range apidiff.Changes(old, today[i]).Changes {
			// This constant exists to change, whenever an algorithm's results do.
			isCacheVersion := old.Path() == "ksbuild/collider" && strings.HasPrefix(change.Message, "Version: value changed")
			if !change.Compatible && !isCacheVersion {
				list = append(list, old.Path()+": "+change.Message)
			}
		}
	}
	return list
}

// recordedAPI imports the packages of a record from their declarations.
type recordedAPI struct {
	sources  map[string][]byte
	packages map[string]*types.Package
	standard types.Importer
}

// parseAPI takes the packages of other modules from those that today's import.
func parseAPI(t testing.TB, record []byte, today []*types.Package) (released []*types.Package) {
	api := recordedAPI{map[string][]byte{}, map[string]*types.Package{}, importer.Default()}
	for _, pkg := range today {
		for _, imported := range pkg.Imports() {
			if host, _, _ := strings.Cut(imported.Path(), "/"); strings.Contains(host, ".") {
				imported.MarkComplete() // it has all that today's API mentions
				api.packages[imported.Path()] = imported
			}
		}
	}
	files := txtar.Parse(record).Files
	for _, file := range files {
		api.sources[file.Name] = file.Data
	}
	for _, file := range files {
		pkg, err := api.Import(file.Name)
		must(t, err)
		released = append(released, pkg)
	}
	return released
}

func (api recordedAPI) Import(path string) (*types.Package, error) {
	if pkg := api.packages[path]; pkg != nil {
		return pkg, nil
	}
	if api.sources[path] == nil {
		return api.standard.Import(path)
	}
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, api.sources[path], 0)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: api, IgnoreFuncBodies: true}
	api.packages[path], err = config.Check(path, positions, []*ast.File{file}, nil)
	return api.packages[path], err
}

func TestWhatBreaksAGoProgram(t *testing.T) {
	const source = `-- ksbuild/collider --
package collider
const Version = 2
const Limit = 0.25
type Request struct { Sides int; hidden int }
func (Request) NeedsMesh() bool
func Fit(r Request) error
`
	recorded := declarations(t, parseAPI(t, []byte(source), nil)[0])
	released := parseAPI(t, fmt.Appendf(nil, "-- ksbuild/collider --\n%s", recorded), nil)
	for _, c := range []struct{ from, to, want string }{
		{"Version = 2", "Version = 3", ""},
		{"hidden int", "Taper float64", ""},
		{"func Fit", "func Measure()\nfunc Fit", ""},
		{"0.25", "0.5", "Limit: value changed"},
		{"hidden int", "hidden []int", "old is comparable, new is not"},
		{"Sides int", "Sides uint", "Request.Sides: changed"},
		{"r Request)", "r Request, more ...int)", "Fit: changed"},
		{"NeedsMesh", "needsMesh", "NeedsMesh: removed"},
		{"ksbuild/collider", "ksbuild/shape", "ksbuild/collider: removed"},
	} {
		today := parseAPI(t, []byte(strings.Replace(source, c.from, c.to, 1)), nil)
		got := strings.Join(breaks(released, today), "; ")
		if (got == "") != (c.want == "") || !strings.Contains(got, c.want) {
			t.Errorf("%q to %q: got %q, want %q", c.from, c.to, got, c.want)
		}
	}
}
