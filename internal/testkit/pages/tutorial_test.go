package pages

import (
	"bufio"
	"fmt"
	"math"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"ksbuild/internal/testkit/gltftest"
)

// pagePort is the port that the page names. The test takes a free one in its place.
const pagePort = "8080"

// pictures has, for each file that a command of the tutorial draws, its name in docs/images.
var pictures = map[string]string{"yard.png": "tutorial-yard.png", "walkable.png": "tutorial-walkable.png"}

// TestTutorial follows the page twice. In Blender, the level is made by the page's script. Without it, the level is
// made from the page's table of objects. Both must print what the page shows, so the script and the table agree.
func TestTutorial(t *testing.T) {
	t.Parallel()
	t.Run("in Blender", func(t *testing.T) {
		blender := need(t, "blender")
		r := newReader(t)
		r.hasBlender = true
		// Debian's Blender takes the first Python that it finds.
		path := strings.Join([]string{binDir, filepath.Dir(blender), os.Getenv("PATH")}, string(filepath.ListSeparator))
		r.env = append(r.env, "PATH="+path, "BLENDER_USER_SCRIPTS="+r.home, "BLENDER_USER_CONFIG="+r.home)
		r.followAll()
		if r.rewrites {
			r.page.save(t)
		}
	})
	t.Run("from the table", func(t *testing.T) {
		r := newReader(t)
		r.rewrites = false // the page shows what a reader gets
		r.followAll()
		if isUpdating() {
			r.savePictures() // this level has no random uids, so its pictures are the same each time
		}
	})
}

// reader follows the tutorial in an empty folder, beside the checkout.
type reader struct {
	*terminal
	page       *page
	port       string
	hasBlender bool
}

func newReader(t *testing.T) *reader {
	r := &reader{terminal: newTerminal(t), page: readPage(t, "tutorial.md"), port: freePort(t)}
	check(t, os.Symlink(inCheckout(t, "."), filepath.Join(r.dir, "ksbuild")))
	return r
}

func freePort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

func (r *reader) followAll() {
	answer := r.answer
	for _, b := range r.page.blocks {
		switch {
		case b.language == "comment" && b.text == "press Publish":
			r.pressPublish()
		case b.language == "comment" && b.text == "keep running":
			answer = r.start
		case b.language == "comment" && b.text == "add the submodule":
			// Of all that it brings, only a level can change what the commands print.
			arena := os.DirFS(inCheckout(r.T, "examples/arena"))
			check(r.T, os.CopyFS(filepath.Join(r.dir, "tools/ksbuild/examples/arena"), arena))
		case b.language == "console":
			r.follow(b, answer)
			answer = r.answer
		case b.language == "sh":
			r.runQuietly(b.text)
		default:
			r.saveFile(b)
		}
	}
}

// prepare returns a command as it is run here, and skips the rest of the test if its program is missing.
func (r *reader) prepare(command string) string {
	switch program := strings.Fields(command)[0]; program {
	case "git", "curl", "node":
		need(r.T, program)
	case "npm":
		need(r.T, program)
		needPackages(r.T)
	}
	return strings.ReplaceAll(command, pagePort, r.port)
}

func (r *reader) answer(shown exchange) string { return r.try(r.prepare(shown.command)) }

// runQuietly runs commands whose output the page leaves out.
func (r *reader) runQuietly(commands string) {
	for command := range strings.Lines(commands) {
		if r.hasBlender || !strings.HasPrefix(command, "blender ") {
			r.run(r.prepare(command))
		}
	}
}

// start leaves a command running until the test ends, and returns its first line.
func (r *reader) start(shown exchange) string {
	cmd := r.command("exec " + r.prepare(shown.command))
	cmd.Stderr = os.Stderr
	output, err := cmd.StdoutPipe()
	check(r.T, err)
	check(r.T, cmd.Start())
	r.Cleanup(func() {
		_ = cmd.Process.Kill() // it may have crashed, which the next command has shown
		_ = cmd.Wait()
	})
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		r.Fatalf("`%s` has ended: %v", shown.command, err)
	}
	return strings.ReplaceAll(line, r.port, pagePort)
}

func (r *reader) saveFile(b *block) {
	name, how := b.file()
	if name == "" {
		r.Fatalf("this is neither a command nor a file with a name:\n%s", b.text)
	}
	path := filepath.Join(r.dir, name)
	_, text, _ := strings.Cut(strings.ReplaceAll(b.text, pagePort, r.port), "\n")
	switch how {
	case "add to":
		text = read(r.T, path) + text
	case "change in":
		key, _, _ := strings.Cut(text, ":")
		line := regexp.MustCompile("(?m)^" + regexp.QuoteMeta(key) + ":.*\n")
		text = line.ReplaceAllLiteralString(read(r.T, path), text)
	}
	check(r.T, os.WriteFile(path, []byte(text), 0o666))
}

func (r *reader) savePictures() {
	for drawn, name := range pictures {
		data, err := os.ReadFile(filepath.Join(r.dir, drawn))
		check(r.T, err)
		check(r.T, os.WriteFile(filepath.Join(root, "docs", "images", name), data, 0o666))
	}
}

func (r *reader) pressPublish() {
	if !r.hasBlender {
		check(r.T, levelOfTable(r.T, r.page.text).Write(filepath.Join(r.dir, "yard.glb")))
		r.run("ksbuild publish yard.glb")
		return
	}
	script, err := filepath.Abs("testdata/press_publish.py")
	check(r.T, err)
	r.run(fmt.Sprintf(`blender --background yard.blend --python-exit-code 1 --python '%s' -- "$PWD"/../*.zip`, script))
}

var objectRow = regexp.MustCompile("(?m)^\\| `(.*)` \\| (a cube|an empty) \\|(.*)\\|(.*)\\|(.*)\\|$")

// levelOfTable returns what Blender exports for the page's table, by the rule for axes that the page gives.
func levelOfTable(t *testing.T, page string) *gltftest.Builder {
	b := new(gltftest.Builder)
	for _, row := range objectRow.FindAllStringSubmatch(page, -1) {
		at, scale, degrees := numbers(t, row[3]), numbers(t, row[4]), numbers(t, row[5])
		node := gltftest.Node{Name: row[1], Translation: [3]float64{at[0], at[2], 0 - at[1]}}
		if row[2] == "a cube" {
			node.Mesh = b.Box(row[1], 2, 2, 2)
			node.Scale = [3]float64{scale[0], scale[2], scale[1]}
		}
		if degrees != nil {
			sin, cos := math.Sincos(degrees[0] * math.Pi / 360)
			node.Rotation = [4]float64{0, 0, -sin, cos}
		}
		b.Add(node)
	}
	return b
}

func numbers(t *testing.T, cell string) (all []float64) {
	for _, field := range strings.Fields(strings.ReplaceAll(cell, ",", " ")) {
		number, err := strconv.ParseFloat(field, 32)
		check(t, err)
		all = append(all, number)
	}
	return all
}
