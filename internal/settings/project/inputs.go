package project

import (
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// use is a control's part in a binding.
type use struct{ binding, role, context string }

func readInputs(file keys.Set, diags *diag.List) (inputs []sceneconfig.Input) {
	ids, uses := map[string]string{}, map[string][]use{}
	for _, record := range file.Records(keys.Inputs, diags) {
		s, input := record.Settings, sceneconfig.Input{Name: record.Name}
		Fill(&input, s.Plain(keys.InputDef, true))
		inputs = append(inputs, input)
		// A type that was refused would pass for a button, so the checks that need the type wait.
		typed := !record.Failed || s.Get(keys.InputType) != nil
		if id := fmt.Sprint(input.Type, input.ID); s.Get(keys.InputID) == nil && !record.Failed {
			diags.Add(diag.MissingKey, record.Place(), "the input %q has no id", record.Name).Fix("add an `id`; clients and the server agree on inputs by it")
		} else if other, taken := ids[id]; taken && typed && s.Get(keys.InputID) != nil {
			diags.Add(diag.InputConflict, s.Get(keys.InputID).Place(), "%q and %q are both the %s %d", other, record.Name, input.Type, input.ID).Fix("give one of them another id")
		} else if typed && s.Get(keys.InputID) != nil {
			ids[id] = record.Name
		}
		bound := false
		for i := range s {
			role := &s[i]
			if role.Key.Type.Elem == nil {
				continue
			}
			if bound = bound || len(s.Words(role.Key)) > 0; typed && !slices.Contains(keys.InputControls[input.Type], role.Key.Name) {
				diags.Add(diag.UnknownKey, role.Place(), "an input of the type %s has no %s", input.Type, role.Key.Name).Fix("use %s, or change the type", text.Or(keys.InputControls[input.Type]))
			}
			for _, control := range s.Words(role.Key) {
				name, this := strings.ToLower(strings.TrimSpace(control)), use{record.Name, role.Key.Name, input.Context}
				if j := slices.IndexFunc(uses[name], this.meets); j >= 0 {
					diags.Add(diag.InputConflict, role.Place(), "%q is bound to %s.%s and to %s.%s", control, uses[name][j].binding, uses[name][j].role, this.binding, this.role)
				}
				uses[name] = append(uses[name], this)
			}
		}
		if !bound && !record.Failed {
			diags.Add(diag.MissingKey, record.Place(), "the input %q has no control", record.Name).Fix("add %s", text.Or(keys.InputControls[input.Type]))
		}
	}
	return inputs
}

func (u use) meets(other use) bool {
	return u.context == other.context || u.context == "" || other.context == ""
}
