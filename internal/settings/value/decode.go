package value

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/tree"
)

// Problem is why a value was refused.
type Problem struct {
	Code          *diag.Code
	Node          *tree.Node // the value, or the part of it at fault
	Message, Hint string
	// Expected, unless nil, is the type that a value without a Hint should have had.
	Expected *Type
}

// Report adds the problem to diags, as one of the named setting in doc.
func (p *Problem) Report(doc *tree.Doc, name string, diags *diag.List) *diag.Diagnostic {
	place := doc.Place(p.Node)
	if p.Code == diag.UnknownKey || p.Code == diag.ReadOnly {
		place = doc.KeyPlace(p.Node)
	}
	d := diags.Add(p.Code, place, "%s: %s", name, p.Message)
	if p.Hint != "" {
		d.Hint = p.Hint
	} else if p.Expected != nil {
		d.Hint = p.Expected.advise(p.Node)
	}
	return d
}

// decoder collects every problem of one value.
type decoder struct{ problems []Problem }

// Decode reads n as a t. It accepts what editors and people write in place of
// the strict form: numbers as text, 0 and 1 for booleans, words in any case.
// The value is nil if one of the problems is an error.
func (t *Type) Decode(n *tree.Node) (any, []Problem) {
	var d decoder
	v := d.decode(t, n)
	if slices.ContainsFunc(d.problems, func(p Problem) bool { return p.Code.Severity == diag.Error }) {
		v = nil
	}
	return v, d.problems
}

func (d *decoder) refuse(code *diag.Code, t *Type, n *tree.Node, hint string) {
	message := fmt.Sprintf("expected %s, found %s", t, n.Describe())
	d.problems = append(d.problems, Problem{code, n, message, hint, t})
}

func (d *decoder) add(code *diag.Code, n *tree.Node, message, hint string) {
	d.problems = append(d.problems, Problem{Code: code, Node: n, Message: message, Hint: hint})
}

func (d *decoder) decode(t *Type, n *tree.Node) any {
	switch t.Kind {
	case Bool:
		return d.boolean(t, n)
	case Int:
		return d.integer(t, n)
	case Float:
		return d.float(t, n)
	case String:
		if !n.IsScalar() {
			d.refuse(diag.BadValue, t, n, "")
		}
		return n.Text
	case Enum:
		return d.member(t, n)
	case Flags:
		return d.flags(t, n)
	case Vector:
		return d.vector(t, n, t.Len)
	case Quaternion:
		return d.quaternion(t, n)
	case BoolVector:
		return d.boolVector(t, n)
	case Array:
		return d.array(t, n)
	case Struct:
		return d.record(t, n)
	case Uint64:
		return d.unsigned(t, n)
	case Color:
		return d.color(t, n)
	case Multi:
		return d.multi(t, n)
	case EntityRef, PrefabRef, AssetRef, ClipRef:
		return d.reference(t, n)
	}
	return n
}

func (d *decoder) reference(t *Type, n *tree.Node) Ref {
	if pointer := Unquote(n); t.Kind == EntityRef && isBlenderPointer(pointer) {
		if pointer.Get("type").Text != "Object" {
			d.refuse(diag.BadValue, t, n, "in Blender, point the property at an object, not at other data")
		}
		return Ref{Target: pointer.Get("name").Text, Node: n, Object: true}
	}
	if n.Kind == tree.Null {
		return Ref{Node: n}
	}
	if !n.IsScalar() {
		d.refuse(diag.BadValue, t, n, "")
	}
	return Ref{Target: n.Text, Node: n}
}

// isBlenderPointer reports whether n is how Blender exports a property that points to some of its data.
func isBlenderPointer(n *tree.Node) bool {
	name := n.Get("name")
	return name != nil && name.IsScalar() && n.Get("type") != nil && len(n.Items) == 2
}

func (d *decoder) boolean(t *Type, n *tree.Node) bool {
	switch strings.ToLower(strings.TrimSpace(n.Text)) {
	case "true", "1", "1.0", "yes", "on":
		return true
	case "false", "0", "0.0", "no", "off":
	default:
		d.refuse(diag.BadValue, t, n, "")
	}
	return false
}

var decimalComma = regexp.MustCompile(`^[-+]?\d+,\d+$`)

