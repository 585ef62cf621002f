package redact

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
)

// pointedItem finds the item in a target of KHR_animation_pointer.
var pointedItem = regexp.MustCompile(`^(?:/extensions/\w+)?/(\w+)/(\d+)/`)

// cutChannels removes the channels whose target is gone, their samplers, and the animations that have no other.
func (d *document) cutChannels(gone map[item]bool) {
	nodeList := list(d.root["nodes"])
	isGone := func(channel any) bool {
		pointer, _ := at(channel, "target", "extensions", "KHR_animation_pointer", "pointer").(string)
		if found := pointedItem.FindStringSubmatch(pointer); found != nil {
			return gone[item{table(found[1]), whole(json.Number(found[2]))}]
		}
		node := whole(at(channel, "target", "node"))
		if node < 0 || node >= int64(len(nodeList)) {
			return false
		}
		hasLostMesh := at(channel, "target", "path") == "weights" && at(nodeList[node], "mesh") == nil
		return gone[item{nodes, node}] || hasLostMesh
	}
	var kept []any
	// Clips are told apart by their index where they have no name, and by their order where they share one.
	laterNames := map[string]bool{}
	for _, value := range slices.Backward(list(d.root["animations"])) {
		animation := members(value)
		name, _ := animation["name"].(string)
		hasLostAll := false
		if slices.ContainsFunc(list(animation["channels"]), isGone) {
			deleteItems(animation, "channels", isGone)
			d.cutSamplers(animation)
			hasLostAll = animation["channels"] == nil
		}
		switch {
		case !hasLostAll:
			laterNames[name] = true
			kept = append(kept, value)
		case laterNames[name]:
			kept = append(kept, d.blankAnimation(name))
		case laterNames[""]:
			kept = append(kept, d.blankAnimation(""))
		}
	}
	slices.Reverse(kept)
	d.root["animations"] = kept
	if kept == nil {
		delete(d.root, "animations")
	}
}

// blankAnimation returns one that moves nothing.
func (d *document) blankAnimation(name string) object {
	times := d.add(accessors, decode(`{"componentType":5126,"type":"SCALAR","count":1,"min":[0],"max":[0]}`))
	animation := object{
		"channels": []any{object{"sampler": 0, "target": object{"path": "translation"}}},
		"samplers": []any{object{"input": times, "output": d.add(accessors, decode(blankPositions))}},
	}
	if name != "" {
		animation["name"] = name
	}
	return animation
}

// cutSamplers removes those that no channel uses.
func (d *document) cutSamplers(animation object) {
	used := map[int64]bool{}
	for _, channel := range objects(animation["channels"]) {
		used[whole(channel["sampler"])] = true
	}
	var kept []any
	renumbered := map[int64]int{}
	for i, sampler := range list(animation["samplers"]) {
		if used[int64(i)] {
			renumbered[int64(i)] = len(kept)
			kept = append(kept, sampler)
		} else {
			d.cut = appendReferences(d.cut, sampler, "")
		}
	}
	animation["samplers"] = kept
	for _, channel := range objects(animation["channels"]) {
		channel["sampler"] = json.Number(strconv.Itoa(renumbered[whole(channel["sampler"])]))
	}
}
