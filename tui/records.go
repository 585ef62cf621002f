package tui

import (
	"errors"
	"fmt"
	"strconv"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/declared"
	"ksbuild/internal/tool/edit"
)

func (m *model) removeRecord(it *declared.Item) error {
	if !it.IsRecord() {
		return errors.New("choose one of its members to remove")
	}
	change := edit.ProjectChange{At: it.At, Change: edit.Change{Unset: true}}
	err := m.applyToProject("Removed the "+it.Title(), change)
	if _, isRefused := errors.AsType[*edit.Refused](err); isRefused {
		return fmt.Errorf("the %s is in use. Without it, %w", it.Title(), err)
	}
	return err
}

// moveRecord swaps a record with the one before (-1) or after (1), and the cursor follows it.
func (m *model) moveRecord(it *declared.Item, by int) error {
	if !it.IsRecord() || it.Section.Shape != keys.Listed {
		return errors.New("only rules and surfaces have an order")
	}
	at, _ := strconv.Atoi(it.At[0].Name)
	err := m.applyToProject("Moved the "+it.Title(), edit.ProjectChange{At: it.At, Move: by})
	if err == nil {
		m.showItem(declared.NameOf(edit.Address{}.In(it.Section, strconv.Itoa(at+by))))
	}
	return err
}

func (m *model) askToRename(it *declared.Item) error {
	switch {
	case it.Section == keys.Groups:
		return errors.New("to rename a group, press enter on it")
	case !it.IsRecord():
		return errors.New("choose one of its members to rename")
	case it.Section.Shape == keys.Listed || it.Section == keys.Pools:
		return fmt.Errorf("%s has no name of its own", withArticle(declared.Noun(it.Section)))
	}
	above := it.At[:len(it.At)-1]
	about := "Its uses in the project and in this level's sidecar change with it. Other levels and your code do not."
	m.askForName("A new name for "+it.Title(), about, above, it.Section, it.Label, func(name string) error {
		err := m.rename(it.At, name)
		if err == nil {
			m.showItem(declared.NameOf(above.In(it.Section, name)))
		}
		return err
	})
	return nil
}

func (m *model) rename(at edit.Address, name string) error {
	last := at[len(at)-1]
	what := fmt.Sprintf("Renamed the %s %s to %s", declared.Noun(last.Section), last.Name, name)
	err := m.reporting(what, func() error { return m.session.Rename(m.ctx, what, at, name) })
	if refused, ok := errors.AsType[*edit.Refused](err); ok {
		return fmt.Errorf("%s would have an error: %w", fileNames([]string{refused.Problems[0].File}), err)
	}
	return err
}

// askForRecord offers every declaration of the project, to go to.
func (m *model) askForRecord() {
	var offered []item
	var offer func(items []declared.Item)
	offer = func(items []declared.Item) {
		for _, it := range items {
			label := it.Label
			if it.IsRecord() {
				label = it.Title()
			}
			offered = append(offered, item{label: label, value: it.Name()})
			offer(it.Below)
		}
	}
	offer(m.outline().items)
	m.pick("Go to", offered, "", func(name string) error {
		m.showItem(name)
		return nil
	})
}
