package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/worker"
)

const (
	maxSlots    = 4096
	poolPerSlot = 8
)

// workerFlags is for the commands that play games.
type workerFlags struct {
	worker.Options
	engines, cacheSize, engineLog string
	logFile                       *os.File
}

func (f *workerFlags) add(cmd *cobra.Command, cache string) {
	flags := cmd.Flags()
	flags.IntVar(&f.Slots, "slots", runtime.GOMAXPROCS(0), "play `N` games at once")
	flags.BoolVar(&f.Pin, "pin", false, "keep each slot and its engines on one core (Linux)")
	flags.IntVar(&f.Pool, "pool", 0, "keep up to `N` engines warm beside those in play (default 8 for each slot)")
	flags.Float64Var(&f.Speed, "speed", 0, "for scale_time, take this machine to be `X` times as fast as the reference (default: measure it)")
	flags.StringVar(&f.engines, "engines", "", "offer the engines in `FILE` to configs that name them with use")
	flags.StringVar(&f.CacheDir, "cache", "", "keep engines' files in `DIR` (default "+cache+")")
	flags.StringVar(&f.cacheSize, "cache-size", "4GiB", "keep up to `SIZE` of them")
	flags.StringVar(&f.engineLog, "engine-log", "", "append every line to and from engines to `FILE`, or - for stderr")
}

// open checks the flags and reads what they name.
func (f *workerFlags) open(cmd *cobra.Command, cache string) (worker.Options, error) {
	o := f.Options
	if !cmd.Flags().Changed("pool") {
		o.Pool = poolPerSlot * o.Slots
	}
	mebibytes, err := config.ParseMiB(f.cacheSize)
	switch {
	case o.Slots < 1 || o.Slots > maxSlots:
		return o, input.Errorf("--slots is %d; use a number from 1 to %d", o.Slots, maxSlots)
	case o.Pool < 0:
		return o, input.Errorf("--pool is %d; use 0 or more", o.Pool)
	case err != nil:
		return o, input.Errorf("--cache-size: %v", err)
	}
	o.CacheDir, o.CacheBytes = cmp.Or(o.CacheDir, cache), mebibytes<<20
	if f.engines != "" {
		var warnings config.Problems
		if o.Roster, warnings, err = config.LoadRoster(f.engines); err != nil {
			return o, err
		}
		warnings.Warn(cmd.ErrOrStderr())
	}
	if f.engineLog == "-" {
		o.EngineLog = cmd.ErrOrStderr()
	} else if f.engineLog != "" {
		if f.logFile, err = os.OpenFile(f.engineLog, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
			return o, input.Errorf("--engine-log: %v", err)
		}
		o.EngineLog = f.logFile
	}
	return o, o.Check()
}

func (f *workerFlags) close() {
	if f.logFile != nil {
		f.logFile.Close()
	}
}

func userCache() string {
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "outflank")
	}
	return "outflank-cache" // a service may have no home
}
