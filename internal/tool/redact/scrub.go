package redact

import (
	"cmp"

	"ksbuild/internal/format/gltfenum"
)

// viewUse is what accessors read from a view. Exporters put those of many meshes into one.
type viewUse struct {
	kept []elements
	// lost says that an accessor of this view is gone, and anyLost that one of any view is: views may overlap.
	lost, anyLost bool
}

// elements is a row of equal ranges of bytes.
type elements struct{ offset, size, stride, count int64 }

func (u *viewUse) hasSecret() bool { return u != nil && u.lost }

// scrubbed returns the view's bytes, with zeros where no accessor that is left reads.
func (u *viewUse) scrubbed(data []byte) []byte {
	if u == nil || !u.anyLost {
		return data
	}
	out, length := make([]byte, len(data)), int64(len(data))
	for _, e := range u.kept {
		for i, at := int64(0), e.offset; i < e.count && at < length; i, at = i+1, at+e.stride {
			copy(out[at:], data[at:min(at+e.size, length)])
		}
	}
	return out
}

// viewUses has no entry for a view that no accessor names, such as that of an image or of Draco data.
func (d *document) viewUses(gone map[item]bool) map[int64]*viewUse {
	uses := map[int64]*viewUse{}
	anyLost := false
	for i, accessor := range objects(d.root["accessors"]) {
		isLost := gone[item{accessors, int64(i)}]
		anyLost = anyLost || isLost
		note := func(holder any, size, count int64) {
			view := whole(at(holder, "bufferView"))
			if uses[view] == nil {
				uses[view] = &viewUse{}
			}
			if isLost {
				uses[view].lost = true
				return
			}
			stride := max(whole(at(d.get(item{views, view}), "byteStride")), size)
			offset := max(whole(at(holder, "byteOffset")), 0)
			uses[view].kept = append(uses[view].kept, elements{offset, size, stride, count})
		}
		size, sparse := elementBytes(accessor), accessor["sparse"]
		note(accessor, size, whole(accessor["count"]))
		note(at(sparse, "indices"), componentBytes(at(sparse, "indices")), whole(at(sparse, "count")))
		note(at(sparse, "values"), size, whole(at(sparse, "count")))
	}
	for _, use := range uses {
		use.anyLost = anyLost
	}
	return uses
}

// componentBytes takes an unknown type for the widest, so that no byte of its data is missed.
func componentBytes(holder any) int64 {
	return cmp.Or(gltfenum.ComponentBytes(whole(at(holder, "componentType"))), 4)
}

func elementBytes(accessor object) int64 {
	component := componentBytes(accessor)
	matrix := func(side int64) int64 { return side * ((side*component + 3) &^ 3) } // each column is padded
	switch accessor["type"] {
	case "VEC2":
		return 2 * component
	case "VEC3":
		return 3 * component
	case "VEC4":
		return 4 * component
	case "MAT2":
		return matrix(2)
	case "MAT3":
		return matrix(3)
	case "MAT4":
		return matrix(4)
	}
	return component
}
