package resolve

import (
	"math"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

func (r *resolver) checkNetwork(spec *Spec, diags *diag.List) {
	if !spec.Network {
		return
	}
	s := spec.Settings
	ids := checkSynced(s, keys.Synced, diags)
	if at := s.First(keys.Animation); at != nil {
		checkAnimation(s, at, ids, diags)
	}
	if s.Bool(keys.Permanent) {
		at := s.Get(keys.Permanent).Place()
		if spec.Body != "" && spec.Body != sceneconfig.Static {
			diags.Add(diag.NetworkConflict, at, "a permanent entity never moves, and this one is %s", spec.Body).Fix("remove network.permanent, or make the body static")
		}
		if s.Has(keys.Synced) || s.Has(keys.Animation) {
			diags.Add(diag.NetworkConflict, at, "a permanent entity is never synced, and this one has synced properties").Fix("remove network.permanent")
		}
	}
	components := []string{"body", "collider"}
	for _, c := range spec.Named {
		components = append(components, c.Name)
	}
	for _, script := range spec.Scripts {
		if !script.Hidden {
			components = append(components, script.Name)
		}
	}
	for _, name := range s.Names(keys.OwnedComponents.Each) {
		at := s.Find(keys.OwnedComponents.Each, name).Place()
		if script := r.Project.Scripts.Script(name); script != nil && script.Hidden {
			diags.Add(diag.NetworkConflict, at, "the script %s is hidden from ownership rules", name).Fix("remove the rule")
		} else if !slices.Contains(components, name) {
			diags.Add(diag.UnknownName, at, "the entity has no component %q", name).Fix("%s", text.Suggest(name, components, ""))
		}
	}
}

func (r *resolver) checkOwnedChildren(e *Entity) {
	n := &r.nodes[e.Node]
	for _, name := range e.Spec.Settings.Names(keys.OwnedChildren.Each) {
		if _, ok := r.Graph.ByPath(n.Path + "/" + name); !ok {
			var names []string
			for child := range r.Graph.Children(e.Node) {
				names = append(names, r.nodes[child].Name())
			}
			r.diags.Add(diag.UnknownNode, r.Place(e.Node, e.Spec.Settings.Find(keys.OwnedChildren.Each, name)), "the entity has no child %q", name).
				On(n.Path).Fix("%s", text.Suggest(name, names, "remove the rule"))
		}
	}
}

// checkRoomPredictors reports the settings that a room's predictors do not use.
func checkRoomPredictors(s keys.Set, diags *diag.List) {
	for _, predictor := range keys.Predictors.Children {
		kind := s.Word(predictor.Short)
		for _, k := range predictor.Children {
			if at := s.Get(k); at != nil && k != predictor.Short && !slices.Contains(keys.PredictorKeys[kind], k.Name) {
				diags.Add(diag.NoEffect, at.Place(), "%s has no effect on a predictor of the type %s", at.Path(), kind).Fix("remove it, or change the type")
			}
		}
	}
}

// syncedID is the ID of a synced property.
type syncedID struct {
	id   int64
	name string
}

// checkSynced checks a group of synced properties, and returns their IDs.
func checkSynced(settings keys.Set, group *keys.Key, diags *diag.List) (ids []syncedID) {
	key := group.Each.Child
	for _, name := range settings.Names(group.Each) {
		s := settings.Member(group.Each, name)
		id := s.Int(key("id"))
		if s.Get(key("id")) == nil {
			diags.Add(diag.MissingKey, s[0].Place(), "the synced property %q has no id", name).Fix("add an `id`; clients know properties by it")
		} else if i := slices.IndexFunc(ids, func(other syncedID) bool { return other.id == id }); i >= 0 {
			diags.Add(diag.PropertyID, s.Get(key("id")).Place(), "the synced properties %q and %q both have the ID %d", ids[i].name, name, id)
		} else {
			ids = append(ids, syncedID{id, name})
		}
		prediction, holds := s.Word(key("prediction")), s.Word(key("type"))
		if suits := keys.Predicts[prediction]; suits != "" && suits != holds && (suits != "float" || holds != "double") {
			diags.Add(diag.NetworkConflict, s.Get(key("prediction")).Place(), "the prediction %s suits a %s, and %q has the type %s", prediction, suits, name, holds).Fix("change the type or the prediction")
		} else if prediction == "wrapFloat" && s.Float(key("min")) >= s.Float(key("max")) {
			diags.Add(diag.NetworkConflict, s.Get(key("prediction")).Place(), "wrapFloat needs a min below a max, and %q has %g and %g", name, s.Float(key("min")), s.Float(key("max"))).Fix("set min and max")
		}
	}
	return ids
}

func checkAnimation(s keys.Set, at *keys.Setting, ids []syncedID, diags *diag.List) {
	if s.Int(keys.OwnerPermissions)&keys.PermitProperties == 0 {
		diags.Add(diag.NetworkConflict, at.Place(), "animation sync needs the owner permission PROPERTIES").Fix("add PROPERTIES to network.ownerPermissions")
	}
	parameters := s.Words(keys.AnimationParameters)
	start, count := s.Int(keys.AnimationStart), int64(len(parameters))
	if s.Bool(keys.AnimationSyncLayers) {
		count += s.Int(keys.AnimationLayers)
	}
	listed := map[string]int{}
	for _, name := range parameters {
		if listed[name]++; listed[name] == 2 {
			diags.Add(diag.DuplicateKey, s.Get(keys.AnimationParameters).Place(), "the animation parameter %q is listed twice", name)
		}
	}
	if start+count-1 > math.MaxUint32 {
		diags.Add(diag.PropertyID, at.Place(), "animation sync needs %d IDs from %d, which is past the largest", count, start).Fix("lower network.animation.startId")
	}
	for _, p := range ids {
		if p.id >= start && p.id < start+count {
			diags.Add(diag.PropertyID, s.Find(keys.Synced.Each.Short, p.name).Place(), "the synced property %q has the ID %d, and animation sync takes %d to %d", p.name, p.id, start, start+count-1).
				Fix("give it another ID, or change network.animation.startId")
		}
	}
}
