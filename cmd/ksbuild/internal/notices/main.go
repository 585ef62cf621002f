// Command notices copies the licence notices of all that a release's binaries hold into a folder.
// It takes them from the module cache and from Go's own folder, so they are those of the versions that are built.
//
//	go run ./cmd/ksbuild/internal/notices build/release/third-party
package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The targets are those of .goreleaser.yaml. Some modules are linked on only one.
var (
	systems       = []string{"linux", "darwin", "windows"}
	architectures = []string{"amd64", "arm64"}
)

var (
	noticeName  = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying|copyright|notice|patents)([-_]\w+)?(\.(txt|md))?$`)
	licenceName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|copying)`)
)

// The fonts have a licence of their own, in a folder that is no package.
const (
	fontsPackages = "golang.org/x/image/font/gofont/"
	fontsNotice   = "font/gofont/ttfs/README"
)

// module is a Go module, or Go itself.
type module struct{ name, version, dir string }

// collection has the notices of each module, as paths from its folder.
type collection map[module]map[string]bool

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: notices FOLDER")
	}
	notices, err := gather()
	if err != nil {
		log.Fatal(err)
	}
	if err := notices.write(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func runGo(env []string, args ...string) ([]string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.Split(strings.TrimSuffix(string(output), "\n"), "\n"), nil
}

func gather() (collection, error) {
	toolchain, err := runGo(nil, "env", "GOVERSION", "GOROOT")
	if err != nil {
		return nil, err
	}
	standard := module{"go", toolchain[0], toolchain[1]}
	notices := collection{}
	for _, system := range systems {
		for _, architecture := range architectures {
			if err := notices.addTarget(system, architecture, standard); err != nil {
				return nil, err
			}
		}
	}
	return notices, nil
}

func (c collection) addTarget(system, architecture string, standard module) error {
	const columns = "{{.ImportPath}}\t{{.Dir}}{{with .Module}}\t{{.Path}}\t{{.Version}}\t{{.Dir}}{{end}}"
	target := []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + architecture}
	packages, err := runGo(target, "list", "-deps", "-f", columns, "ksbuild/cmd/ksbuild")
	if err != nil {
		return err
	}
	for _, line := range packages {
		fields := strings.Split(line, "\t")
		owner := standard
		if len(fields) > 2 {
			owner = module{fields[2], fields[3], fields[4]}
		}
		if owner.name == "ksbuild" {
			continue
		}
		if err := c.addPackage(owner, fields[0], fields[1]); err != nil {
			return err
		}
	}
	return nil
}

// addPackage takes the notices in a package's folder and in those above it, since a module may hold others' code.
func (c collection) addPackage(owner module, importPath, dir string) error {
	if c[owner] == nil {
		c[owner] = map[string]bool{}
	}
	if strings.HasPrefix(importPath, fontsPackages) {
		c[owner][fontsNotice] = true
	}
	below, err := filepath.Rel(owner.dir, dir)
	if err != nil {
		return err
	}
	for ; ; below = filepath.Dir(below) {
		entries, err := os.ReadDir(filepath.Join(owner.dir, below))
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if !entry.IsDir() && noticeName.MatchString(entry.Name()) {
				c[owner][filepath.ToSlash(filepath.Join(below, entry.Name()))] = true
			}
		}
		if below == "." {
			return nil
		}
	}
}

// write makes a folder for each module, and a list of them.
func (c collection) write(dir string) error {
	var lines []string
	for m, files := range c {
		names := slices.Sorted(maps.Keys(files))
		if !slices.ContainsFunc(names, licenceName.MatchString) {
			return fmt.Errorf("%s has no licence file in %s", m.name, m.dir)
		}
		for _, name := range names {
			if err := copyFile(filepath.Join(m.dir, name), filepath.Join(dir, m.name, name)); err != nil {
				return err
			}
		}
		lines = append(lines, m.name+" "+m.version+"\n")
	}
	slices.Sort(lines)
	const heading = "On one system or another, ksbuild holds code from these. Each has its notices in a folder.\n" +
		"That of the Go fonts is golang.org/x/image/" + fontsNotice + ".\n\n"
	return os.WriteFile(filepath.Join(dir, "README.txt"), []byte(heading+strings.Join(lines, "")), 0o666)
}

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(to), 0o777)); err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o666)
}
