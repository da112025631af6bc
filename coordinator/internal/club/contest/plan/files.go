package plan

import (
	"cmp"
	"path"
	"slices"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
)

// Files returns the list that an entry plays with: the host's files, and those of the entrant's that are not in their
// way. It fails if the two together pass the bounds on an engine's files.
func Files(own, host bundle.Bundle) (bundle.Bundle, error) {
	files, folders := map[string]bool{}, map[string]bool{}
	for _, f := range host {
		files[f.Path] = true
		for dir := path.Dir(f.Path); dir != "."; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	inTheWay := func(f bundle.File) bool {
		for at := f.Path; at != "."; at = path.Dir(at) {
			if files[at] {
				return true
			}
		}
		return folders[f.Path]
	}
	merged := append(slices.DeleteFunc(slices.Clone(own), inTheWay), host...)
	slices.SortFunc(merged, func(a, b bundle.File) int { return cmp.Compare(a.Path, b.Path) })
	return bundle.Decode(merged.Encode())
}
