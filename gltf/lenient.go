package gltf

import "ksbuild/internal/sys/jsonscan"

// These read the parts of a file that no collider depends on. They pass over a value
// of the wrong type, where the scanner's own methods would refuse the file.

// eachItem calls read at each item of an array.
func eachItem(s *jsonscan.Scanner, read func()) {
	if s.Peek() != jsonscan.Array {
		return
	}
	for s.Array(); s.Next(); {
		read()
	}
}

// eachMember calls read at each member of an object.
func eachMember(s *jsonscan.Scanner, read func(key string)) {
	if s.Peek() != jsonscan.Object {
		return
	}
	for s.Object(); s.NextKey(); {
		read(s.Key())
	}
}

// withMember calls read at the member of an object that has a name.
func withMember(s *jsonscan.Scanner, name string, read func()) {
	eachMember(s, func(key string) {
		if key == name {
			read()
		}
	})
}

func stringOrEmpty(s *jsonscan.Scanner) string {
	if s.Peek() != jsonscan.String {
		return ""
	}
	return s.Str()
}
