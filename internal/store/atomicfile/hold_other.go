//go:build !unix || aix || solaris

package atomicfile

import "os"

// Windows cannot rename an open file, and the others have no flock.
const canHold = false

func hold(*os.File) bool  { return true }
func removeUnheld(string) {}
