package command

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/worker/internal/detect"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// checkTimeout is the default time for a start or a move, while an engine is tried or checked.
const checkTimeout = 10 * time.Second

var errNoProtocol = errors.New("not fit to play: no known protocol worked")

// loadBot loads the bot that args name. Unless the flags give its protocol, that is found by trying them all, and
// notes is told the outcome. With hurry, a bot that uses all the time that it is told gets less than its default.
func (s *subject) loadBot(cmd *cobra.Command, args []string, notes io.Writer, hurry bool) (*config.Config, error) {
	sets := config.Sets(s.sets)
	ways := detect.Ways(sets.Value("dir"), args)
	for i := range ways {
		ways[i] = ways[i].With(sets...)
		ways[i].Timeout = s.timeout
	}
	if sets.Has("protocol") {
		// With a protocol, a Python file is a program.
		return ways[max(0, slices.IndexFunc(ways, func(e config.Entry) bool { return e.Python == "" }))].Load()
	} else if sets.Has("build") {
		return nil, errBuildNeedsProtocol
	}
	r, err := s.detect(cmd, ways)
	switch {
	case err != nil:
		return nil, err
	case r.Nearest == nil:
		return ways[0].Load()
	case !r.Recognised() && len(r.Attempts) == 1: // there was nothing to choose among
		return r.Nearest.Entry.Load()
	case !r.Recognised():
		r.WriteFailure(notes)
		return nil, errNoProtocol
	}
	entry, verdict := r.Nearest.Entry, "It speaks %s. In a config:\n\n%s\n"
	if !r.Works() {
		verdict = "It speaks %s, but with a fault. Once that is mended, in a config:\n\n%s\n"
	}
	yaml, err := config.DescribeEntries([]config.Entry{entry})
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(notes, verdict, r.Nearest.Protocol(), yaml)
	if hurry && r.Nearest.UsesItsTime() {
		entry = entry.With(r.Nearest.Hurry...)
		fmt.Fprintf(notes, "To be quick, it is checked with --set %s.\n", strings.Join(r.Nearest.Hurry, " --set "))
	}
	return entry.Load()
}

// detect tries the ways in every protocol. If positions are to be set up and the one that it finds cannot do that,
// it looks for another that the bot speaks too, as many do.
func (s *subject) detect(cmd *cobra.Command, ways []config.Entry) (detect.Result, error) {
	began := time.Now()
	r, err := s.detector(cmd).Detect(cmd.Context(), ways)
	if err != nil || !s.wantsSetUp || !r.Works() {
		return r, err
	} else if found, err := r.Nearest.Entry.Load(); err != nil || found.Spec.Engines[0].Speaks().Takes.Position {
		return r, err
	}
	// The first search has shown how long the bot needs, so the protocols that it ignores are not waited for in full.
	brief := *s
	brief.timeout = cmp.Or(s.timeout, min(checkTimeout, 2*time.Second+3*time.Since(began)))
	second := brief.detector(cmd)
	second.SetUpOnly = true
	if other, err := second.Detect(cmd.Context(), ways); err != nil || other.Works() {
		return other, err
	}
	return r, nil
}

func (s *subject) detector(cmd *cobra.Command) *detect.Detector {
	trying := subject{timeout: cmp.Or(s.timeout, checkTimeout)}
	var trace *player.Trace
	if s.verbose {
		trace = player.NewTrace(cmd.ErrOrStderr())
	}
	return &detect.Detector{Timeout: trying.timeout, NewPlayer: func(loaded *config.Config) (player.Player, func(), error) {
		host, cleanUp, err := trying.host(cmd, loaded)
		if err != nil {
			return nil, nil, err
		}
		host.Trace = trace
		e, _, err := host.Accept(&loaded.Spec, 0)
		if err != nil {
			cleanUp()
			return nil, nil, err
		}
		p := host.NewPlayer(e, trying.playerOptions(&loaded.Spec, io.Discard))
		return p, func() { p.Close(); cleanUp() }, nil
	}}
}
