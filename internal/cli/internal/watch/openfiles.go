package watch

import (
	"os"
	"path/filepath"
)

// openFiles is the files that this user's programs on this machine have open for writing. They are listed when first
// asked for. Only Linux says, so elsewhere there are none.
type openFiles struct{ paths map[string]bool }

// has takes a path without links.
func (o *openFiles) has(path string) bool {
	if o.paths == nil {
		o.paths = map[string]bool{}
		links, _ := filepath.Glob("/proc/[0-9]*/fd/*") // the pattern is valid
		for _, link := range links {
			// The link's own permissions are those that the file was opened with.
			if info, err := os.Lstat(link); err == nil && info.Mode()&0o200 != 0 {
				target, _ := os.Readlink(link) // empty if it has been closed meanwhile
				o.paths[target] = true
			}
		}
	}
	return o.paths[path]
}
