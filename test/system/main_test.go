// Package system tests the built binary as its users run it: commands, engines, clusters and the API,
// with real processes, signals and NATS servers.
package system

import (
	"testing"

	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
