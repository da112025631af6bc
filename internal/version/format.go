package version

import (
	"strconv"

	"github.com/outflank-reversi/outflank/internal/input"
)

// StoreFormat is the version of the stored data. It rises when a store may hold
// something that an earlier release would misread. Each version only adds to the one
// before, so one reader serves all.
const StoreFormat = 4

// CheckFormat refuses a store or backup whose format is later than StoreFormat.
// An empty format is accepted, since the first release recorded none.
func CheckFormat(what, format string) error {
	if n, err := strconv.Atoi(format); format != "" && (err != nil || n > StoreFormat) {
		return input.Errorf("%s has format %.20s, and Outflank %s reads up to format %d; use a later release", what, format, String(), StoreFormat)
	}
	return nil
}
