package sceneconfig

import (
	"bytes"

	"ksbuild/internal/format"
)

// MarshalJSON returns the text of the scene file. The meshes' vertices and triangles
// are not in it: Load finds them in the file that Geometry names.
func (s *Scene) MarshalJSON() ([]byte, error) { return marshal(s) }

// UnmarshalJSON replaces the scene with that of a scene file, and checks it as Load does.
// It cannot reach the geometry file, so meshes get no Vertices or Triangles.
func (s *Scene) UnmarshalJSON(data []byte) error {
	if err := parse(data, s, Format); err != nil {
		return err
	}
	return s.check()
}

// MarshalJSON returns the text of the client's file.
func (c Client) MarshalJSON() ([]byte, error) { return marshal(&c) }

// UnmarshalJSON replaces c with the content of a client's file, and checks it as LoadClient does.
func (c *Client) UnmarshalJSON(data []byte) error {
	if err := parse(data, c, ClientFormat); err != nil {
		return err
	}
	return c.check()
}

func marshal[T any](file *T) ([]byte, error) {
	var text bytes.Buffer
	if err := format.Write(&text, file, nil); err != nil {
		return nil, err
	}
	return text.Bytes(), nil
}
