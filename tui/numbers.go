package tui

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/edit"
)

func isNumber(t *value.Type) bool { return t.Kind == value.Int || t.Kind == value.Float }

// hasEnds reports whether a type has a range that is narrower than its storage.
func hasEnds(t *value.Type) bool { return t.Limited && t.Max > t.Min && t.Max-t.Min < 1<<20 }

// step makes a number one step larger (1) or smaller (-1). Each of several nodes steps from its own value.
func (m *model) step(l line, direction float64) error {
	switch {
	case !isNumber(l.typ):
		return nil
	case l.row.isMixed():
		return m.stepEach(l.row, direction)
	case l.value == nil || l.row.isInvalid():
		return fmt.Errorf("%s has no value to step from; enter gives it one", partName(l.row, l.part))
	}
	return m.setter(l)(stepped(l.typ, edit.Spell(l.typ, l.value), direction))
}

func (m *model) stepEach(r *row, direction float64) error {
	var b edit.Batch
	without := 0
	for _, v := range r.variants {
		if v.Value == nil {
			without += len(v.nodes)
			continue
		}
		c := edit.Change{Key: r.Path, Value: stepped(r.Type, edit.Spell(r.Type, v.Value), direction)}
		b.Nodes = append(b.Nodes, edit.ForNodes(v.nodes, c)...)
	}
	way := "up"
	if direction < 0 {
		way = "down"
	}
	b.What = fmt.Sprintf("Stepped %s %s on %s, each from its own value", r.Path, way, text.Count(len(b.Nodes), "node"))
	if without > 0 {
		b.What += fmt.Sprintf("; %d without a value stayed so", without)
	}
	return m.apply(b)
}

// stepped returns the number after or before a typed one: by a resource range's
// step, a twentieth of the range, or the last digit but one.
func stepped(t *value.Type, typed string, direction float64) string {
	x, _ := strconv.ParseFloat(strings.TrimSpace(typed), 64) // what is no number steps from zero
	step := 1.0
	switch {
	case t.Steps.Smallest > 0:
		step = t.Steps.At(x + direction*t.Steps.Smallest/2)
	case t.Kind == value.Int:
	case hasEnds(t):
		step = (t.Max - t.Min) / 20
	case x == 0:
		step = 0.1
	default:
		step = math.Pow10(int(math.Floor(math.Log10(math.Abs(x)))) - 1)
	}
	digits := max(decimalsOf(x, 64), decimalsOf(step, 32))
	x += direction * step
	// Rounding drops the error of the sum, and no digit that the number had.
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'f', digits, 64), 64)
	if t.Limited {
		x = min(max(x, t.Min), t.Max)
	}
	if x == 0 {
		return "0" // and not -0
	}
	if t.Kind == value.Int {
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// decimalsOf returns how many digits a number has behind its point, as a float of some bits.
func decimalsOf(x float64, bits int) int {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, bits), ".")
	return len(decimals)
}

// gauge draws where a typed number is in its range.
func gauge(t *value.Type, typed string, width int) string {
	lo, hi := t.Format(t.Min), t.Format(t.Max)
	x, err := strconv.ParseFloat(strings.TrimSpace(typed), 64)
	bar := []rune(strings.Repeat("─", max(2, width-len(lo)-len(hi)-2)))
	if err == nil && x >= t.Min && x <= t.Max {
		bar[int((x-t.Min)/(t.Max-t.Min)*float64(len(bar)-1))] = '●'
	}
	return lo + " " + string(bar) + " " + hi
}
