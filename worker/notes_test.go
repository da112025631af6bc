package worker

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestNotesGoOnlyToACoordinatorThatReadsThem(t *testing.T) {
	t.Parallel()
	const bot = `while read -r turn; do id=${turn#*:} move=${turn#*legal???}; echo "{\"id\": ${id%%,*}, \"move\": \"$(printf %.2s "${move#?}")\", \"note\": \"hi\"}"; done`
	testenv.Unix(t)
	c, path := newTestCoordinator(t), filepath.Join(t.TempDir(), "bot.sh")
	check.NoError(t, os.WriteFile(path, []byte(bot), 0o600))
	c.assignRun(against(t, fmt.Sprintf("{protocol: jsonl, command: [/bin/sh, %q]}", path)))
	c.startWorker(Options{Trust: true})
	for i, tagged := range []bool{false, true} {
		job, err := json.Marshal(wire.Job{ID: uint64(1 + i), Assignment: "run", Spans: []wire.Span{{Key: testKey, Engines: [2]int{0, 1}, To: 1}}, Tagged: tagged})
		check.NoError(t, err)
		_, err = c.conn.JS.Publish(t.Context(), wire.JobPrefix+"run", job)
		check.NoError(t, err)
		_, pairs := c.answerResult(wire.ResultSettled)
		check.Equal(t, "the cause of a forfeit", pairs[0].Games[0].Cause, "")
		check.Equal(t, "it has notes", pairs[0].Games[0].Comments != "", tagged)
	}
}
