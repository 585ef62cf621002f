package sceneconfig

import (
	"errors"
	"fmt"

	"ksbuild/internal/format"
)

// The errors of Load wrap one of these, or a file error.
var (
	ErrDamaged = errors.New("damaged scene")
	ErrNewer   = errors.New("scene from a newer ksbuild")
)

// Fault says why a file was refused. It wraps ErrNewer or ErrDamaged. Its code and its
// pointer are the same in every language's loader, while its message may change.
type Fault struct {
	Code    string // such as "range" or "index"; fixtures/README.md lists them
	Pointer string // a JSON pointer to the value; "" for the whole file

	message string
}

func (f *Fault) Error() string {
	if f.Code == string(format.Newer) {
		return fmt.Sprintf("%v: %s; update the reader", ErrNewer, f.message)
	}
	return fmt.Sprintf("%v: %s; publish it again", ErrDamaged, f.message)
}

// Unwrap returns ErrNewer or ErrDamaged.
func (f *Fault) Unwrap() error {
	if f.Code == string(format.Newer) {
		return ErrNewer
	}
	return ErrDamaged
}

// fileFault is a fault whose message needs no place.
func fileFault(code format.Code, pointer, message string, args ...any) error {
	return &Fault{Code: string(code), Pointer: pointer, message: fmt.Sprintf(message, args...)}
}

// faultAt is a fault whose message goes on from its pointer.
func faultAt(code format.Code, pointer, message string, args ...any) error {
	return fileFault(code, pointer, "%s %s", pointer, fmt.Sprintf(message, args...))
}

func readFault(f *format.Fault) error {
	place := fmt.Sprintf("line %d, column %d", f.Line, f.Column)
	if f.Pointer != "" {
		quoted := fmt.Sprintf("%.160q", f.Pointer) // keys may be long, or hold control characters
		place += ", at " + quoted[1:len(quoted)-1]
	}
	if f.Code == format.BadSyntax { // text that is not JSON has no values to point to
		return fileFault(f.Code, "", "%s: %s", place, f.Message)
	}
	return fileFault(f.Code, f.Pointer, "%s: %s", place, f.Message)
}
