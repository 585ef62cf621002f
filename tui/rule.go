package tui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/tool/declared"
	"ksbuild/internal/tool/edit"
)

// askForRule turns the marked nodes into a rule of the project, with the settings that the sidecar gives them all.
func (m *model) askForRule() error {
	t, ok := m.detail.target.(nodesTarget)
	if !ok {
		return errors.New("a rule is made from nodes; mark some under Entities")
	}
	var moved []string
	for _, c := range m.session.Shared(t.nodes) {
		moved = append(moved, c.Key+"="+c.Value)
	}
	about := "They share nothing in the sidecar, so the rule starts empty."
	if moved != nil {
		about = "These move from the sidecar to the rule: " + strings.Join(moved, ", ") + "."
	}

	start := joinGlobs(declared.GlobsFor(m.session.Level.Authored, t.nodes))
	if start == "" {
		about = "No short pattern matches just these; type one. " + about
	}
	d := m.askForGlob("A rule for "+t.name(), start, func(typed string) error {
		t, ok := m.detail.target.(nodesTarget) // a reload may have numbered the nodes anew
		if !ok {
			return errGone
		}
		var rule edit.Address
		what := fmt.Sprintf("Made the rule %s with %s", typed, text.Count(len(moved), "setting"))
		err := m.reporting(what, func() (err error) {
			rule, err = m.session.MakeRule(m.ctx, what, t.nodes, splitGlobs(typed))
			return err
		})
		if err == nil {
			clear(m.tree.marked)
			m.showItem(declared.NameOf(rule))
		}
		return err
	})
	d.about = about + " The rule is for every scene of the project."
	return nil
}

// askForGlob asks for the globs of a rule, and counts the nodes that they match as they are typed.
func (m *model) askForGlob(title, start string, done func(string) error) *dialog {
	about := "A glob on the path, such as Props/*, or without a slash on the name."
	d := m.ask(title, about, start, func(typed string) error {
		if strings.TrimSpace(typed) == "" {
			return errors.New("type a glob, such as Props/*")
		}
		return done(strings.TrimSpace(typed))
	})
	var counted, line string // a frame is drawn far more often than the text changes
	d.caption = func(typed string, _ int) string {
		if typed != counted || line == "" {
			counted, line = typed, m.countMatches(splitGlobs(typed))
		}
		return line
	}
	return d
}

func (m *model) countMatches(globs []string) string {
	nodes := declared.Matching(m.session.Level.Authored, globs...)
	line := "matches " + text.Count(len(nodes), "node")
	if t, ok := m.detail.target.(nodesTarget); ok {
		others := 0
		for _, node := range nodes {
			if _, isChosen := slices.BinarySearch(t.nodes, node); !isChosen {
				others++
			}
		}
		if missed := len(t.nodes) - (len(nodes) - others); missed > 0 {
			line += fmt.Sprintf(", misses %d", missed)
		}
		if others > 0 {
			line += fmt.Sprintf(", %d not marked", others)
		}
	}
	return line
}

// joinGlobs writes one glob as it is, and several as a list.
func joinGlobs(globs []string) string {
	if len(globs) <= 1 {
		return strings.Join(globs, "")
	}
	return spellNames(globs)
}

func splitGlobs(typed string) (globs []string) {
	// A glob may start with a bracket too, but a list of them has a comma.
	if strings.HasPrefix(typed, "[") && strings.Contains(typed, ",") {
		v, _ := edit.Decode(&nameList, typed)
		for _, glob := range edit.PartsOf(&nameList, v) {
			globs = append(globs, fmt.Sprint(glob))
		}
	}
	if globs == nil {
		return []string{typed}
	}
	return globs
}
