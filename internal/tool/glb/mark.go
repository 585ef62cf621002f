package glb

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"os"

	"ksbuild/internal/sys/filemode"
)

// exportMark starts the JSON of every file that ksbuild makes from a level. It comes
// first, so that a search for levels need not read the rest of each file.
const exportMark = `{"asset":{"generator":"ksbuild export",`

// headerBytes come before the JSON of a .glb file.
const headerBytes = 20

// IsExport reports whether a file was written by PackExport.
func IsExport(path string) bool {
	// Opening a pipe would wait for its writer.
	if info, err := os.Stat(path); err != nil || !filemode.IsFile(info.Mode()) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, headerBytes+len(exportMark))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start[headerBytes:]) == exportMark
}

// PackExport returns a document and its buffer as a .glb file that IsExport knows.
func PackExport(document Object, bin []byte) ([]byte, error) {
	asset := Object{"version": "2.0"}
	if own, ok := document["asset"].(Object); ok {
		maps.Copy(asset, own)
	}
	delete(asset, "generator")
	assetMembers, err := members(asset)
	if err != nil {
		return nil, err
	}
	rest := maps.Clone(document)
	delete(rest, "asset")
	otherMembers, err := members(rest)
	if err != nil {
		return nil, err
	}

	var text bytes.Buffer
	text.WriteString(exportMark)
	text.Write(assetMembers)
	text.WriteByte('}')
	if len(rest) > 0 {
		text.WriteByte(',')
		text.Write(otherMembers)
	}
	text.WriteByte('}')
	return Pack(text.Bytes(), bin), nil
}

// members returns an object's JSON without its braces.
func members(o Object) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(o); err != nil {
		return nil, err
	}
	return bytes.TrimSuffix(text.Bytes()[1:], []byte("}\n")), nil
}
