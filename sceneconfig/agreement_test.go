package sceneconfig

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/format"
)

var damageSeed = flag.Int64("seed", 1, "of the damage on which the loaders must agree")

// oddValues are put in place of a scene's own. The empty one removes a key.
var oddValues = []string{
	``, ``, `null`, `true`, `false`, `0`, `-0`, `1`, `2`, `3`, `4`, `7`, `-1`, `-2`, `0.5`, `1.0`, `1e2`,
	`91`, `999`, `1e-60`, `-1e-60`,
	`2147483647`, `2147483648`, `4294967296`, `9007199254740992`, `1e19`, `1e39`, `1e999`, `NaN`,
	`""`, `"1"`, `"dinamic"`, `"character"`, `"sphere"`, `"mesh"`, `"constructor"`, `"../a"`, `"."`,
	`[]`, `[0]`, `[null]`, `[1,2]`, `[0,0,0]`, `[1,-1,1]`, `[0,0,0,1]`, `["a"]`, `[{}]`,
	`{}`, `{"type":"box"}`, `{"__proto__":1}`,
}

// slot is a place in a scene that holds a value, or could.
type slot struct {
	pointer string
	holder  any // a map or a slice
	key     string
	index   int
}

func slotsOf(t *format.Type, v any, pointer string) (slots []slot) {
	if t.Kind == format.Optional {
		t = t.Item
	}
	switch v := v.(type) {
	case map[string]any:
		types := map[string]*format.Type{}
		for _, f := range t.Fields {
			types[f.Key] = f.Type
		}
		if t.Kind == format.Map {
			for key := range v {
				types[key] = t.Item
			}
		}
		slots = append(slots, slot{pointer: pointer + "/toString", holder: v, key: "toString"})
		for _, key := range slices.Sorted(maps.Keys(types)) {
			slots = append(slots, slot{pointer: pointer + "/" + key, holder: v, key: key})
			slots = append(slots, slotsOf(types[key], v[key], pointer+"/"+key)...)
		}
	case []any:
		for i := range v {
			at := fmt.Sprint(pointer, "/", i)
			slots = append(slots, slot{pointer: at, holder: v, index: i})
			slots = append(slots, slotsOf(t.Item, v[i], at)...)
		}
	}
	return slots
}

// altered returns the text of a scene with a value in the slot, and leaves the scene as it was.
func (s slot) altered(scene any, value string) string {
	const marker = "the altered value"
	switch holder := s.holder.(type) {
	case []any:
		defer func(old any) { holder[s.index] = old }(holder[s.index])
		holder[s.index] = marker
	case map[string]any:
		defer func(old map[string]any) { clear(holder); maps.Copy(holder, old) }(maps.Clone(holder))
		holder[s.key] = marker
		if value == "" {
			delete(holder, s.key)
		}
	}
	return strings.Replace(jsonText(scene), jsonText(marker), value, 1)
}

// trial is a folder of damaged scenes.
type trial struct {
	*testing.T
	random         *rand.Rand
	dir            string
	files, changes []string
}

// newTrial starts with a copy of the folder of a scene file.
func newTrial(t *testing.T, sceneFile string) *trial {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Dir(sceneFile))); err != nil {
		t.Fatal(err)
	}
	return &trial{T: t, random: rand.New(rand.NewSource(*damageSeed)), dir: dir}
}

func (t *trial) write(name string, data []byte) string {
	file := filepath.Join(t.dir, name)
	if err := os.WriteFile(file, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return file
}

func (t *trial) add(change, text string) {
	t.files = append(t.files, t.write(fmt.Sprint(len(t.files), ".scene.json"), []byte(text)))
	t.changes = append(t.changes, change)
}

// compare holds each other loader to the verdicts of this one.
func (t *trial) compare() {
	var want []verdict
	counts := map[string]int{}
	for _, file := range t.files {
		v := verdictOn(file)
		want = append(want, v)
		counts[v.Code]++
	}
	t.Logf("%d altered files, by fault: %v", len(t.files), counts)
	if accepted := counts[""]; accepted < len(t.files)/10 || accepted > len(t.files)*9/10 {
		t.Errorf("%d of %d files load, which tests little", accepted, len(t.files))
	}
	check := func(sub *testing.T, loader *exec.Cmd) {
		var got []verdict
		ask(sub, loader, t.files, &got)
		if len(got) != len(want) {
			sub.Fatalf("%d verdicts on %d files", len(got), len(want))
		}
		for i := range want {
			if got[i] != want[i] {
				sub.Errorf("%s: got %+v, and Go says %+v", t.changes[i], got[i], want[i])
			}
		}
	}
	t.Run("Node", func(t *testing.T) { check(t, node(t, "verdicts.js")) })
	t.Run("CSharp", func(t *testing.T) { check(t, csharp(t, "verdicts")) })
}

// ask gives a program a question in JSON, and decodes its answer.
func ask(t *testing.T, program *exec.Cmd, question, answer any) {
	t.Helper()
	program.Stdin, program.Stderr = strings.NewReader(jsonText(question)), os.Stderr
	output, err := program.Output()
	if err := errors.Join(err, json.Unmarshal(output, answer)); err != nil {
		t.Fatal(err)
	}
}

// Each place of scenes that have every key is altered.
func TestLoadersAgreeOnAlteredFixtures(t *testing.T) {
	const valuesPerSlot = 4
	for _, name := range []string{"every-key", "motion", "cooked"} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(fixtures, "good", name+".scene.json")
			var scene any
			readJSON(t, file, &scene)
			trial := newTrial(t, file)
			for _, s := range slotsOf(format.Of[Scene](), scene, "") {
				for _, i := range trial.random.Perm(len(oddValues))[:valuesPerSlot] {
					trial.add(s.pointer+" = "+oddValues[i], s.altered(scene, oddValues[i]))
				}
			}
			trial.compare()
		})
	}
}

