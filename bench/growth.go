package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ksbuild/internal/testkit/gltftest"
)

func init() { suites["growth"] = growthSuite }

const (
	growthRounds = 5
	fewest       = 2000
)

// growthCase is a level that has one node for each of many things in its project file.
type growthCase struct {
	things string
	// sections has, for each section of the project file, the line for thing number i.
	sections map[string]string
	extras   string // of node number i
}

var growthCases = []growthCase{
	{things: "rules by name", sections: map[string]string{"rules": "- {match: Prop.%05[1]d, set: {body: kinematic}}"}},
	{things: "rules by glob", sections: map[string]string{"rules": "- {match: '*/*.%05[1]d*', set: {body: kinematic}}"}},
	{
		things:   "pooled prefabs",
		sections: map[string]string{"prefabs": "P%[1]d: {file: level.glb, node: Props/Prop.%05[1]d}", "pools": "P%[1]d: 4"},
	},
	{
		things:   "materials",
		sections: map[string]string{"materials": "m%[1]d: {restitution: 0.%05[1]d}"},
		extras:   `{"ks.material": "m%d"}`,
	},
}

// growthSuite publishes each case with ten times as many things, and nodes.
func growthSuite(e env) (rows []row, err error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	for i, c := range growthCases {
		few, many := &publishCase{name: "level"}, &publishCase{name: "level"}
		fewDir, manyDir := filepath.Join(e.tmp, fmt.Sprint("few", i)), filepath.Join(e.tmp, fmt.Sprint("many", i))
		if err := errors.Join(c.write(fewDir, fewest), c.write(manyDir, 10*fewest)); err != nil {
			return nil, err
		}
		for range growthRounds {
			if err := errors.Join(few.publish(ksbuild, fewDir), many.publish(ksbuild, manyDir)); err != nil {
				return nil, fmt.Errorf("%s: %w", c.things, err)
			}
		}
		rows = append(rows, scalingRows("2,000 to 20,000 "+c.things, few, many)...)
	}
	return rows, nil
}

func (c growthCase) write(dir string, count int) error {
	var b gltftest.Builder
	mesh, group := b.Mesh("Crate", gltftest.Box(1, 1, 1)), b.Add(gltftest.Node{Name: "Props"})
	for i := range count {
		n := gltftest.Node{Name: fmt.Sprintf("Prop.%05d", i), Parent: group, Mesh: mesh}
		n.Translation = [3]float64{float64(i % 100 * 3), 0, float64(i / 100 * 3)}
		if c.extras != "" {
			n.Extras = gltftest.Raw(fmt.Sprintf(c.extras, i))
		}
		b.Add(n)
	}
	var project strings.Builder
	for section, line := range c.sections {
		fmt.Fprintf(&project, "%s:\n", section)
		for i := range count {
			fmt.Fprintf(&project, "  "+line+"\n", i)
		}
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if err := b.Write(filepath.Join(dir, "level.glb")); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "ksbuild.yaml"), []byte(project.String()), 0o600)
}
