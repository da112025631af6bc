// Package deploy tests the files in deploy/, the Dockerfile and the releases, with the real tools that read them.
package deploy

import (
	"testing"

	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
