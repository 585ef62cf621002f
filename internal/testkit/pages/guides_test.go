package pages

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.yaml.in/yaml/v3"
)

// guides are the pages whose samples are written for the arena.
var guides = []string{
	"authoring.md", "blender.md", "concave.md", "cook.md", "fracture.md", "geometry.md", "hitboxes.md",
	"motion.md", "navigation.md", "network.md", "prefabs.md", "scripts.md",
}

// TestGuides adds each page's samples to a copy of the arena, which must stay free of warnings, and runs its commands.
func TestGuides(t *testing.T) {
	for _, name := range guides {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, term := readPage(t, name), newTerminalInArena(t)
			steps := 0
			for _, b := range p.blocks {
				switch b.language {
				case "yaml":
					addSample(term, b)
					steps++
				case "console":
					term.follow(b, func(shown exchange) string { return term.try(shown.command) })
					steps++
				}
			}
			if steps == 0 {
				t.Error("the page has nothing to follow")
			}
			p.save(t)
		})
	}
}

func addSample(t *terminal, b *block) {
	name, _ := b.file()
	if name == "" {
		t.Fatalf("this sample does not name its file:\n%s", b.text)
	}
	path := filepath.Join(t.dir, name)
	var file, sample yaml.Node
	check(t.T, yaml.Unmarshal([]byte(read(t.T, path)), &file))
	check(t.T, yaml.Unmarshal([]byte(b.text), &sample))
	merge(file.Content[0], sample.Content[0], 2)
	data, err := yaml.Marshal(&file)
	check(t.T, err)
	check(t.T, os.WriteFile(path, data, 0o666))
	if output := t.try("ksbuild validate --strict"); t.exitCode != 0 {
		t.Fatalf("with this sample\n%s\nthe arena gives\n%s", b.text, output)
	}
}

// merge adds a sample's keys to a map, down to some depth. Rules go after those that are there.
func merge(into, sample *yaml.Node, depth int) {
	for pair := range slices.Chunk(sample.Content, 2) {
		key, value := pair[0], pair[1]
		old := valueOf(into, key.Value)
		switch {
		case old == nil:
			into.Content = append(into.Content, key, value)
		case key.Value == "rules":
			old.Content = append(old.Content, value.Content...)
		case depth > 0 && old.Kind == yaml.MappingNode && value.Kind == yaml.MappingNode:
			merge(old, value, depth-1)
		default:
			*old = *value
		}
	}
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == key {
			return pair[1]
		}
	}
	return nil
}
