package main

import (
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"strings"

	"ksbuild/internal/testkit/gltftest"
)

func init() { suites["scripts"] = scriptsSuite }

const scriptedProject = `
enums:
  Team: {values: [RED_TEAM, BLUE_TEAM]}
scripts:
  Health: {properties: {max: {type: int, range: [1, 100000]}, regen: float}}
  Loot: {properties: {chance: {type: float, range: [0, 1]}, table: string}}
  Owner: {properties: {team: Team, locked: bool}}
`

// scriptedScene is levelScene with three scripts on every prop, whose values are drawn from a number of variants.
func scriptedScene(variants int) *gltftest.Builder {
	random := rand.New(rand.NewSource(2))
	return levelWith(levelNodes, func(n *gltftest.Node) {
		v := random.Intn(variants)
		own := strings.TrimPrefix(string(n.Extras), "{")
		if own == "" {
			own = "}"
		} else {
			own = "," + own
		}
		n.Extras = gltftest.Raw(fmt.Sprintf(`{"ks.scripts.Health.max":%d,"ks.scripts.Loot.chance":%g,"ks.scripts.Owner.team":%q%s`,
			v%99999+1, float64(v%100)/100, []string{"Red Team", "BLUE_TEAM"}[v%2], own))
	})
}

func scriptsSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err == nil {
		err = os.WriteFile(filepath.Join(e.tmp, "ksbuild.yaml"), []byte(scriptedProject), 0o666)
	}
	if err != nil {
		return nil, err
	}
	cases := []*publishCase{{name: "plain", scene: levelScene(levelNodes)}, {name: "repeated", scene: scriptedScene(100)}, {name: "distinct", scene: scriptedScene(1 << 30)}}
	if err := writeScenes(e.tmp, cases...); err != nil {
		return nil, err
	}
	for range publishRounds {
		for _, c := range cases {
			if err := c.run(e.tmp, ksbuild, "validate", c.name+".glb", "--no-cache"); err != nil {
				return nil, err
			}
		}
	}
	var rows []row
	for i, values := range []string{"100 sets of values", "no two alike"} {
		with, without := middle(cases[i+1].seconds), middle(cases[0].seconds)
		rows = append(rows, row{name: "validate 100,000 nodes with three scripts (" + values + "), against none", ours: inMillis(with), peer: inMillis(without), value: with / without, unit: theTime})
	}
	return rows, nil
}
