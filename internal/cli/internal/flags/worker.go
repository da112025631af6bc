package flags

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/worker"
)

const (
	maxSlots    = 4096
	poolPerSlot = 8
)

// Worker holds the flags of the commands that play games: run and worker.
type Worker struct {
	worker.Options
	engines, cacheSize, engineLog, devices string
	logFile                                *os.File
}

// AddTo declares the flags on cmd. cacheHelp describes the default of --cache.
func (f *Worker) AddTo(cmd *cobra.Command, cacheHelp string) {
	set := cmd.Flags()
	set.IntVar(&f.Slots, "slots", worker.DefaultSlots(), "play `N` games at once")
	set.BoolVar(&f.Pin, "pin", false, "keep each slot and its engines on one core (Linux)")
	set.StringVar(&f.devices, "devices", "", "give each slot one of the GPUs in `LIST`, such as 0,1, as {device} and CUDA_VISIBLE_DEVICES")
	set.IntVar(&f.Pool, "pool", 0, "keep up to `N` engines warm beside those in play (default 8 for each slot)")
	set.Float64Var(&f.Speed, "speed", 0, "for scale_time, take this machine to be `X` times as fast as the reference (default: measure it)")
	set.StringVar(&f.engines, "engines", "", "offer the engines in `FILE` to configs that name them with use")
	set.StringVar(&f.CacheDir, "cache", "", "keep engines' files and builds in `DIR` (default "+cacheHelp+")")
	set.StringVar(&f.cacheSize, "cache-size", "4GiB", "keep up to `SIZE` of them")
	set.StringVar(&f.engineLog, "engine-log", "", "append every line to and from engines to `FILE`, or - for stderr")
}

// Open checks the flags, reads the --engines file and opens the --engine-log.
func (f *Worker) Open(cmd *cobra.Command, defaultCache string) (worker.Options, error) {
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
	o.CacheDir, o.CacheBytes = cmp.Or(o.CacheDir, defaultCache), mebibytes<<20
	o.Private = privatePaths(cmd)
	if f.devices != "" {
		if o.Devices, err = worker.ParseDevices(f.devices); err != nil {
			return o, err
		} else if len(o.Devices) > o.Slots {
			fmt.Fprintf(cmd.ErrOrStderr(), "warning: --devices lists %d and --slots is %d, so some stay idle; raise --slots\n", len(o.Devices), o.Slots)
		}
	}
	if f.engines != "" {
		var warnings config.Problems
		o.Roster, warnings, err = config.LoadRoster(f.engines)
		if err != nil {
			return o, err
		}
		warnings.Warn(cmd.ErrOrStderr())
	}
	if f.engineLog == "-" {
		o.EngineLog = cmd.ErrOrStderr()
	} else if f.engineLog != "" {
		f.logFile, err = os.OpenFile(f.engineLog, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		if err != nil {
			return o, input.Errorf("--engine-log: %v", err)
		}
		o.EngineLog = f.logFile
	}
	return o, o.Check()
}

// privatePaths lists the command's data directory, tokens, keys and logs, which no sandbox may show.
func privatePaths(cmd *cobra.Command) (paths []string) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if kind, _ := pflag.UnquoteUsage(flag); kind == "FILE" || kind == "DIR" {
			paths = append(paths, flag.Value.String())
		}
	})
	return paths
}

// Close closes the file of --engine-log.
func (f *Worker) Close() {
	if f.logFile != nil {
		f.logFile.Close()
	}
}
