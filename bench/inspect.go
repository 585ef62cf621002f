package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/tool/edit"
	"ksbuild/tui"
)

func init() { suites["inspect"] = inspectSuite }

// inspector is an inspector that is driven without a terminal. It starts no work in the background.
type inspector struct {
	tea.Model
	times map[string][]float64 // seconds, by what was done
}

func newInspector(session *edit.Session) *inspector {
	in := &inspector{times: map[string][]float64{}}
	in.Model = tui.New(context.Background(), tui.Subject{Name: "level.glb", Session: session})
	in.Update(tea.WindowSizeMsg{Width: 120, Height: 40})
	return in
}

// press sends keys, draws a frame after each, and returns the last.
func (in *inspector) press(keys string) (frame string) {
	for _, key := range keys {
		if key == '\r' {
			in.Update(tea.KeyPressMsg{Code: tea.KeyEnter})
		} else {
			in.Update(tea.KeyPressMsg{Code: key, Text: string(key)})
		}
		frame = in.View().Content
	}
	return frame
}

// edit types KEY=VALUE, and times it from the last key to the frame that shows the result.
func (in *inspector) edit(what, key string, value float64) error {
	in.press(fmt.Sprint(":", key, "=", value))
	start := time.Now()
	frame := in.press("\r")
	in.times[what] = append(in.times[what], time.Since(start).Seconds())
	if !strings.Contains(frame, "Set "+key) {
		return errors.New("the edit was not made:\n" + frame)
	}
	return nil
}

func (in *inspector) against(other *inspector, what, how string) row {
	ours, peer := middle(in.times[what]), middle(other.times[what])
	return row{
		name: "inspect: " + what + ", " + how, value: ours / peer, unit: theTime,
		ours: fmt.Sprintf("%.2f ms", ours*1000), peer: fmt.Sprintf("%.2f ms", peer*1000),
	}
}

const (
	aMove        = "a cursor move and a frame"
	anEdit       = "an edit of an entity"
	aProjectEdit = "an edit of the project"
	editRounds   = 9
)

func inspectSuite(e env) ([]row, error) {
	bySize, err := inspectSizes(e)
	if err != nil {
		return nil, err
	}
	withCooking, err := inspectCooked(e)
	return append(bySize, withCooking...), err
}

func inspectSizes(e env) ([]row, error) {
	var both [2]*inspector
	for i, entities := range []int{100_000, 100} {
		nodes := entities + (entities+98)/99 // with their groups
		path := filepath.Join(e.tmp, fmt.Sprint(nodes, ".glb"))
		if err := levelScene(nodes).Write(path); err != nil {
			return nil, err
		}
		session := edit.Open(context.Background(), path, "", pipeline.Options{})
		defer func() { session.Close() }()
		if session.Published == nil || len(session.Published.Entities) != entities {
			return nil, fmt.Errorf("%s does not load as %d entities", path, entities)
		}
		both[i] = newInspector(session)
		both[i].press("G")
	}
	runtime.GC()
	sweep := strings.Repeat("k", 90) + strings.Repeat("j", 90)
	for round := range editRounds {
		for _, in := range both {
			start := time.Now()
			in.press(sweep)
			in.times[aMove] = append(in.times[aMove], time.Since(start).Seconds()/float64(len(sweep)))
			if err := in.edit(anEdit, "collider.contactOffset", float64(round+1)/100); err != nil {
				return nil, err
			}
		}
	}
	const how = "100,000 entities against 100"
	return []row{both[0].against(both[1], aMove, how), both[0].against(both[1], anEdit, how)}, nil
}

// inspectCooked edits the level's terrain and its project, with cooking and an agent and with neither.
// There is no cache, so an edit that waited for them would take as long as a cold run.
func inspectCooked(e env) ([]row, error) {
	level, err := e.writeLargeLevel()
	if err != nil {
		return nil, err
	}
	ctx := context.Background()
	var both [2]*inspector
	var background float64
	for i, text := range []string{"cook: true\nagents: {Player: {}}\n", "cook: false\n"} {
		project := filepath.Join(e.tmp, fmt.Sprint("inspect", i, ".yaml"))
		if err := os.WriteFile(project, []byte(text), 0o666); err != nil {
			return nil, err
		}
		session := edit.Open(ctx, filepath.Join(e.tmp, level.name+".glb"), project, pipeline.Options{})
		defer func() { session.Close() }()
		start := time.Now()
		session.Adopt(session.Loader(edit.Thorough)(ctx))
		background = max(background, time.Since(start).Seconds())
		if i == 0 && session.Navigation == nil {
			return nil, fmt.Errorf("the %s has no navigation mesh: %v", level.name, session.Problems())
		}
		both[i] = newInspector(session)
		both[i].press("/terrain\r")
	}
	for round := range editRounds {
		for _, in := range both {
			err = errors.Join(err, in.edit(anEdit, "collider.contactOffset", float64(round+1)/100))
		}
	}
	for round := range editRounds {
		for _, in := range both {
			in.press("7")
			err = errors.Join(err, in.edit(aProjectEdit, "budgets.scene.parts", float64(100_000+round)))
		}
	}
	e.note(fmt.Sprintf("the run that cooks the %s and bakes its mesh in the background takes %.0f ms", level.name, background*1000))
	how := "on the " + level.name + " with cooking and an agent, against neither"
	return []row{both[0].against(both[1], anEdit, how), both[0].against(both[1], aProjectEdit, how)}, err
}
