package main

import (
	"context"
	"errors"
	"fmt"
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

// inspector is an inspector that is driven without a terminal.
type inspector struct {
	tea.Model
	moves, edits []float64 // seconds each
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

func inspectSuite(e env) ([]row, error) {
	var both [2]inspector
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
		both[i].Model = tui.New(context.Background(), tui.Subject{Name: "level.glb", Session: session})
		both[i].Update(tea.WindowSizeMsg{Width: 120, Height: 40})
		both[i].press("G")
	}
	runtime.GC()
	sweep := strings.Repeat("k", 90) + strings.Repeat("j", 90)
	for round := range 9 {
		for i := range both {
			in, start := &both[i], time.Now()
			in.press(sweep)
			in.moves = append(in.moves, time.Since(start).Seconds()/float64(len(sweep)))
			in.press(fmt.Sprint(":collider.contactOffset=0.0", round+1))
			start = time.Now()
			if frame := in.press("\r"); !strings.Contains(frame, "Set collider.contactOffset") {
				return nil, errors.New("the edit was not made:\n" + frame)
			}
			in.edits = append(in.edits, time.Since(start).Seconds())
		}
	}
	compare := func(what string, large, small []float64) row {
		a, b := middle(large), middle(small)
		return row{name: what + ", 100,000 entities against 100", ours: fmt.Sprintf("%.2f ms", a*1000), peer: fmt.Sprintf("%.2f ms", b*1000), value: a / b, unit: theTime}
	}
	return []row{
		compare("inspect: move the cursor and draw", both[0].moves, both[1].moves),
		compare("inspect: edit one entity and draw", both[0].edits, both[1].edits),
	}, nil
}
