package gltf

import "io"

// OpenTraced is Open for a caller that must later tell whether the file would
// still read the same. trace is given each range that is read from disk, then and
// by the File's methods. With nil data it is given each path that decides where a
// buffer is, which need not exist. It is called concurrently, and must not keep data.
func OpenTraced(path string, opts Options, trace func(path string, offset int64, data []byte)) (*File, error) {
	return open(path, opts, trace)
}

// tracer is the function given to OpenTraced, or nil.
type tracer func(path string, offset int64, data []byte)

func (t tracer) look(paths ...string) {
	if t != nil {
		for _, path := range paths {
			t(path, 0, nil)
		}
	}
}

func (t tracer) reader(path string, r io.ReaderAt) io.ReaderAt {
	if t == nil {
		return r
	}
	return &tracedReader{r, path, t}
}

type tracedReader struct {
	io.ReaderAt
	path  string
	trace tracer
}

func (r *tracedReader) ReadAt(data []byte, offset int64) (int, error) {
	n, err := r.ReaderAt.ReadAt(data, offset)
	if n > 0 {
		r.trace(r.path, offset, data[:n])
	}
	return n, err
}
