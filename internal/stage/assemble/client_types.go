package assemble

import (
	"slices"
	"strings"

	"ksbuild/sceneconfig"
)

// keepSharedTypes leaves the scripts' shared properties, and the structs, enums and scripts that those name.
func keepSharedTypes(header *sceneconfig.Header) {
	isPrivate := func(p sceneconfig.Property) bool { return !p.Shared }
	byName := map[string]*sceneconfig.ScriptType{}
	var pending []string
	for i := range header.ScriptTypes {
		t := &header.ScriptTypes[i]
		byName[t.Name] = t
		if t.Kind == structKind { // a shared value is shared whole
			continue
		}
		t.Properties = slices.DeleteFunc(t.Properties, isPrivate)
		if len(t.Properties) > 0 {
			pending = append(pending, t.Name)
		}
	}

	needed := map[string]bool{}
	for i := 0; i < len(pending); i++ {
		name := strings.TrimRight(pending[i], "[]")
		if t := byName[name]; t != nil && !needed[name] {
			pending = append(pending, t.Base)
			for _, property := range t.Properties {
				pending = append(pending, property.Type)
			}
		}
		needed[name] = true
	}
	isUnusedType := func(t sceneconfig.ScriptType) bool { return !needed[t.Name] }
	header.ScriptTypes = slices.DeleteFunc(header.ScriptTypes, isUnusedType)
	header.Enums = slices.DeleteFunc(header.Enums, func(e sceneconfig.Enum) bool { return !needed[e.Name] })
}
