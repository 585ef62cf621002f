package format

// Code names a kind of fault. Codes are the same in every language's loader, and
// fixtures/README.md says what each means.
type Code string

// The codes.
const (
	BadSyntax    Code = "syntax"
	OtherFormat  Code = "format"
	Newer        Code = "newer"
	WrongType    Code = "type"
	Missing      Code = "missing"
	OutOfRange   Code = "range"
	UnknownWord  Code = "word"
	BadIndex     Code = "index"
	BadID        Code = "id"
	BadReference Code = "reference"
	Cycle        Code = "cycle"
	BadGeometry  Code = "geometry"
)

// Fault is the first thing that Read found wrong.
type Fault struct {
	Code         Code
	Pointer      string // a JSON pointer
	Line, Column int    // from 1
	Message      string
}
