package journal

import (
	"math"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/schedule"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// maxKeyStarts keeps a large field from costing memory. Its runs share most of their games anyway.
const maxKeyStarts = 1 << 16

// keyStarts says where in a tournament's log each pairing begins. So a new run of a name that has had thousands,
// each with other engines, need not read their games to find that it shares none.
type keyStarts struct {
	// at has a position that is no later than the pairing's first pair.
	at map[spec.Key]uint64
	// unknown means that the log has pairs that were not added, and at is then nil.
	unknown bool
}

func (k *keyStarts) add(key spec.Key, position uint64) {
	switch {
	case k.unknown || k.at[key] != 0:
	case len(k.at) == maxKeyStarts:
		*k = keyStarts{unknown: true}
	case k.at == nil:
		k.at = map[spec.Key]uint64{key: position}
	default:
		k.at[key] = position
	}
}

// before returns a position up to which the log has no pair of a plan.
func (k *keyStarts) before(plan *schedule.Plan) uint64 {
	if k.unknown {
		return 0
	}
	before := uint64(math.MaxUint64)
	for _, p := range plan.Pairings {
		if at := k.at[p.Key]; at != 0 {
			before = min(before, at-1)
		}
	}
	return before
}
