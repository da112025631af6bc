package command

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/outflank-reversi/outflank/engine"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/cache"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// subject holds the flags that "engine check", "gauge" and "suite" share, which say how to run the engine.
type subject struct {
	config   string
	protocol string
	sets     []string
	timeout  time.Duration
	verbose  bool
	// wantsSetUp makes detection prefer a protocol that can give the engine any position.
	wantsSetUp bool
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

func (s *subject) loadConfig(cmd *cobra.Command) (*config.Config, error) {
	if s.timeout < 0 {
		return nil, errNegativeTimeout
	} else if s.protocol != "" {
		return nil, input.Errorf("the config says which protocol its engines speak; leave --protocol out")
	}
	return config.Load(s.config, cmd.InOrStdin(), s.sets)
}

// loadAnyEngine is loadEngine for a command that also takes a built-in. A program of the same name comes first.
func (s *subject) loadAnyEngine(cmd *cobra.Command, args []string) (*config.Config, error) {
	if len(args) == 0 || s.protocol != "" || s.timeout < 0 || !isBuiltin(args[0]) {
		return s.loadEngine(cmd, args, cmd.ErrOrStderr(), false)
	} else if len(args) > 1 {
		return nil, input.Errorf("the built-in %s takes no arguments; put flags before it, such as --set limit.depth=6", args[0])
	}
	return config.Entry{Sets: append([]string{"builtin=" + args[0]}, s.sets...), Timeout: s.timeout}.Load()
}

func isBuiltin(word string) bool {
	if _, known := engine.Lookup(word); !known {
		return false
	}
	_, err := exec.LookPath(word)
	return err != nil && !program.IsRegular(word)
}

func (s *subject) loadEngine(cmd *cobra.Command, args []string, notes io.Writer, hurry bool) (*config.Config, error) {
	if s.timeout < 0 {
		return nil, errNegativeTimeout
	} else if len(args) == 0 {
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

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
