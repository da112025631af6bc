// Package chaos kills, freezes and disconnects Outflank's processes, and fills their disk. The games
// and the report must come out as they do in an undisturbed run.
package chaos

import (
	"testing"

	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
