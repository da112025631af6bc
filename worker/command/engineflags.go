package command

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// subject holds the flags that "engine check" and "engine gauge" share, which say how to run the engine.
type subject struct {
	protocol string
	sets     []string
	timeout  time.Duration
	verbose  bool
}

var errNegativeTimeout = input.Errorf("--timeout cannot be negative")

func (s *subject) addFlags(flags *pflag.FlagSet, setUsage string) {
	flags.SetInterspersed(false)
	names := registry.NamesWithPresets()
	last := len(names) - 1
	flags.StringVar(&s.protocol, "protocol", "", fmt.Sprintf("the engine speaks `P`: %s or %s (default: try them all)", strings.Join(names[:last], ", "), names[last]))
	flags.StringArrayVar(&s.sets, "set", nil, setUsage)
	flags.BoolVarP(&s.verbose, "verbose", "v", false, "show every line, on stderr")
}

func (s *subject) loadEngine(cmd *cobra.Command, args []string, notes io.Writer, hurry bool) (*config.Config, error) {
	if len(args) == 0 {
		return nil, input.Errorf(`the engine's command is missing; see "%s --help"`, cmd.CommandPath())
	} else if s.protocol != "" {
		s.sets = append(s.sets, "protocol="+s.protocol)
	}
	if isURL(args[0]) && len(args) > 1 {
		return nil, input.Errorf("a URL takes no arguments; put flags before it")
	} else if isURL(args[0]) {
		return config.Entry{URL: args[0], Sets: s.sets, Timeout: s.timeout}.Load()
	}
	return s.loadBot(cmd, args, notes, hurry)
}

func isURL(word string) bool {
	return strings.HasPrefix(word, "http://") || strings.HasPrefix(word, "https://")
}

// waitAloud waits for a busy engine while keep returns true, and writes each new reason once the wait is noticeable.
func waitAloud(notes io.Writer, keep func(*player.Delay) bool) player.Waiter {
	shown := ""
	return player.WaitWhile(func(d *player.Delay) bool {
		waits := keep(d)
		if waits && d.Why != shown && d.Waited+d.Next >= time.Second {
			shown = d.Why
			fmt.Fprintf(notes, "note  waiting: engine %q %s\n", d.Engine.Name, report.Printable(d.Why))
		}
		return waits
	})
}

// host sets up what a worker would give an engine, with a temporary cache that cleanUp removes.
func (s *subject) host(cmd *cobra.Command, loaded *config.Config) (host *player.Host, cleanUp func(), err error) {
	scratch, err := os.MkdirTemp("", "outflank-check-")
	if err != nil {
		return nil, nil, err
	}
	host = &player.Host{Trust: true, Cache: cache.New(scratch, 1<<30, fromDisk(loaded))}
	if s.verbose {
		host.Trace = player.NewTrace(cmd.ErrOrStderr())
	}
	return host, func() {
		host.Cache.Close()
		_ = os.RemoveAll(scratch)
	}, nil
}

func (s *subject) playerOptions(t *spec.Tournament, notes io.Writer) player.Options {
	var warned sync.Map
	return player.Options{
		Rules:    t.Rules,
		Timeouts: spec.Timeouts{Start: cmp.Or(s.timeout, t.Timeouts.Start), Move: cmp.Or(s.timeout, t.Timeouts.Move)}, StartTries: 1,
		Warn: func(warning string) {
			if _, again := warned.LoadOrStore(warning, true); !again {
				fmt.Fprintln(notes, "note ", warning)
			}
		},
	}
}

// fromDisk serves an engine's files from the local disk or git in place of NATS, so that the engine runs in a copy of
// them as it would on a worker.
func fromDisk(c *config.Config) cache.Download {
	return func(_ context.Context, hash string, use func(io.Reader) error) error {
		if list, ok := c.Bundles[hash]; ok {
			return use(bytes.NewReader(list.Encode()))
		}
		f, err := c.Open(hash)
		if err != nil {
			return err
		}
		return errors.Join(use(f), f.Close())
	}
}
