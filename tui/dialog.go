package tui

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"
)

// dialog asks for one value: as text, from a list, or as a checklist. It stays
// open, with the reason, while the value is refused.
type dialog struct {
	kind         dialogKind
	title, about string
	input        textinput.Model
	isFresh      bool // the text is selected
	problem      string
	outdated     error // unless nil, the reason why it accepts nothing any more

	list
	items    []item // of a list or a checklist
	shown    []item // those that match the input, or the completions of text
	firstRow int    // the line of the pane that the first of them is on
	end      int    // the place in shown after the last one on the screen
	hasMoved bool   // among the completions

	// complete, if set, returns what typed text may become.
	complete func(typed string) []item
	// caption, if set, draws a line below the typed text.
	caption func(typed string, width int) string
	// step, if set, returns the number after or before the typed one.
	step func(typed string, direction float64) string
	// done gets the text, the item's value, or the values of the checked items.
	done func(values []string) error
}

type dialogKind int

const (
	textDialog dialogKind = iota
	pickDialog
	checkDialog
)

type item struct {
	label, value string
	about        string
	checked      bool
	isExclusive  bool // it cannot be checked beside others
	isPartial    bool // a completion after which there is more to type
}

func itemsOf(values ...string) (items []item) {
	for _, v := range values {
		items = append(items, item{label: v, value: v})
	}
	return items
}

// filtered returns the items that have every word of a query, best first.
func filtered(items []item, query string) []item {
	words := strings.Fields(strings.ToLower(query))
	var found ranking[item]
	for _, it := range items {
		worst := isWhole
		for _, word := range words {
			worst = max(worst, closenessOf(word, it.label))
		}
		if strings.EqualFold(query, it.label) || strings.EqualFold(query, it.value) {
			worst = isWhole
		}
		found.add(it, worst)
	}
	return found.best()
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
	m.dialog = &dialog{title: title, about: about, input: newInput(" > ", value), isFresh: value != ""}
	m.dialog.done = func(values []string) error { return done(values[0]) }
	return m.dialog
}

func (m *model) pick(title string, items []item, current string, done func(string) error) *dialog {
	d := m.ask(title, "", "", done)
	d.kind, d.items, d.input.Prompt = pickDialog, items, " / "
	d.refilter()
	d.at = max(0, slices.IndexFunc(items, func(i item) bool { return i.label == current || i.value == current }))
	return d
}

func (m *model) check(title string, items []item, done func([]string) error) *dialog {
	m.dialog = &dialog{kind: checkDialog, title: title, shown: items, done: done, input: newInput("", "")}
	return m.dialog
}

// refilter follows a change of the typed text.
func (d *dialog) refilter() {
	d.list, d.end, d.hasMoved = list{}, 0, false
	if d.kind == pickDialog {
		d.shown = filtered(d.items, d.input.Value())
	} else if d.complete != nil {
		d.shown = d.complete(d.input.Value())
	}
}

// outdate makes a dialog, which may be nil, refuse whatever is entered. If it closed instead,
// the letters that the user is typing would be taken for commands.
func (d *dialog) outdate(reason error) {
	if d != nil && d.outdated == nil {
		d.outdated = reason
	}
}

func (d *dialog) setText(s string) {
	d.input.SetValue(s)
	d.input.CursorEnd()
	d.problem, d.isFresh = "", false
	d.refilter()
}

func (d *dialog) toggleItem() {
	chosen := &d.shown[d.at]
	chosen.checked = !chosen.checked
	for i := range d.shown {
		if other := &d.shown[i]; other != chosen && (other.isExclusive || chosen.isExclusive) {
			other.checked = false
		}
	}
}

func (m *model) updateDialog(msg tea.Msg) {
	d := m.dialog
	key, isKey := msg.(tea.KeyPressMsg)
	a := actionOf(key.String())
	isTyping := !isKey || key.Text != "" && d.kind != checkDialog // j and k are letters there
	isListKey := a == up || a == down || a == pageUp || a == pageDown || d.kind != textDialog
	switch {
	case isTyping && d.kind == checkDialog:
	case isTyping:
		if d.isFresh {
			d.input.SetValue("") // typing replaces the old value
		}
		d.typeIn(msg)
	case a == back, key.String() == "ctrl+c":
		m.dialog = nil
	case a == choose:
		m.submit()
	case a == otherPane && d.complete != nil && len(d.shown) > 0:
		d.setText(d.shown[d.at].value)
	case a == mark && len(d.shown) > 0:
		d.toggleItem()
	case d.step != nil && key.Code == tea.KeyUp:
		d.setText(d.step(d.input.Value(), 1))
	case d.step != nil && key.Code == tea.KeyDown:
		d.setText(d.step(d.input.Value(), -1))
	case isListKey && key.String() != "ctrl+u" && d.move(a, len(d.shown), m.page()-2):
		d.hasMoved = true
	case d.kind != checkDialog:
		d.typeIn(msg)
	}
}

func (d *dialog) typeIn(msg tea.Msg) {
	before := d.input.Value()
	d.input, _ = d.input.Update(msg)
	d.problem, d.isFresh = "", false
	if d.input.Value() != before {
		d.refilter()
	}
}

func (m *model) submit() {
	d := m.dialog
	values := []string{d.input.Value()}
	switch {
	case d.outdated != nil:
		return
	case d.kind == checkDialog:
		values = nil
		for _, it := range d.shown {
			if it.checked {
				values = append(values, it.value)
			}
		}
	case len(d.shown) == 0 && d.kind == pickDialog:
		return
	case len(d.shown) == 0:
	case d.shown[d.at].isPartial:
		d.setText(d.shown[d.at].value)
		return
	case d.kind == pickDialog || d.hasMoved: // a completion is taken only if it was chosen
		values[0] = d.shown[d.at].value
	}
	if err := d.done(values); err != nil {
		d.problem = err.Error()
		d.isFresh = d.kind == textDialog && d.complete == nil
	} else if m.dialog == d { // else done has opened the next one
		m.dialog = nil
	}
}
