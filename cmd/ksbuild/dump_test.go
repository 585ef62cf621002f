package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// dump loads a scene as a server does, and prints its entities by path. Defaults are
// left out, physics is shown where it differs from the room's, and numbers are rounded.
//
//	-ids        show IDs
//	-room NAME  resolve in this room, not in the first
//	-header     show the groups, filters, materials, rooms and table sizes first
func dump(ts *testscript.TestScript, args []string) {
	flags := flag.NewFlagSet("dump", flag.ContinueOnError)
	withIDs, roomName, header := flags.Bool("ids", false, ""), flags.String("room", "", ""), flags.Bool("header", false, "")
	ts.Check(flags.Parse(args))
	s, err := sceneconfig.Load(ts.MkAbs(flags.Arg(0)))
	ts.Check(err)
	room, out := &s.Rooms[0], ts.Stdout()
	if *roomName != "" {
		if room = s.Room(*roomName); room == nil {
			ts.Fatalf("no room %q", *roomName)
		}
	}
	if *header {
		fmt.Fprint(out, headerText(s))
	}
	byPath := func(a, b sceneconfig.Entity) int { return strings.Compare(a.Path, b.Path) }
	for _, e := range slices.SortedStableFunc(slices.Values(s.Entities), byPath) {
		line := plain(e.Path)
		if *withIDs {
			line += fmt.Sprintf(" id=%d", e.ID)
		}
		if e.Parent != 0 {
			line += " parent=" + plain(s.Entity(e.Parent).Path)
		}
		fmt.Fprintln(out, line+pose(e.Position, e.Rotation, e.Scale)+changes(s.PhysicsOf(&e, room), room.Physics, "physics.")+
			changes(s.PrecisionOf(&e, room), room.Precision, "precision."))
		if e.Body != nil {
			usual := sceneconfig.Body{Type: e.Body.Type, InertiaRotation: [4]float32{0, 0, 0, 1}, GravityFactor: 1, CollisionDetection: "discrete"}
			fmt.Fprintf(out, "  body %s%s\n", e.Body.Type, changes(*e.Body, usual, ""))
		}
		for _, c := range e.Colliders {
			fmt.Fprintln(out, "  "+shapeText(s, s.Shapes[c.Shape])+colliderText(s, &c, room))
		}
		for _, script := range e.Scripts {
			fmt.Fprintf(out, "  script %s %s\n", script.Type, script.Properties)
		}
		if e.Network != sceneconfig.None {
			fmt.Fprintln(out, "  network", compact(s.Network[e.Network]))
		}
		if e.Gravity != nil {
			fmt.Fprintln(out, "  gravity", compact(e.Gravity))
		}
		if e.Curve != nil {
			fmt.Fprintln(out, "  curve", compact(e.Curve))
		}
		if e.Marker != "" {
			fmt.Fprintln(out, "  marker", e.Marker)
		}
	}
	for _, j := range s.Joints {
		fmt.Fprintf(out, "joint %s collide=%v\n", j.Path, j.Collide)
		for side, id := range j.Entities {
			path := "(world)"
			if id != 0 {
				path = s.Entity(id).Path
			}
			fmt.Fprintln(out, "  on "+path+pose(j.Frames[side].Position, j.Frames[side].Rotation, [3]float32{1, 1, 1}))
		}
		fmt.Fprintln(out, "  limits", compact(j.Limits), "drives", compact(j.Drives))
	}
}

func entityID(ts *testscript.TestScript, args []string) {
	s, err := sceneconfig.Load(ts.MkAbs(args[0]))
	ts.Check(err)
	i := slices.IndexFunc(s.Entities, func(e sceneconfig.Entity) bool { return e.Path == args[1] })
	if i < 0 {
		ts.Fatalf("no entity %q", args[1])
	}
	ts.Setenv(args[2], fmt.Sprint(s.Entities[i].ID))
}

