package scriptsource

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/settings/tree"
)

var components = map[string][]string{
	"vec2": {"x", "y"}, "vec3": {"x", "y", "z"}, "quaternion": {"x", "y", "z", "w"}, "color": {"r", "g", "b", "a"},
	"bool2": {"x", "y"}, "bool3": {"x", "y", "z"}, "bool4": {"x", "y", "z", "w"},
}

// components is a new vector, colour or list of flags.
func (e *evaluator) components(typeName, builtin string, args, body [][]csToken) (csValue, error) {
	names, isFlags := components[builtin], strings.HasPrefix(builtin, "bool")
	values := slices.Repeat([]csValue{integer(0)}, len(names))
	if isFlags {
		values = slices.Repeat([]csValue{boolean(false)}, len(names))
	}
	var err error
	switch {
	case typeName == "ksColor" && len(args) == 1:
		values, err = e.wholeColor(args[0])
	case builtin == "color" && (len(args) == 3 || len(args) == 4):
		err = e.channels(typeName, values, args)
	case len(args) == 0 || len(args) == len(names) || len(args) == 2 && builtin == "vec3":
		err = e.setComponents(values, names, args)
	default:
		err = fmt.Errorf("a %s takes %d values", builtin, len(names))
	}
	if err == nil {
		err = e.setComponents(values, names, body)
	}
	switch {
	case err != nil:
		return csValue{}, err
	case isFlags:
		return flagList(values)
	}
	return floatVector(values)
}

// setComponents works out arguments, each of which has a name or else the place of its component.
func (e *evaluator) setComponents(values []csValue, names []string, args [][]csToken) (err error) {
	for i, arg := range args {
		name, tokens := label(arg)
		if name != "" {
			i = slices.Index(names, strings.ToLower(name))
		}
		if i < 0 || i >= len(values) {
			return fmt.Errorf("it sets %q, which is not a component", name)
		}
		values[i], err = e.evaluate(tokens, csType{name: "float"})
		if err != nil {
			return err
		}
	}
	return nil
}

func flagList(values []csValue) (csValue, error) {
	list := listAt(tree.Pos{})
	for _, v := range values {
		if !v.isBool() {
			return v, errSyntax
		}
		list.Items = append(list.Items, v.node)
	}
	return csValue{node: list}, nil
}

func floatVector(values []csValue) (csValue, error) {
	var numbers []float64
	for _, v := range values {
		if !v.isNumber() {
			return v, errSyntax
		}
		f, err := checkAll.cast(v, floatType)
		if err != nil {
			return f, err
		}
		numbers = append(numbers, f.real)
	}
	return vector(numbers...), nil
}

func channelOf(b byte) csValue { return realOf(float64(b)/255, floatType) }

// channels reads a colour's three or four numbers. ksColor also takes bytes, and C# prefers
// that constructor wherever it fits: new ksColor(1, 0, 0) is nearly black.
func (e *evaluator) channels(typeName string, values []csValue, args [][]csToken) error {
	values[3] = integer(1)
	given := values[:len(args)]
	if err := e.setComponents(given, components["color"], args); err != nil {
		return err
	}
	isNoByte := func(v csValue) bool { return !v.isNumber() || !v.convertsTo(byteType) }
	if typeName == "ksColor" && !slices.ContainsFunc(given, isNoByte) {
		for i, v := range given {
			given[i] = channelOf(byte(v.integer.Uint64()))
		}
	}
	return nil
}

// wholeColor reads a colour that is given as a vector, as 0xRRGGBBAA or as "#RRGGBB".
func (e *evaluator) wholeColor(arg []csToken) (values []csValue, err error) {
	_, tokens := label(arg)
	v, err := e.evaluate(tokens, csType{})
	var rgba []byte
	switch {
	case err != nil:
		return nil, err
	case len(v.vector) == 3:
		for _, f := range v.vector {
			values = append(values, realOf(f, floatType))
		}
	case v.isNumber() && v.convertsTo(uintType):
		rgba = binary.BigEndian.AppendUint32(nil, uint32(v.integer.Uint64()))
	case v.node.Kind == tree.String:
		rgba, err = hex.DecodeString(strings.TrimPrefix(v.node.Text, "#"))
	}
	for _, b := range rgba {
		values = append(values, channelOf(b))
	}
	if len(values) == 3 {
		values = append(values, integer(1))
	}
	if err != nil || len(values) != 4 {
		return nil, errors.New(`a colour's one argument must be a vector, a uint, "#RRGGBB" or "#RRGGBBAA"`)
	}
	return values, nil
}
