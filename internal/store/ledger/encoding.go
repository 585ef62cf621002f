package ledger

import (
	"encoding/binary"
	"errors"
)

// Append appends entries in a form that is quick to read back: for each its size,
// then its path, its target and its spans, each after its length. Numbers are varints.
func Append(out []byte, entries []Entry) []byte {
	for _, e := range entries {
		out = binary.AppendVarint(out, e.Size)
		for _, field := range [][]byte{[]byte(e.Path), []byte(e.Target), e.Spans} {
			out = append(binary.AppendUvarint(out, uint64(len(field))), field...)
		}
	}
	return out
}

var errCut = errors.New("the ledger is cut short")

// Parse reads what Append wrote. The entries share data's memory.
func Parse(data []byte) (entries []Entry, err error) {
	for len(data) > 0 {
		size, n := binary.Varint(data)
		if n <= 0 {
			return nil, errCut
		}
		data = data[n:]
		var fields [3][]byte
		for i := range fields {
			length, n := binary.Uvarint(data)
			if n <= 0 || length > uint64(len(data)-n) {
				return nil, errCut
			}
			fields[i], data = data[n:][:length], data[n:][length:]
		}
		entries = append(entries, Entry{Path: string(fields[0]), Size: size, Target: string(fields[1]), Spans: fields[2]})
	}
	return entries, nil
}
