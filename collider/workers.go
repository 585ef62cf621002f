package collider

import "ksbuild/collider/decompose"

// Workers is a budget of goroutines that a caller shares among all its work. See FitOn.
type Workers = decompose.Workers
