package process

import (
	"os"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestTheKernelIsOfferedProgramsBeforeTheWorker(t *testing.T) {
	before, _ := os.ReadFile("/proc/self/oom_score_adj")
	p := start(t, "cat /proc/self/oom_score_adj")
	p.Allow(t.Context(), time.Minute, false)
	line, err := p.ReadLine()
	check.NoError(t, err)
	check.Equal(t, "the program's score", string(line), "1000")
	after, _ := os.ReadFile("/proc/self/oom_score_adj")
	check.Equal(t, "the worker's score", string(after), string(before))
}

func TestTheLargestProgramIsKilledWithItsChildrensMemoryCounted(t *testing.T) {
	const hold = `sh -c 'x=$(head -c 8000000 /dev/zero | tr "\0" x); echo full; sleep 600; :'`
	small, large := start(t, hold+"; :"), start(t, "setsid "+hold+" & "+hold+"; :")
	for _, p := range []*Process{small, large, large} {
		p.Allow(t.Context(), time.Minute, false)
		_, err := p.ReadLine()
		check.NoError(t, err)
	}
	children := []*child{small.child, large.child}
	check.Equal(t, "a kill, though others hold the memory", killLargest(children, 16<<30), false)
	check.Equal(t, "a kill", killLargest(children, 20<<20), true)
	exit := large.Stop()
	check.Contains(t, exit.Description, "ran out of memory", "of the worker's 20 MiB")
	check.Equal(t, "greedy", exit.OutOfMemory.Greedy(), true)
	check.Equal(t, "the small program has exited", small.hasExited(), false)
}
