// Package bench measures the built binary from outside, each figure against a baseline on the same machine.
package bench

import (
	"testing"

	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
