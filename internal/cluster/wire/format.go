package wire

import (
	"strconv"

	"github.com/outflank-reversi/outflank/internal/version"
)

// StoreFormat rises when a store may hold what an earlier release would misread.
// Each version only adds to the last, so one reader serves all.
const StoreFormat = 3

// CheckFormat refuses something that says it is of a later format. One that says nothing is early.
func CheckFormat(what, format string) error {
	if n, err := strconv.Atoi(format); format != "" && (err != nil || n > StoreFormat) {
		return BadInput("%s has format %.20s, and Outflank %s reads up to format %d; use a later release", what, format, version.String(), StoreFormat)
	}
	return nil
}
