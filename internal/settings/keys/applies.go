package keys

import (
	"cmp"
	"slices"
)

// Subject is what a key is given to: a node, one of its colliders, or a room.
type Subject struct {
	Settings Set
	LeftOut  bool
	Body     string // a word of body.type, or "" if the node is no entity
	Shape    string // a word of collider.type, or "" for a collider that the node does not have
	HasShape bool   // the node has a mesh or a collider
	HasSkin  bool   // there is a skinned mesh at or below the node
	Hitbox   string // a word of hitbox.type, or "" if the node is no bone of a skin with hitboxes
}

// Condition returns why a key does nothing on a subject, or "" if it applies.
type Condition func(*Subject) string

// WhyIdle returns why k does nothing on a subject, or "" if it applies.
func (k *Key) WhyIdle(s *Subject) string {
	if s.LeftOut {
		inActiveGroup := k.Parent.OnLeftOut && s.Settings.Has(k.Parent)
		return unless(k.OnLeftOut || inActiveGroup, "the node is left out")
	}
	when := k.When
	if when == nil {
		when = k.Parent.When
	}
	if when == nil {
		return ""
	}
	return when(s)
}

// when sets where k, or each setting of the group k, applies.
func (k *Key) when(c Condition) *Key {
	k.When = c
	return k
}

func (k *Key) evenIfLeftOut() *Key {
	k.OnLeftOut = true
	return k
}

// whenSet makes the settings of a group apply only once one of them is set.
func (k *Key) whenSet(otherwise string) *Key {
	return k.when(func(s *Subject) string { return unless(s.Settings.Has(k), otherwise) })
}

// whenTyped makes the settings of a group apply only once its type is set.
func (k *Key) whenTyped() *Key {
	return k.when(func(s *Subject) string { return unless(s.Settings.Get(k.Short) != nil, k.Short.Path+" is not set") })
}

// forTypes makes k apply where its group has one of some types.
func (k *Key) forTypes(types ...string) {
	k.when(func(s *Subject) string {
		used := slices.Contains(types, s.Settings.Word(k.Parent.Short))
		return unless(used, k.Parent.Path+" is not set to a type that uses it")
	})
}

// forShapes makes k apply to colliders of some types.
func (k *Key) forShapes(types ...string) *Key {
	return k.when(func(s *Subject) string {
		if s.Shape == "" || slices.Contains(types, s.Shape) {
			return ""
		}
		return "the collider's type is " + s.Shape
	})
}

func unless(applies bool, why string) string {
	if applies {
		return ""
	}
	return why
}

func always(*Subject) string { return "" }

func isEntity(s *Subject) string { return unless(s.Body != "", "the node is not an entity") }

func isCharacter(s *Subject) string {
	return unless(s.Body == "character", "the node is not a character")
}

func moves(s *Subject) string {
	return unless(cmp.Or(s.Body, "static") != "static", "the node has no moving body; add `body: dynamic`")
}

// movesOrShatters is for mass, which the fragments of a static entity share.
func movesOrShatters(s *Subject) string {
	// Naming FracturePieces here would have Go declare it first, and change the order of the keys.
	pieces := Entity.Child("fracture").Short
	if s.Body != "" && s.Settings.Int(pieces) > 0 {
		return ""
	}
	return moves(s)
}

func collides(s *Subject) string {
	const why = "the node is not an entity and has no collider; a rule can reach the nodes below it"
	return unless(s.Body != "" || s.HasShape, why)
}
