package scenediff

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"ksbuild/sceneconfig"
)

func (s *side) describeMesh(m *sceneconfig.Mesh) label {
	data := make([]byte, 0, 12*(len(m.Vertices)+len(m.Triangles)))
	for _, v := range m.Vertices {
		for _, x := range v {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
		}
	}
	for _, t := range m.Triangles {
		for _, i := range t {
			data = binary.LittleEndian.AppendUint32(data, i)
		}
	}
	text := fmt.Sprintf("%d vertices, %d triangles, hash %.8x", len(m.Vertices), len(m.Triangles), sha256.Sum256(data))
	return label(text + s.describeFaces(m.Faces))
}

func (s *side) describeHeightfield(h *sceneconfig.HeightGrid) label {
	data := make([]byte, 0, 2*len(h.Samples))
	for _, sample := range h.Samples {
		data = binary.LittleEndian.AppendUint16(data, sample)
	}
	text := fmt.Sprintf("%d by %d heights, hash %.8x", h.Columns, h.Rows, sha256.Sum256(data))
	return label(text + s.describeFaces(h.Faces))
}

// describeFaces counts the triangles of each surface. Its hash tells when they have only changed places.
func (s *side) describeFaces(faces []sceneconfig.Faces) string {
	if len(faces) == 0 {
		return ""
	}
	counts := map[string]int64{}
	var layout []byte
	for _, run := range faces {
		name := s.surfaceName(run.Material, run.TwoSided)
		counts[name] += run.Count
		layout = fmt.Appendf(layout, "%q %d ", name, run.Count)
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return fmt.Sprintf(", surfaces (%s), hash %.8x", strings.Join(parts, ", "), sha256.Sum256(layout))
}

func (s *side) surfaceName(material sceneconfig.Index, twoSided bool) string {
	name := "inherited"
	if material != sceneconfig.None {
		name = fmt.Sprint(s.tables["material"][material].content)
	}
	if twoSided {
		return "two-sided " + name
	}
	return name
}
