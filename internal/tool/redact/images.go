package redact

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"strings"

	"ksbuild/internal/diag"
)

// embedImages moves the images that have a URI into the buffer, and returns the files that it read.
func (p *packer) embedImages(gone map[item]bool, diags *diag.List) (files []string) {
	embed := func(picture object, data []byte, mimeType string) {
		view := object{}
		p.store(view, data)
		delete(picture, "uri")
		picture["bufferView"] = p.add(views, view)
		picture["mimeType"] = mimeType
	}
	for i, picture := range objects(p.root["images"]) {
		if gone[item{images, int64(i)}] {
			clear(picture)
			embed(picture, onePixel(), "image/png")
			continue
		}
		uri, hasURI := picture["uri"].(string)
		if !hasURI {
			continue
		}
		data, file, err := p.source.ReadURI(uri, mostBytes-int64(len(p.bin)))
		if file != "" {
			files = append(files, file)
		}
		mimeType := mimeTypeOf(data)
		if err != nil || mimeType == "" {
			place := diag.Place{File: p.source.Path, Pointer: fmt.Sprintf("/images/%d/uri", i)}
			diags.Add(diag.ImageLeftOut, place,
				"the image %.200q is not a picture in the project, so it stays a link", uri)
			continue
		}
		embed(picture, data, mimeType)
	}
	return files
}

// mimeTypeOf goes by the content, so that a link to another kind of file does not ship that file. It is "" for one.
func mimeTypeOf(data []byte) string {
	switch sniffed := http.DetectContentType(data); {
	case strings.HasPrefix(sniffed, "image/"):
		return sniffed
	case bytes.HasPrefix(data, []byte("\xabKTX 20")):
		return "image/ktx2"
	case bytes.HasPrefix(data, []byte("DDS ")):
		return "image/vnd-ms.dds"
	case len(data) >= 12 && string(data[4:12]) == "ftypavif":
		return "image/avif"
	}
	return ""
}

func onePixel() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))) // a buffer takes every write
	return file.Bytes()
}