func headerText(s *sceneconfig.Scene) string {
	text := fmt.Sprintf("scene %s coordinates=%s groups=%v shapes=%d meshes=%d\n", s.Name, s.Coordinates, s.Groups, len(s.Shapes), len(s.Meshes))
	for _, f := range s.Filters {
		text += fmt.Sprintf("filter %s group=%#x collide=%#x notify=%#x\n", f.Name, f.Group, f.Collide, f.Notify)
	}
	for _, m := range s.Materials {
		text += "material " + m.Name + changes(m, sceneconfig.Material{Name: m.Name}, "") + "\n"
	}
	for _, r := range s.Rooms {
		text += fmt.Sprintf("room %s filter=%s material=%s%s\n  physics%s\n  precision%s\n", r.Name, s.Filters[r.Filter].Name, s.Materials[r.Material].Name,
			field("gravity", r.Gravity, nil)+field("solver", r.Solver, "")+field("bounceThreshold", r.BounceThreshold, nil)+field("backFaceQueries", r.BackFaceQueries, false)+
				field("adaptiveForce", r.AdaptiveForce, false)+field("enhancedDeterminism", r.EnhancedDeterminism, false),
			changes(r.Physics, sceneconfig.Physics{}, ""), changes(r.Precision, sceneconfig.Precision{}, ""))
	}
	return text
}

// shapeText gives a mesh as its counts, its bounds and its signed volume, which shows the winding.
func shapeText(s *sceneconfig.Scene, shape sceneconfig.Shape) string {
	text := string(shape.Type) + changes(shape, sceneconfig.Shape{Type: shape.Type, Mesh: shape.Mesh}, "")
	if shape.Mesh == sceneconfig.None {
		return text
	}
	m := s.Meshes[shape.Mesh]
	lo, hi, volume := vec.From32(m.Vertices[0]), vec.From32(m.Vertices[0]), 0.0
	for _, v := range m.Vertices {
		lo, hi = lo.Min(vec.From32(v)), hi.Max(vec.From32(v))
	}
	for _, t := range m.Triangles {
		volume += vec.From32(m.Vertices[t[0]]).Dot(vec.From32(m.Vertices[t[1]]).Cross(vec.From32(m.Vertices[t[2]]))) / 6
	}
	return fmt.Sprintf("%s %dv %dt %s..%s volume=%s", text, len(m.Vertices), len(m.Triangles), show(lo.To32()), show(hi.To32()), show(float32(volume)))
}

func colliderText(s *sceneconfig.Scene, c *sceneconfig.Collider, room *sceneconfig.Room) string {
	usual := *c
	usual.Name, usual.ContactOffset, usual.Trigger, usual.Simulation, usual.Query = "", -1, false, true, true
	return pose(c.Position, c.Rotation, c.Scale) + changes(*c, usual, "") +
		field("filter", s.FilterOf(c, room).Name, "default") + field("material", s.MaterialOf(c, room).Name, "default")
}

func pose(position [3]float32, rotation [4]float32, scale [3]float32) string {
	return field("t", position, [3]float32{}) + field("r", rotation, [4]float32{0, 0, 0, 1}) + field("s", scale, [3]float32{1, 1, 1})
}

// changes lists the fields in which two structs of one type differ.
func changes(got, usual any, prefix string) (text string) {
	g, u := reflect.ValueOf(got), reflect.ValueOf(usual)
	for i := range g.NumField() {
		name, _, _ := strings.Cut(g.Type().Field(i).Tag.Get("json"), ",")
		text += field(prefix+name, g.Field(i).Interface(), u.Field(i).Interface())
	}
	return text
}

func field(name string, got, usual any) string {
	if show(got) == show(usual) {
		return ""
	}
	return " " + name + "=" + show(got)
}

func show(value any) string {
	switch v := reflect.ValueOf(value); v.Kind() {
	case reflect.Float32:
		if math.Abs(v.Float()) < 1e-5 {
			return "0"
		}
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', 4, 64), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	case reflect.Array, reflect.Slice:
		parts := make([]string, v.Len())
		for i := range parts {
			parts[i] = show(v.Index(i).Interface())
		}
		return strings.Join(parts, ",")
	case reflect.Pointer:
		if !v.IsNil() {
			return show(v.Elem().Interface())
		}
	}
	return plain(fmt.Sprint(value))
}

// plain quotes text that holds control characters.
func plain(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

func compact(v any) string {
	data, _ := json.Marshal(v)
	return strings.ReplaceAll(string(data), `"`, "")
}
