package system

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/version"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestOldStoresVerifyAndOnlyWritingUpgradesThem(t *testing.T) {
	harness.Parallel(t)
	for format, name := range map[string]string{"format1": "default", "format2": "swiss", "format3": "t"} {
		d := withStore(storedDir(t), format)
		formats := func() []string {
			file, _ := os.ReadFile(d.Path("outflank-data/format")) // format 1 may have none
			return []string{strings.TrimSpace(string(file)), d.Read("outflank-data/jetstream/$G/streams/OUTFLANK_LOG/meta.inf")}
		}
		before := formats()
		for _, args := range [][]string{{"verify"}, {"status"}, {"status", name}, {"export", name, "--out", "-"}, {"backup", "b.zip"}} {
			d.Run(0, args...)
		}
		check.Equal(t, "the formats after reading", formats(), before)
		d.Run(0, "delete", name, "--yes")
		check.Equal(t, "the format after writing", formats()[0], fmt.Sprint(version.StoreFormat))
		d.Run(0, "verify")
		d.Run(0, "restore", "b.zip", "--data", "new")
		d.Run(0, "verify", "--data", "new")
	}
}
