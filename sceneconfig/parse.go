package sceneconfig

import (
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"ksbuild/internal/format"
	"ksbuild/internal/sys/jsonscan"
)

// identity is the keys that every version of every file has.
type identity struct {
	format   string
	version  float64
	requires []string
}

func (s *Scene) identity() identity { return identity{s.Format, float64(s.Version), s.Requires} }

func (c *Client) identity() identity { return identity{c.Format, float64(c.Version), c.Requires} }

// parse reads a file of a format, and checks all that the struct tags say.
func parse[T any, File interface {
	*T
	identity() identity
}](data []byte, file File, wantFormat string) error {
	// No copy is needed: Read keeps no part of the text.
	text := strings.TrimPrefix(unsafe.String(unsafe.SliceData(data), len(data)), "\ufeff")
	fault := format.Read(text, (*T)(file))
	if fault == nil {
		return file.identity().check(wantFormat)
	}
	// The version may come after the fault, and a newer file may give old keys new types.
	if fault.Code != format.BadSyntax {
		if err := identify(text).check(wantFormat); err != nil {
			return err
		}
	}
	return readFault(fault)
}

// identify reads what it can of an identity from any JSON.
func identify(text string) identity {
	var id identity
	s := jsonscan.New(text)
	for s.Object(); s.NextKey(); {
		switch key, kind := s.Key(), s.Peek(); {
		case key == "format" && kind == jsonscan.String:
			id.format = s.Str()
		case key == "version" && kind == jsonscan.Number:
			id.version, _ = strconv.ParseFloat(s.Skip(), 64) // too large is infinite, and so newer
		case key == "requires" && kind == jsonscan.Array:
			for s.Array(); s.Next(); {
				if s.Peek() == jsonscan.String {
					id.requires = append(id.requires, s.Str())
				}
			}
		}
	}
	return id
}

func (id identity) check(wantFormat string) error {
	if id.format != wantFormat {
		return fileFault(format.OtherFormat, "/format", "the format is %q, not %q", id.format, wantFormat)
	}
	if id.version > Version {
		return fileFault(format.Newer, "/version", "it has version %v, and this reader knows up to %d", id.version, Version)
	}
	for _, feature := range id.requires {
		if !slices.Contains(format.Features(), feature) {
			return fileFault(format.Newer, "/requires", "it requires %q, which this reader does not know", feature)
		}
	}
	return nil
}