// number reads a finite number that a float32 can hold.
func (d *decoder) number(t *Type, n *tree.Node) (float64, bool) {
	s := strings.TrimSpace(n.Text)
	x, err := strconv.ParseFloat(s, 64)
	if err != nil {
		if i, ok := parseInt(s); ok {
			x, err = float64(i), nil
		}
	}
	switch {
	case err != nil && decimalComma.MatchString(s):
		decimal, whole := strings.Replace(s, ",", ".", 1), strings.Replace(s, ",", "", 1)
		hint := fmt.Sprintf("write numbers without a comma: %s for a decimal, or %s", decimal, whole)
		d.refuse(diag.BadValue, t, n, hint)
	case err != nil || math.IsNaN(x) || math.IsInf(x, 0) && t.Bits == 64:
		d.refuse(diag.BadValue, t, n, "")
	case math.Abs(x) > math.MaxFloat32*(1+1e-8) && t.Bits != 64:
		d.refuse(diag.OutOfRange, t, n, "use a number that a 32-bit float can hold")
	default:
		return x, true
	}
	return 0, false
}

// parseInt reads decimal, 0x, 0o and 0b integers. A leading zero is not octal.
func parseInt(s string) (int64, bool) {
	if s == "" || s[0] > '9' { // a word, for which strconv would allocate an error
		return 0, false
	}
	base := 10
	if digits := strings.TrimLeft(s, "+-"); len(digits) > 2 && digits[0] == '0' && digits[1] > '9' {
		base = 0
	}
	i, err := strconv.ParseInt(s, base, 64)
	return i, err == nil
}

func (d *decoder) limit(t *Type, n *tree.Node, x float64) {
	if !t.Limited || t.Inherits && x == t.InheritValue() {
		return
	}
	lo, hi := t.Min, t.Max
	if t.Kind != Int && t.Bits != 64 {
		// Blender stores 0.1 as the nearest float32, which is above a limit of 0.1.
		x, lo, hi = float64(float32(x)), float64(float32(lo)), float64(float32(hi))
	}
	if x < lo || x > hi || t.AboveMin && x == lo {
		d.refuse(diag.OutOfRange, t, n, t.adviseLimit(x))
	}
}

func (d *decoder) float(t *Type, n *tree.Node) float64 {
	x, ok := d.number(t, n)
	if ok {
		d.limit(t, n, x)
		x = d.step(t, n, x)
	}
	return x
}

func (d *decoder) integer(t *Type, n *tree.Node) int64 {
	i, ok := parseInt(strings.TrimSpace(n.Text))
	if !ok {
		x, ok := d.number(t, n)
		switch {
		case !ok:
			return 0
		case x != math.Trunc(x):
			d.refuse(diag.BadValue, t, n, "")
			return 0
		case math.Abs(x) > 1<<53:
			d.refuse(diag.OutOfRange, t, n, "use a number that fits its type, and write every digit of a large one")
			return 0
		}
		i = int64(x)
	}
	if t.Inherits && i == -1 {
		return 0
	}
	d.limit(t, n, float64(i))
	if t.Steps.Smallest != 0 {
		return int64(d.step(t, n, float64(i)))
	}
	return i
}

func (d *decoder) member(t *Type, n *tree.Node) *Member {
	var m *Member
	if i, ok := parseInt(strings.TrimSpace(n.Text)); ok && t.Enum.Name != "" {
		m = t.Enum.ByValue(i)
	} else if n.IsScalar() {
		m = t.Enum.Find(n.Text)
	}
	if m == nil {
		d.refuse(diag.BadValue, t, n, t.Enum.suggest(n.Text))
	}
	return m
}

func (d *decoder) flags(t *Type, n *tree.Node) (bits int64) {
	if n.Kind == tree.Map {
		d.refuse(diag.BadValue, t, n, "")
		return 0
	}
	for i := range n.Items {
		bits |= d.flags(t, &n.Items[i])
	}
	if n.Kind == tree.Null {
		return 0
	}
	for word := range strings.FieldsFuncSeq(n.Text, func(r rune) bool { return r == '|' || r == ',' }) {
		word = strings.TrimSpace(word)
		if m := t.Enum.Find(word); m != nil {
			bits |= m.Value
			continue
		}
		var known int64
		for _, m := range t.Enum.Members {
			known |= m.Value
		}
		if i, ok := parseInt(word); ok && i&^known == 0 {
			bits |= i
		} else if word != "" {
			message := fmt.Sprintf("expected %s, found %q", t, word)
			d.problems = append(d.problems, Problem{diag.BadValue, n, message, t.Enum.suggest(word), t})
		}
	}
	return bits
}

