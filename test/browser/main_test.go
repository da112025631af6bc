// Package browser tests the dashboard, the HTML report and the rooms in Chromium, in Firefox, and through nginx.
package browser

import (
	"testing"

	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
