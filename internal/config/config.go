// Package config reads a tournament's YAML file: strictly where a mistake
// could change what is played, and kindly where the meaning is plain.
package config

import (
	"encoding/json"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/spec"
	"github.com/outflank-reversi/outflank/internal/textfile"
)

const (
	defaultGames = 100
	defaultSeed  = 1
	defaultStart = 30 * time.Second
	defaultMove  = 60 * time.Second
	maxDepthPly  = 64
	maxNodes     = 1_000_000_000_000
)

var (
	topSection      = section{"the config", []string{"name", "format", "rules", "games", "seed", "openings", "limit", "timeouts", "engines"}, "engines: [{builtin: greedy}, {builtin: search}]"}
	engineSection   = section{"an engine", []string{"name", "builtin", "protocol", "command", "limit"}, "{name: greedy, builtin: greedy}"}
	limitSection    = section{"limit", []string{"depth", "nodes", "move_time"}, "{depth: 4}"}
	timeoutsSection = section{"timeouts", []string{"start", "move"}, "{start: 30s, move: 60s}"}
	openingsSection = section{"openings", []string{"file", "random"}, "{file: xot.txt}, {random: 8} or none"}
	sections        = []section{topSection, engineSection, limitSection, timeoutsSection, openingsSection}

	formats   = []string{spec.RoundRobin, spec.Match}
	ruleSets  = []string{string(board.Othello), string(board.Reversi)}
	protocols = []string{spec.GTP}
)

// Config is a file that has no mistakes.
type Config struct {
	Spec spec.Tournament
	// Book and BookFile are the stored form and the path of the openings file, if any.
	Book     []byte
	BookFile string
	// Openings counts the different openings; 0 means too many to count.
	Openings int
	Warnings Problems
}

// Load reads the config at path, or from stdin if path is "-", and applies
// each KEY=VALUE of sets. Its error is a Problems.
func Load(path string, stdin io.Reader, sets []string) (*Config, error) {
	r := &reader{file: path, origins: map[*yaml.Node]string{}}
	c := &Config{Spec: spec.Tournament{Name: nameFromFile(path)}}
	var text textfile.Text
	var err error
	if path == "-" {
		r.file = "stdin"
		text, err = textfile.Read(stdin, maxFileMiB)
	} else {
		text, err = textfile.Open(path, maxFileMiB)
	}
	if err == nil {
		c.Spec.Dir, err = filepath.Abs(filepath.Dir(path))
	}
	if err != nil {
		return nil, Problems{{File: r.file, Message: "cannot read the config: " + err.Error()}}
	}
	if text.GuessedLine > 0 {
		r.warnings = append(r.warnings, Problem{r.file, text.GuessedLine, 0, "the file is not UTF-8 and was read as Windows-1252; save it as UTF-8 if names look wrong"})
	}
	if root := r.document(text.Content); root != nil {
		for _, argument := range sets {
			root = r.set(root, argument)
		}
		r.tournament(root, c)
	}
	if len(r.mistakes) > 0 {
		return nil, r.mistakes.tidy(r.file)
	}
	if !slices.ContainsFunc(c.Spec.Engines, func(e spec.Engine) bool { return e.Command != nil }) {
		c.Spec.Dir = ""
	}
	c.Warnings = r.warnings.tidy(r.file)
	return c, nil
}

func nameFromFile(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	name = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unprintable(r) || r == '@' {
			return '-'
		}
		return r
	}, name))
	if path == "-" || name == "" {
		return "tournament"
	}
	runes := []rune(name)
	return string(runes[:min(len(runes), spec.MaxNameLength)])
}

func (r *reader) tournament(root *yaml.Node, c *Config) {
	f, ok := r.mapping(root, topSection)
	if !ok {
		return
	}
	t := &c.Spec
	t.Format, t.Rules, t.Games, t.Seed = spec.RoundRobin, board.Othello, defaultGames, defaultSeed
	t.Timeouts = r.timeouts(f.values["timeouts"])
	if n := f.values["name"]; n != nil {
		t.Name = r.name(n)
		if base, run := spec.SplitRun(t.Name); run > 0 {
			r.fail(n, "a name ending in @%d would mean a run of %q; choose another ending", run, base)
		}
	}
	if n := f.values["format"]; n != nil {
		t.Format = r.choice(n, "format", formats)
	}
	if n := f.values["rules"]; n != nil {
		t.Rules = board.Rules(r.choice(n, "rules", ruleSets))
	}
	if n := f.values["seed"]; n != nil {
		t.Seed = r.whole(n, "seed", math.MinInt64, math.MaxInt64)
	}
	list := f.values["engines"]
	if list != nil {
		r.engines(list, r.limit(f.values["limit"], t.Timeouts), t)
	} else if r.limit(f.values["limit"], t.Timeouts); !f.meant["engines"] {
		r.fail(root, "the config has no engines; add a list such as %s", topSection.example)
	}
	if n := f.values["games"]; n != nil {
		r.games(n, t)
	}
	r.openings(f.values["openings"], root, c)
	if encoded, _ := json.Marshal(t); len(encoded) > spec.MaxSize {
		r.fail(list, "the engines' settings add up to more than the limit of %d KiB; move long commands into scripts", spec.MaxSize>>10)
	}
}

func (r *reader) games(n *yaml.Node, t *spec.Tournament) {
	t.Games = r.whole(n, "games", 2, spec.MaxGames)
	if t.Games%2 != 0 {
		r.fail(n, "games must be even, since each opening is played with both colours; use %d or %d", t.Games-1, t.Games+1)
	}
	if pairings := spec.Pairings(len(t.Engines)); t.Games*pairings > spec.MaxGames {
		r.fail(n, "%d pairings of %d games are more than the limit of %d games; use at most %d", pairings, t.Games, spec.MaxGames, spec.MaxGames/pairings&^1)
	}
}

func (r *reader) timeouts(n *yaml.Node) spec.Timeouts {
	timeouts := spec.Timeouts{Start: defaultStart, Move: defaultMove}
	if n == nil {
		return timeouts
	}
	f, _ := r.mapping(n, timeoutsSection)
	if n := f.values["start"]; n != nil {
		timeouts.Start = r.duration(n, "timeouts.start")
	}
	if n := f.values["move"]; n != nil {
		timeouts.Move = r.duration(n, "timeouts.move")
	}
	return timeouts
}

func (r *reader) limit(n *yaml.Node, timeouts spec.Timeouts) (limit spec.Limit) {
	if n == nil {
		return limit
	}
	f, _ := r.mapping(n, limitSection)
	if n := f.values["depth"]; n != nil {
		limit.Depth = int(r.whole(n, "depth", 1, maxDepthPly))
	}
	if n := f.values["nodes"]; n != nil {
		limit.Nodes = r.whole(n, "nodes", 1, maxNodes)
	}
	if n := f.values["move_time"]; n != nil {
		if limit.MoveTime = r.duration(n, "move_time"); timeouts.Move > 0 && limit.MoveTime >= timeouts.Move {
			r.fail(n, "move_time %v would run into the watchdog of %v; raise timeouts.move above it", limit.MoveTime, timeouts.Move)
		}
	}
	return limit
}