func TestLoadersAgreeOnADamagedArena(t *testing.T) {
	file := publishedArena(t)
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var scene any
	readJSON(t, file, &scene)
	trial, slots := newTrial(t, file), slotsOf(format.Of[Scene](), scene, "")
	for range 300 {
		s, value := pick(trial.random, slots), pick(trial.random, oddValues)
		trial.add(s.pointer+" = "+value, s.altered(scene, value))
		trial.damageBytes(string(text))
		trial.damageLines(string(text))
	}
	geometry := loadForTrial(t, file).Geometry
	for range 100 {
		trial.damageGeometry(string(text), geometry)
	}
	for _, depth := range []int{100, 511} {
		nest := strings.Repeat("[", depth) + strings.Repeat("]", depth)
		trial.add(fmt.Sprint("an unknown key ", depth, " deep"), `{"nest":`+nest+","+string(text[1:]))
	}
	trial.compare()
}

func loadForTrial(t *testing.T, file string) *Scene {
	scene, err := Load(file)
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.Intn(len(list))] }

// oddBytes are put into a scene's text.
var oddBytes = []string{
	"", "0", "9", "-", ".", "e", "e400", ",", ":", `"`, "[", "]", "{", "}", " ", "\t", "\r\n", "\x00", "\x7f", "/**/",
	"\xff", "\xc3", "\xed\xa0\x80", "é", "\ufeff", "\u2028", `\`, `\\`, `\/`, `\u0041`, `\u12`, `\ud800`,
	`\udc00\ud800`, `\ud83d\ude00`, `\\ud800`,
}

// damageBytes cuts the text short, or puts something in place of up to two bytes.
func (t *trial) damageBytes(text string) {
	at := t.random.Intn(len(text) - 2)
	if t.random.Intn(20) == 0 {
		t.add(fmt.Sprint("cut at byte ", at), text[:at])
		return
	}
	end, odd := at+t.random.Intn(3), pick(t.random, oddBytes)
	change := fmt.Sprintf("%q for %q after %q", odd, text[at:end], text[max(at-30, 0):at])
	t.add(change, text[:at]+odd+text[end:])
}

// damageLines does what a bad merge would: it drops, doubles or swaps rows of a table.
func (t *trial) damageLines(text string) {
	lines := strings.SplitAfter(text, "\n")
	at := t.random.Intn(len(lines) - 1)
	change := pick(t.random, []string{"drop", "double", "swap"})
	switch change {
	case "drop":
		lines[at] = ""
	case "double":
		lines[at] += lines[at]
	case "swap":
		lines[at], lines[at+1] = lines[at+1], lines[at]
	}
	t.add(fmt.Sprint(change, " line ", at+1), strings.Join(lines, ""))
}

// damageGeometry changes a word of the geometry file, or cuts it short. Mostly, the scene gets its new checksum.
func (t *trial) damageGeometry(text string, old GeometryFile) {
	data, err := os.ReadFile(filepath.Join(t.dir, old.File))
	if err != nil {
		t.Fatal(err)
	}
	const infinity, nan = 0x7f800000, 0x7fc00000
	at, word := 4*t.random.Intn(len(data)/4), pick(t.random, []uint32{0, 1, 1000, infinity, nan, 1<<32 - 1})
	change := fmt.Sprintf("geometry with %#x at byte %d", word, at)
	binary.LittleEndian.PutUint32(data[at:], word)
	if t.random.Intn(5) == 0 {
		change, data = fmt.Sprint("geometry cut at byte ", at), data[:at]
	}
	name := fmt.Sprint(len(t.files), ".geom")
	t.write(name, data)
	text = strings.Replace(text, old.File, name, 1)
	if t.random.Intn(5) > 0 {
		text = strings.Replace(text, old.SHA256, fmt.Sprintf("%x", sha256.Sum256(data)), 1)
		text = strings.Replace(text, fmt.Sprint(`"bytes":`, old.Bytes), fmt.Sprint(`"bytes":`, len(data)), 1)
	}
	t.add(change, text)
}
