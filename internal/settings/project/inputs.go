package project

import (
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// use is a control's part in a binding.
type use struct{ binding, role, context string }

// inputID is an input's ID, which is unique among those of its type.
type inputID struct {
	inputType string
	id        uint32
}

// inputChecker finds the bindings that clash.
type inputChecker struct {
	diags *diag.List
	names map[inputID]string
	uses  map[string][]use // by control, in lower case
}

func readInputs(file keys.Set, diags *diag.List) (inputs []sceneconfig.Input) {
	checker := inputChecker{diags: diags, names: map[inputID]string{}, uses: map[string][]use{}}
	for _, record := range file.Records(keys.Inputs, diags) {
		input := sceneconfig.Input{Name: record.Name}
		Fill(&input, record.Settings.Plain(keys.InputDef, true))
		inputs = append(inputs, input)
		checker.checkID(&record, &input)
		checker.checkControls(&record, &input)
	}
	return inputs
}

// hasKnownType is false where the type may have been refused, and would then pass for a button.
func hasKnownType(input *keys.Record) bool {
	return !input.Failed || input.Settings.Get(keys.InputType) != nil
}

func (c *inputChecker) checkID(record *keys.Record, input *sceneconfig.Input) {
	at := record.Settings.Get(keys.InputID)
	if at == nil && !record.Failed {
		c.diags.Add(diag.MissingKey, record.Place(), "the input %q has no id", input.Name).
			Fix("add an `id`; clients and the server agree on inputs by it")
	}
	if at == nil || !hasKnownType(record) {
		return
	}
	id := inputID{input.Type, input.ID}
	if other, isTaken := c.names[id]; isTaken {
		c.diags.Add(diag.InputConflict, at.Place(), "%q and %q are both the %s %d",
			other, input.Name, input.Type, input.ID).
			Fix("give one of them another id")
		return
	}
	c.names[id] = input.Name
}

func (c *inputChecker) checkControls(record *keys.Record, input *sceneconfig.Input) {
	roles := keys.InputControls[input.Type]
	isBound := false
	for _, role := range record.Settings {
		if listsControls := role.Key.Type.Elem != nil; !listsControls {
			continue
		}
		if hasKnownType(record) && !slices.Contains(roles, role.Key.Name) {
			c.diags.Add(diag.UnknownKey, role.Place(), "an input of the type %s has no %s", input.Type, role.Key.Name).
				Fix("use %s, or change the type", text.Or(roles))
		}
		for _, control := range record.Settings.Words(role.Key) {
			isBound = true
			c.bind(control, use{input.Name, role.Key.Name, input.Context}, role.Place())
		}
	}
	if !isBound && !record.Failed {
		c.diags.Add(diag.MissingKey, record.Place(), "the input %q has no control", input.Name).
			Fix("add %s", text.Or(roles))
	}
}

func (c *inputChecker) bind(control string, this use, at diag.Place) {
	name := strings.ToLower(strings.TrimSpace(control))
	if i := slices.IndexFunc(c.uses[name], this.meets); i >= 0 {
		other := c.uses[name][i]
		c.diags.Add(diag.InputConflict, at, "%q is bound to %s.%s and to %s.%s",
			control, other.binding, other.role, this.binding, this.role)
	}
	c.uses[name] = append(c.uses[name], this)
}

func (u use) meets(other use) bool {
	return u.context == other.context || u.context == "" || other.context == ""
}