// components returns the parts of a vector: a list, a map by the letters of axes,
// or text such as "1, 2, 3". It returns nil for anything else.
func components(n *tree.Node, axes string) []*tree.Node {
	var parts []*tree.Node
	switch n.Kind {
	case tree.List:
		for i := range n.Items {
			parts = append(parts, &n.Items[i])
		}
	case tree.Map:
		for i := range min(len(n.Items), len(axes)) {
			part := n.Get(axes[i : i+1])
			if part == nil || len(n.Items) > len(axes) {
				return nil
			}
			parts = append(parts, part)
		}
	case tree.String:
		inner := strings.Trim(n.Text, "[]() \t")
		words := strings.Fields(inner)
		if strings.Contains(inner, ",") {
			words = strings.Split(inner, ",")
		}
		for _, word := range words {
			parts = append(parts, &tree.Node{Kind: tree.String, Text: strings.TrimSpace(word), At: n.At})
		}
	}
	return parts
}

func (d *decoder) vector(t *Type, n *tree.Node, length int) []float64 {
	parts := components(n, "xyzw")
	if len(parts) != length {
		d.refuse(diag.BadValue, t, n, "")
		return nil
	}
	return d.floats(t, parts)
}

func (d *decoder) floats(t *Type, parts []*tree.Node) []float64 {
	out := make([]float64, len(parts))
	for i, part := range parts {
		out[i] = d.float(t, part)
	}
	return out
}

func (d *decoder) quaternion(t *Type, n *tree.Node) []float64 {
	before := len(d.problems)
	v := d.vector(t, n, 4)
	if len(d.problems) > before {
		return nil
	}
	if [4]float64(v) == [4]float64{} {
		d.add(diag.BadValue, n, "a quaternion of zeros is no rotation", "write [0, 0, 0, 1] for none")
	}
	unit := vec.QuatFrom64([4]float64(v)).Unit().To64()
	return unit[:]
}

func (d *decoder) boolVector(t *Type, n *tree.Node) []bool {
	out, axes := make([]bool, t.Len), "xyzw"[:t.Len]
	letters := n.Text
	for _, item := range n.Items {
		letters += item.Text
		if n.Kind == tree.Map || item.Kind != tree.String {
			letters += "?" // not a list of axes
		}
	}
	letters = strings.ToLower(letters)
	switch parts := components(n, axes); {
	case n.Kind != tree.Null && strings.Trim(letters, axes+" ,|") == "":
		for i := range out {
			out[i] = strings.Contains(letters, axes[i:i+1])
		}
	case len(parts) == t.Len:
		for i, part := range parts {
			out[i] = d.boolean(t, part)
		}
	case n.Kind == tree.Map:
		for i := range n.Items {
			if axis := strings.Index(axes, strings.ToLower(n.Items[i].Key)); axis >= 0 && len(n.Items[i].Key) == 1 {
				out[axis] = d.boolean(t, &n.Items[i])
			} else {
				d.refuse(diag.BadValue, t, n, "")
			}
		}
	default:
		all := d.boolean(t, n)
		for i := range out {
			out[i] = all
		}
	}
	return out
}

// array also takes a single value for a list of one, and JSON text, which is
// how a list of words fits in a Blender property.
func (d *decoder) array(t *Type, n *tree.Node) []any {
	n = Unquote(n)
	switch n.Kind {
	case tree.Null:
		return []any{}
	case tree.List:
		out := make([]any, len(n.Items))
		for i := range n.Items {
			out[i] = d.decode(t.Elem, &n.Items[i])
		}
		return out
	}
	return []any{d.decode(t.Elem, n)}
}

// Unquote returns the list or map that n holds as JSON text, or else n.
func Unquote(n *tree.Node) *tree.Node {
	if s := strings.TrimSpace(n.Text); n.Kind == tree.String && s != "" && (s[0] == '[' || s[0] == '{') {
		if inner, err := tree.ParseJSON(s); err == nil {
			placeAt(&inner, n.At)
			return &inner
		}
	}
	return n
}

func placeAt(n *tree.Node, at tree.Pos) {
	n.At = at
	for i := range n.Items {
		placeAt(&n.Items[i], at)
	}
}
