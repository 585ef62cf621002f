package redact

import (
	"errors"
	"slices"

	"ksbuild/internal/diag"
)

// mostBytes is what the lengths in a .glb file can count, less its headers.
const mostBytes = 1<<32 - 64

var errTooLarge = errors.New("it would be over 4 GiB, which a .glb cannot hold; split the level into parts")

var meshoptExtensions = []string{"EXT_meshopt_compression", "KHR_meshopt_compression"}

// packer fills the one buffer of a .glb.
type packer struct {
	*document
	bin []byte
	// unpackedBytes is the length of the second buffer, which has no data, and which compressed views unpack into.
	unpackedBytes int64
	compressions  []string // the extensions of those views
}

// repack returns a new buffer with the bytes that are still needed, and the image files that it took in.
func (d *document) repack(gone map[item]bool, diags *diag.List) (bin []byte, files []string, err error) {
	total := int64(0)
	for _, view := range objects(d.root["bufferViews"]) {
		if total += max(whole(view["byteLength"]), 0); total > mostBytes {
			return nil, nil, errTooLarge
		}
	}
	p := &packer{document: d}
	uses := d.viewUses(gone)
	for i, view := range objects(d.root["bufferViews"]) {
		if gone[item{views, int64(i)}] {
			clear(view)
			p.store(view, []byte{0})
		} else if err := p.copyView(i, view, uses[int64(i)]); err != nil {
			return nil, nil, err
		}
	}
	files = p.embedImages(gone, diags)
	p.describeBuffers()
	return p.bin, files, nil
}

// store appends bytes to the buffer, and makes a view or its compression name them.
func (p *packer) store(view object, data []byte) {
	p.bin = append(p.bin, make([]byte, -len(p.bin)&3)...)
	view["buffer"] = 0
	view["byteOffset"] = len(p.bin)
	view["byteLength"] = len(data)
	p.bin = append(p.bin, data...)
}

func (p *packer) copyView(index int, view object, use *viewUse) error {
	extensions := members(view["extensions"])
	for _, name := range meshoptExtensions {
		if compression := members(extensions[name]); compression != nil && !use.hasSecret() {
			return p.copyCompressed(view, compression, name)
		}
	}
	data, err := p.source.View(index)
	if err != nil {
		return err
	}
	// Compressed data cannot be edited, so a view that held a secret is stored plain.
	for _, name := range meshoptExtensions {
		delete(extensions, name)
	}
	if len(extensions) == 0 {
		delete(view, "extensions")
	}
	p.store(view, use.scrubbed(data))
	return nil
}

func (p *packer) copyCompressed(view, compression object, extension string) error {
	offset, length := max(whole(compression["byteOffset"]), 0), whole(compression["byteLength"])
	if int64(len(p.bin))+length > mostBytes {
		return errTooLarge
	}
	data, err := p.source.BufferRange(int(whole(compression["buffer"])), offset, length)
	if err != nil {
		return err
	}
	p.store(compression, data)
	view["buffer"] = 1
	view["byteOffset"] = p.unpackedBytes
	p.unpackedBytes += (whole(view["byteLength"]) + 3) &^ 3
	if !slices.Contains(p.compressions, extension) {
		p.compressions = append(p.compressions, extension)
	}
	return nil
}

func (p *packer) describeBuffers() {
	first := object{}
	for _, old := range objects(p.root["buffers"]) {
		for _, key := range []string{"name", "extras"} {
			if first[key] == nil && old[key] != nil {
				first[key] = old[key]
			}
		}
	}
	first["byteLength"] = len(p.bin)
	buffers := []any{first}
	if p.compressions != nil {
		extensions := object{}
		for _, name := range p.compressions {
			extensions[name] = object{"fallback": true}
			if required := list(p.root["extensionsRequired"]); !slices.Contains(required, any(name)) {
				p.root["extensionsRequired"] = append(required, name)
			}
		}
		buffers = append(buffers, object{"byteLength": p.unpackedBytes, "extensions": extensions})
	}
	p.root["buffers"] = buffers
	if len(p.bin) == 0 {
		delete(p.root, "buffers")
	}
}
