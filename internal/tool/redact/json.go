package redact

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

// object is a JSON object. Numbers keep their text.
type object = map[string]any

// decode returns nil for what is not JSON.
func decode(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

// at returns the value at a path of keys, or nil.
func at(value any, path ...string) any {
	for _, key := range path {
		value = members(value)[key]
	}
	return value
}

func members(value any) object {
	o, _ := value.(object)
	return o
}

func list(value any) []any {
	items, _ := value.([]any)
	return items
}

// objects visits the items of a list that are objects.
func objects(value any) iter.Seq2[int, object] {
	return func(yield func(int, object) bool) {
		for i, item := range list(value) {
			if o := members(item); o != nil && !yield(i, o) {
				return
			}
		}
	}
}

// whole returns an index or a size, which may be written as 1.0. It is -1 for anything else.
func whole(value any) int64 {
	text, _ := value.(json.Number)
	number, err := text.Float64()
	if err != nil || number < 0 || number > 1<<40 {
		return -1
	}
	return int64(number)
}

// deleteItems removes items from the list under a key, and then the key if none is left: glTF has no empty lists.
func deleteItems(o object, key string, goes func(item any) bool) {
	items := list(o[key])
	if len(items) == 0 {
		return
	}
	if items = slices.DeleteFunc(items, goes); len(items) > 0 {
		o[key] = items
	} else {
		delete(o, key)
	}
}
