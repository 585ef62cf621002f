package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
	"github.com/sahilm/fuzzy"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
)

// dialog asks for one value: as text, from a list, or as a checklist. It stays
// open, with the reason, while the value is refused.
type dialog struct {
	title, about string
	input        textinput.Model
	list
	items   []item // nil for text
	shown   []int  // indexes of the items that match the input
	end     int    // the place in shown after the last item on the screen
	checks  bool
	fresh   bool // the text is selected
	problem string
	// gauge, if set, draws where the typed number is in its range.
	gauge func(typed string, width int) string
	// step, if set, returns the number after or before the typed one.
	step func(typed string, direction float64) string
	// done gets the text, the item's value, or the values of the checked items.
	done func(values []string) error
}

type item struct {
	label, value string
	checked      bool
}

func newInput(prompt, value string) textinput.Model {
	input := textinput.New()
	input.Prompt = prompt
	input.SetStyles(textinput.Styles{})
	input.SetValue(value)
	input.Focus()
	return input
}

func (m *model) ask(title, about, value string, done func(string) error) *dialog {
	m.dialog = &dialog{title: title, about: about, input: newInput(" > ", value), done: func(values []string) error { return done(values[0]) }}
	m.dialog.fresh = value != ""
	return m.dialog
}

func (m *model) pick(title string, items []item, current string, done func(string) error) {
	d := m.ask(title, "", "", done)
	d.items, d.input.Prompt = append([]item{}, items...), " / "
	d.filter()
	d.at = max(0, slices.IndexFunc(items, func(i item) bool { return i.label == current || i.value == current }))
}

func (m *model) check(title string, items []item, done func([]string) error) {
	m.dialog = &dialog{title: title, items: append([]item{}, items...), checks: true, done: done, input: newInput("", "")}
	m.dialog.filter()
}

func (d *dialog) filter() {
	d.shown, d.list, d.end = d.shown[:0], list{}, 0
	labels := make([]string, len(d.items))
	for i := range d.items {
		if labels[i] = text.Safe(d.items[i].label); d.input.Value() == "" {
			d.shown = append(d.shown, i)
		}
	}
	for _, match := range fuzzy.Find(d.input.Value(), labels) {
		d.shown = append(d.shown, match.Index)
	}
}

func (m *model) updateDialog(msg tea.Msg) {
	d, name := m.dialog, ""
	if key, ok := msg.(tea.KeyPressMsg); ok {
		name = key.String()
	}
	a := actionOf(name)
	typing := len(name) == 1 && !d.checks // j and k are letters there
	switch {
	case a == back, name == "ctrl+c":
		m.dialog = nil
	case a == choose:
		m.submit()
	case d.checks && a == mark && len(d.shown) > 0:
		d.items[d.at].checked = !d.items[d.at].checked
	case d.items != nil && !typing && d.move(a, len(d.shown), m.page()-2), d.checks:
	case d.step != nil && (name == "up" || name == "down"):
		d.input.SetValue(d.step(d.input.Value(), map[string]float64{"up": 1, "down": -1}[name]))
		d.input.CursorEnd()
		d.problem = ""
	default:
		if key, isKey := msg.(tea.KeyPressMsg); d.fresh && (!isKey || key.Text != "") {
			d.input.SetValue("") // typing replaces the old value
		}
		d.input, _ = d.input.Update(msg)
		if d.problem, d.fresh = "", false; d.items != nil {
			d.filter()
		}
	}
}

func (m *model) submit() {
	d := m.dialog
	values := []string{d.input.Value()}
	switch {
	case d.checks:
		values = nil
		for _, item := range d.items {
			if item.checked {
				values = append(values, item.value)
			}
		}
	case d.items != nil && len(d.shown) == 0:
		return
	case d.items != nil:
		values[0] = d.items[d.shown[d.at]].value
	}
	if err := d.done(values); err != nil {
		d.problem, d.fresh = err.Error(), d.items == nil
	} else if m.dialog == d { // else done has opened the next one
		m.dialog = nil
	}
}

func (m *model) dialogView(width, height int) []string {
	d, inner := m.dialog, width-2
	var lines, below []string
	if d.input.SetWidth(inner - 5); d.fresh {
		lines = []string{d.input.Prompt + m.theme.cursor.Render(text.Safe(d.input.Value()))}
	} else if !d.checks {
		lines = []string{d.input.View()}
	}
	if d.gauge != nil {
		lines = append(lines, "   "+d.gauge(d.input.Value(), inner-6))
	}
	if d.problem != "" {
		for _, line := range wrap("✗ "+d.problem, inner-2, 5) {
			below = append(below, " "+m.theme.severity[diag.Error].Render(line))
		}
	}
	if d.about != "" {
		below = append(below, "")
		for _, line := range wrap(d.about, inner-2, 6) {
			below = append(below, " "+m.theme.dim.Render(line))
		}
	}
	if d.items != nil && len(d.shown) == 0 {
		lines = append(lines, m.theme.dim.Render(" Nothing to choose"))
	}
	var at int
	for at, d.end = d.window(len(d.shown), height-2-len(lines)-len(below)); at < d.end; at++ {
		item := &d.items[d.shown[at]]
		line := " " + text.Safe(item.label)
		if d.checks {
			line = " " + checkbox(item.checked) + line
		}
		if at == d.at {
			line = m.theme.selected(line, inner, true)
		}
		lines = append(lines, line)
	}
	return m.theme.frame(text.Safe(d.title), append(lines, below...), width, height, true)
}

func (d *dialog) hints() string {
	parts := []string{"enter accept", "esc cancel"}
	switch {
	case d.checks:
		parts = append(parts, "space toggle")
	case d.items != nil:
		parts = append(parts, "type to filter")
	case d.step != nil:
		parts = append(parts, "up/down step")
	}
	return strings.Join(parts, "  ")
}
