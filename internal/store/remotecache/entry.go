package remotecache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"ksbuild/internal/store/cache"
)

const (
	// magic starts a blob. The key follows it, and then the value.
	magic = "ksbuild1"
	// outputPath names the one output file of an ActionResult.
	outputPath = "shape"

	maxResultBytes = 64 << 10
	// maxBlobBytes holds a mesh of ten million triangles.
	maxBlobBytes = 256 << 20
)

// Field numbers, from build.bazel.remote.execution.v2.
const (
	resultOutputFiles = 2
	filePath          = 1
	fileDigest        = 2
	digestHash        = 1
	digestSize        = 2
)

// Protobuf's wire types.
const (
	wireVarint  = 0
	wireFixed64 = 1
	wireBytes   = 2
	wireFixed32 = 5
)

// entryError is an entry that arrived whole and failed a check.
type entryError string

func (e entryError) Error() string { return string(e) }

const (
	errNotResult entryError = "an entry is not an ActionResult of ksbuild's"
	errTooLarge  entryError = "an entry is too large"
	errMismatch  entryError = "an entry does not match its SHA-256"
	errWrongKey  entryError = "an entry belongs to another key"
	errRejected  entryError = "an entry does not hold the shape that was asked for"
)

// digest names a blob.
type digest struct {
	hash [sha256.Size]byte
	size uint64
}

func digestOf(blob []byte) digest { return digest{sha256.Sum256(blob), uint64(len(blob))} }

func wrap(key cache.Key, value []byte) []byte { return slices.Concat([]byte(magic), key[:], value) }

// unwrap returns the value in a blob, if the blob has that digest and was made for that key.
func unwrap(blob []byte, want digest, key cache.Key) ([]byte, error) {
	if digestOf(blob) != want {
		return nil, errMismatch
	}
	value, ok := bytes.CutPrefix(blob, wrap(key, nil))
	if !ok {
		return nil, errWrongKey
	}
	return value, nil
}

// encodeResult returns an ActionResult whose only output file is the blob.
func encodeResult(d digest) []byte {
	named := appendField(nil, digestHash, hex.AppendEncode(nil, d.hash[:]))
	named = binary.AppendUvarint(append(named, digestSize<<3|wireVarint), d.size)
	file := appendField(appendField(nil, filePath, []byte(outputPath)), fileDigest, named)
	return appendField(nil, resultOutputFiles, file)
}

func appendField(message []byte, number byte, value []byte) []byte {
	return append(binary.AppendUvarint(append(message, number<<3|wireBytes), uint64(len(value))), value...)
}

// decodeResult returns the blob that an ActionResult names. It skips other
// fields, since bazel-remote adds some.
func decodeResult(result []byte) (d digest, err error) {
	file := field(result, resultOutputFiles, wireBytes)
	named := field(file, fileDigest, wireBytes)
	hash := field(named, digestHash, wireBytes)
	if string(field(file, filePath, wireBytes)) != outputPath || len(hash) != 2*sha256.Size {
		return d, errNotResult
	}
	if _, err := hex.Decode(d.hash[:], hash); err != nil {
		return d, errNotResult
	}
	if d.size, _ = binary.Uvarint(field(named, digestSize, wireVarint)); d.size > maxBlobBytes {
		return d, errTooLarge
	}
	return d, nil
}

// field returns the content of a message's last field with that number and wire
// type. It returns nil if there is none, or if the message is malformed.
func field(message []byte, number, wire uint64) (found []byte) {
	for len(message) > 0 {
		tag, n := binary.Uvarint(message)
		if n <= 0 {
			return nil
		}
		message = message[n:]
		var size uint64
		switch first, n := binary.Uvarint(message); {
		case tag&7 == wireFixed64:
			size = 8
		case tag&7 == wireFixed32:
			size = 4
		case tag&7 == wireVarint && n > 0:
			size = uint64(n)
		case tag&7 == wireBytes && n > 0:
			size, message = first, message[n:]
		default:
			return nil
		}
		if size > uint64(len(message)) {
			return nil
		}
		if tag == number<<3|wire {
			found = message[:size]
		}
		message = message[size:]
	}
	return found
}
