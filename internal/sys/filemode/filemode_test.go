package filemode_test

import (
	"io/fs"
	"testing"

	"ksbuild/internal/sys/filemode"
)

func TestCloudFilesAreFiles(t *testing.T) {
	for mode, want := range map[fs.FileMode]bool{
		0o644:                             true,
		fs.ModeIrregular | 0o666:          true,
		fs.ModeIrregular | fs.ModeDir:     false,
		fs.ModeDir:                        false,
		fs.ModeSymlink:                    false,
		fs.ModeNamedPipe:                  false,
		fs.ModeSocket:                     false,
		fs.ModeDevice | fs.ModeCharDevice: false,
	} {
		if got := filemode.IsFile(mode); got != want {
			t.Errorf("IsFile(%v) = %t", mode, got)
		}
	}
}
