// Package filemode tells files that hold data from folders, links, pipes and devices.
package filemode

import "io/fs"

// IsFile is fs.FileMode.IsRegular, but also takes the files that a cloud drive such as
// OneDrive manages. Windows gives those a reparse tag, for which Go calls them irregular.
func IsFile(mode fs.FileMode) bool { return mode.Type()&^fs.ModeIrregular == 0 }
