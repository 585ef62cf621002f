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
	synced := checkSynced(spec.Settings, keys.Synced, diags)
	if spec.Settings.Has(keys.Animation) {
		checkAnimation(spec.Settings, synced, diags)
	}
	if spec.Settings.Bool(keys.Permanent) {
		checkPermanent(spec, diags)
	}
	r.checkOwnedComponents(spec, diags)
}

func checkPermanent(spec *Spec, diags *diag.List) {
	at := spec.Settings.Get(keys.Permanent).Place()
	if spec.Body != "" && spec.Body != sceneconfig.Static {
		diags.Add(diag.NetworkConflict, at, "a permanent entity never moves, and this one is %s", spec.Body).
			Fix("remove network.permanent, or make the body static")
	}
	if spec.Settings.HasAny(keys.Synced, keys.Animation) {
		diags.Add(diag.NetworkConflict, at, "a permanent entity is never synced, and this one has synced properties").
			Fix("remove network.permanent")
	}
}

func (r *resolver) checkOwnedComponents(spec *Spec, diags *diag.List) {
	components := []string{"body", "collider"}
	for _, c := range spec.Named {
		components = append(components, c.Name)
	}
	for _, script := range spec.Scripts {
		if !script.Hidden {
			components = append(components, script.Name)
		}
	}
	for _, name := range spec.Settings.Names(keys.OwnedComponents.Each) {
		at := spec.Settings.Find(keys.OwnedComponents.Each, name).Place()
		script := r.declared.Project.Scripts.Script(name)
		switch {
		case script != nil && script.Hidden:
			diags.Add(diag.NetworkConflict, at, "the script %s is hidden from ownership rules", name).Fix("remove the rule")
		case !slices.Contains(components, name):
			diags.Add(diag.UnknownName, at, "the entity has no component %q", name).Fix("%s", text.Suggest(name, components, ""))
		}
	}
}

func (r *resolver) checkOwnedChildren(e *Entity) {
	for _, name := range e.Spec.Settings.Names(keys.OwnedChildren.Each) {
		if _, ok := r.Graph.ByPath(r.nodes[e.Node].Path + "/" + name); ok {
			continue
		}
		var children []string
		for child := range r.Graph.Children(e.Node) {
			children = append(children, r.nodes[child].Name())
		}
		rule := e.Spec.Settings.Find(keys.OwnedChildren.Each, name)
		r.reportSetting(diag.UnknownNode, e.Node, rule, "the entity has no child %q", name).
			Fix("%s", text.Suggest(name, children, "remove the rule"))
	}
}

// checkRoomPredictors reports the settings that a room's predictors do not use.
func checkRoomPredictors(settings keys.Set, diags *diag.List) {
	room := &keys.Subject{Settings: settings}
	for _, predictor := range keys.Predictors.Children {
		for _, k := range predictor.Children {
			if at := settings.Get(k); at != nil && k.WhyIdle(room) != "" {
				diags.Add(diag.NoEffect, at.Place(), "%s has no effect on a predictor of the type %s",
					at.Path(), settings.Word(predictor.Short)).Fix("remove it, or change the type")
			}
		}
	}
}

// syncedProperty is a synced property that has an ID.
type syncedProperty struct {
	id   int64
	name string
}

// checkSynced checks a group of synced properties, and returns those with an ID of their own.
func checkSynced(settings keys.Set, group *keys.Key, diags *diag.List) (synced []syncedProperty) {
	idKey := group.Each.Short
	for _, name := range settings.Names(group.Each) {
		property := settings.Member(group.Each, name)
		id := property.Int(idKey)
		rival := slices.IndexFunc(synced, func(other syncedProperty) bool { return other.id == id })
		switch at := property.Get(idKey); {
		case at == nil:
			diags.Add(diag.MissingKey, property[0].Place(), "the synced property %q has no id", name).
				Fix("add an `id`; clients know properties by it")
		case rival >= 0:
			diags.Add(diag.PropertyID, at.Place(), "the synced properties %q and %q both have the ID %d", synced[rival].name, name, id)
		default:
			synced = append(synced, syncedProperty{id, name})
		}
		checkPrediction(name, property, group.Each, diags)
	}
	return synced
}

func checkPrediction(name string, property keys.Set, table *keys.Key, diags *diag.List) {
	at := property.Get(table.Child("prediction"))
	if at == nil {
		return
	}
	prediction, holds := property.Word(at.Key), property.Word(table.Child("type"))
	low, high := property.Float(table.Child("min")), property.Float(table.Child("max"))
	wants := keys.Predicts[prediction]
	suits := wants == "" || wants == holds || wants == "float" && holds == "double"
	switch {
	case !suits:
		diags.Add(diag.NetworkConflict, at.Place(), "the prediction %s suits a %s, and %q has the type %s", prediction, wants, name, holds).
			Fix("make its type %s, or remove its `prediction`", wants)
	case prediction == "wrapFloat" && low >= high:
		diags.Add(diag.NetworkConflict, at.Place(), "wrapFloat needs a min below a max, and %q has %g and %g", name, low, high).
			Fix("give it the range that it wraps in, as in `min: 0, max: 360`")
	}
}

func checkAnimation(s keys.Set, synced []syncedProperty, diags *diag.List) {
	at := s.First(keys.Animation).Place()
	if s.Int(keys.OwnerPermissions)&keys.PermitProperties == 0 {
		diags.Add(diag.NetworkConflict, at, "animation sync needs the owner permission PROPERTIES").
			Fix("add PROPERTIES to network.ownerPermissions")
	}
	parameters := s.Words(keys.AnimationParameters)
	listed := map[string]int{}
	for _, name := range parameters {
		listed[name]++
		if listed[name] == 2 {
			diags.Add(diag.DuplicateKey, s.Get(keys.AnimationParameters).Place(), "the animation parameter %q is listed twice", name)
		}
	}
	count := int64(len(parameters))
	if s.Bool(keys.AnimationSyncLayers) {
		count += AnimationLayers(s)
	}
	first := s.Int(keys.AnimationStart)
	last := first + count - 1
	if last > math.MaxUint32 {
		diags.Add(diag.PropertyID, at, "animation sync needs %d IDs from %d, which is past the largest", count, first).
			Fix("lower network.animation.startId")
	}
	for _, p := range synced {
		if p.id >= first && p.id <= last {
			diags.Add(diag.PropertyID, s.Find(keys.Synced.Each.Short, p.name).Place(),
				"the synced property %q has the ID %d, and animation sync takes %d to %d", p.name, p.id, first, last).
				Fix("give it another ID, or change network.animation.startId")
		}
	}
}
