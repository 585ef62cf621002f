package pipeline_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/format"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/testkit/stagetest"
)

// Each setting is tried on a node with each of these, until one shows it in the output.
var nodeContexts = []string{
	``,
	`body: dynamic, body.inertia: [1, 1, 2]`,
	`body: dynamic`,
	`body: character`,
	`body: kinematic`,
	`collider: box`,
	`body: dynamic, collider: box, collider.size: [1, 0.01, 1]`,
	`collider: cylinder, collider.radius: 1, collider.height: 3`,
	`collider: convex`,
	`collider.trigger: true`,
	`collider.trigger: true, empty: box`,
	`fracture: 2`,
	`body: dynamic, joint.to: Other`,
	`body: dynamic, joint: hinge`,
	`joint.from: Other`,
	`collider.trigger: true, gravity: directional`,
	`collider.trigger: true, gravity: disc`,
	`collider.trigger: true, gravity: line, gravity.points: [[0, 0, 0], [1, 0, 0]]`,
	`colliders.Other: box, colliders.Third: box, gravity: shaped, gravity.collider: Third`,
	`network.predictor: linear, network.controllerPredictor: linear`,
	`network.predictor: convergingInput, network.controllerPredictor: convergingInput`,
	`network.ownerPermissions: ALL`,
	`network.properties.body.id: 1`,
	`prefab: Other`,
	`prefab: Other, autoSpawn: true`,
	`collider: decompose, collider.maxParts: 2`, // last, as they are slow
	`collider: decompose, collider.tolerance: 1`,
}

var roomContexts = []string{
	``,
	`predictors: {entity: linear, controller: linear, room: linear, player: linear}`,
	`predictors: {entity: convergingInput, controller: convergingInput, room: convergingInput, player: convergingInput}`,
	`properties.body.id: 1, playerProperties.body.id: 1`,
}

// guesses returns values that a key may take, as YAML.
func guesses(k *keys.Key) []string {
	switch k {
	case keys.JointLimits:
		return []string{"[{linearAxes: [0], max: 1}]", "[]"}
	case keys.JointDrives:
		return []string{"[{type: linear, axis: 0}]", "[]"}
	case keys.FieldPoints:
		return []string{"[[0, 0, 0], [2, 0, 0]]", "[[0, 0, 0], [3, 0, 0]]"}
	}
	switch k.Type.Kind {
	case value.Enum, value.Flags:
		return k.Type.Enum.Names()
	case value.Bool, value.BoolVector:
		return []string{"true", "false"}
	case value.Int, value.Float:
		return []string{"4", "11", "12", "0.25", "0.001"}
	case value.Vector:
		return []string{"[1, 2, 3]", "[2, 1, 1]"}
	case value.Quaternion:
		return []string{"[0, 0.6, 0, 0.8]", "[0, 0, 0, 1]"}
	}
	return []string{"Other", "Third", "default", `""`, "[Other]", "[]"}
}

func isOfNavigation(setting string) bool {
	return strings.HasPrefix(setting, keys.Navigation.Name+".") || strings.HasPrefix(setting, keys.Link.Name+".")
}

// A row in the key table that no stage reads would pass every check and be published as nothing.
func TestEverySettingReachesThePublishedFiles(t *testing.T) {
	path := stagetest.Files{
		"ksbuild.yaml": "filters: {Other: {}}\nmaterials: {Other: {}}\nrooms: {Main: {allowPlayerSpawning: true}}",
		"agents.yaml":  "agents: {Other: {}, Third: {}}\nareas: {Other: 2, Third: 3}",
		"level.glb": `
Subject mesh=ring s=1,2,1
  body
  - lines=0,0,0;1,0,0
Other mesh=cube t=5,0,0 extras={"ks.body": "dynamic"}
Template mesh=cube extras={"ks.definePrefab": "Other"}
Third mesh=cube t=9,0,0
Ground mesh=cube t=5,-1,0 s=14,1,6
Pad mesh=cube t=2,0,2
Light clip=Other:translation:LINEAR:0=0,0,0;1=0,1,0
Guard t=0,0,9
  Hips limb=0.4,1,0.3 clip=Other:translation:LINEAR:0=0,0,0;1=0,1,0
    Head t=0,1,0 limb=0.2,0.3,0.2
  Skin skin=Hips
`}.Write(t)
	plain, _ := project.Of(path, "")
	withAgents, _ := project.Of(path, filepath.Join(filepath.Dir(path), "agents.yaml"))
	publish := func(sidecar string, cook bool) []byte { // nil after an error
		proj := plain
		if strings.Contains(sidecar, "Pad") {
			proj = withAgents
		}
		r := pipeline.Run(t.Context(), path, proj, pipeline.Options{Sidecar: []byte(sidecar), Cook: &cook})
		defer r.Close()
		var files bytes.Buffer
		if !r.Diagnostics.Fails(false) {
			check(t, format.Write(&files, r.Published, nil))
			check(t, format.Write(&files, r.Client, nil))
			check(t, json.NewEncoder(&files).Encode(r.Pools))
			for _, mesh := range r.Navigation {
				files.Write(mesh.Encode())
			}
		}
		return files.Bytes()
	}
	try := func(root *keys.Key, contexts []string, sidecar func(context, setting string) string) {
		root.Walk(func(name string, k *keys.Key) {
			if k == keys.Silence || strings.HasPrefix(name, keys.Colliders.Name+".") { // those are the keys of `collider`
				return
			}
			name = strings.ReplaceAll(name, "NAME", "body")
			shows := func(context string) bool {
				// Two values are compared, since merely having a key may add an empty table.
				var first []byte
				for _, guess := range guesses(k) {
					files := publish(sidecar(context, name+": "+guess), k == keys.Cook)
					if first == nil {
						first = files
					} else if files != nil && !bytes.Equal(files, first) {
						return true
					}
				}
				return false
			}
			if !slices.ContainsFunc(contexts, shows) {
				t.Errorf("%s changes nothing that is published", name)
			}
		})
	}
	// A rule holds the context, so that the setting overrides it.
	try(keys.Entity, nodeContexts, func(context, setting string) string {
		switch {
		case strings.HasPrefix(setting, keys.Hitboxes.Name):
			return fmt.Sprintf("entities: {Guard: {%s}}", setting)
		case isOfNavigation(setting):
			const link = "link: Third, navigation.area: Other"
			return fmt.Sprintf("rules: [{match: Pad, set: {%s, %s}}]\nentities: {Pad: {%s}}", link, cmp.Or(context, "marker: goal"), setting)
		case strings.HasPrefix(setting, keys.Hitbox.Name):
			return fmt.Sprintf("entities: {Guard: {hitboxes: true}, Guard/Hips: {%s}}", setting)
		}
		return fmt.Sprintf("rules: [{match: Subject, set: {%s}}]\nentities: {Subject: {%s}}", context, setting)
	})
	try(keys.Room, roomContexts, func(context, setting string) string {
		return fmt.Sprintf("rooms: {Main: {%s}}", strings.Trim(context+", "+setting, ", "))
	})
}
