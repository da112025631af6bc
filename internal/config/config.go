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

	"golang.org/x/text/unicode/norm"
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/protocol/registry"
)

const (
	defaultGames = 100
	defaultSeed  = 1
)

var (
	topSection        = section{"the config", strings.Fields("name priority format rules games seed openings limit scale_time timeouts adjudicate sprt rounds adaptive tune schedule engines"), "engines: [{builtin: greedy}, {builtin: search}]"}
	engineSection     = section{"an engine", strings.Fields("name builtin level command wasm use protocol limit glob files dir wrapper args memory env init params threads restart step"), "{name: greedy, builtin: greedy}"}
	limitSection      = section{"limit", []string{"depth", "nodes", "move_time", "clock", "grace"}, "{depth: 4}"}
	timeoutsSection   = section{"timeouts", []string{"start", "move"}, "{start: 30s, move: 60s}"}
	openingsSection   = section{"openings", []string{"file", "plies", "random"}, "{file: xot.txt}, {random: 8}, balanced or none"}
	adjudicateSection = section{"adjudicate", []string{"empties"}, "{empties: 12}"}
	sprtSection       = section{"sprt", []string{"model", "bounds", "alpha", "beta"}, "{model: normalized, bounds: [0, 5]}"}
	adaptiveSection   = section{"adaptive", []string{"precision", "budget", "block"}, "{precision: 30, budget: 20000}"}
	tuneSection       = section{"tune", []string{"params", "block"}, "{params: {corner: {min: 0, max: 100}}}"}
	rangeSection      = section{"a param's range", []string{"min", "max", "step"}, "{min: 0, max: 100}"}
	scheduleSection   = section{"schedule", []string{"cron", "time_zone"}, `{cron: "0 19 * * *", time_zone: Europe/Paris}`}
	sections          = []section{
		topSection, engineSection, limitSection, timeoutsSection, openingsSection, adjudicateSection, sprtSection, adaptiveSection, tuneSection, rangeSection,
		scheduleSection,
	}

	formats   = spec.Formats()
	ruleSets  = []string{string(board.Othello), string(board.Reversi)}
	protocols = registry.Names()
)

// Config is a file that has no mistakes.
type Config struct {
	Spec spec.Tournament
	// Book and BookFile are the stored form and the path of the openings file, if any.
	Book     []byte
	BookFile string
	// Openings counts the different openings; 0 means too many to count.
	Openings int
	// Bundles has the engines' lists of files, and Sources each file's path, by hash.
	Bundles  map[string]bundle.Bundle
	Sources  map[string]string
	Warnings Problems
}

// Load reads the config at path, or from stdin if path is "-", and applies
// each KEY=VALUE of sets. Its error is a Problems.
func Load(path string, stdin io.Reader, sets []string) (*Config, error) {
	return load(path, stdin, sets, false)
}

// LoadAdditions is Load for a config whose engines, of which one will do, join a tournament.
func LoadAdditions(path string, stdin io.Reader, sets []string) (*Config, error) {
	return load(path, stdin, sets, true)
}

func load(path string, stdin io.Reader, sets []string, adding bool) (*Config, error) {
	r, c := newReader(path)
	r.adding = adding
	if root := r.open(path, stdin, c); root != nil {
		for _, argument := range sets {
			root = r.set(root, argument)
		}
		r.tournament(root, c)
	}
	if !slices.ContainsFunc(c.Spec.Engines, func(e spec.Engine) bool { return e.Command != nil }) {
		c.Spec.Dir = ""
	}
	return r.conclude(c)
}

func newReader(path string) (*reader, *Config) {
	return &reader{file: path, origins: map[*yaml.Node]string{}}, &Config{
		Spec:    spec.Tournament{Name: nameFromFile(path), Rules: board.Othello},
		Bundles: map[string]bundle.Bundle{}, Sources: map[string]string{},
	}
}

// open returns nil after a mistake.
func (r *reader) open(path string, stdin io.Reader, c *Config) *yaml.Node {
	var text textfile.Text
	var err error
	if path == "-" && stdin != nil {
		r.file = "stdin"
		text, err = textfile.Read(stdin, maxFileMiB)
	} else {
		text, err = textfile.Open(path, maxFileMiB)
	}
	if err == nil {
		c.Spec.Dir, err = filepath.Abs(filepath.Dir(path))
	}
	if err != nil {
		r.mistakes = Problems{{File: r.file, Message: "cannot read the config: " + err.Error()}}
		return nil
	}
	if text.GuessedLine > 0 {
		r.warnings = append(r.warnings, Problem{r.file, text.GuessedLine, 0, "the file is not UTF-8 and was read as Windows-1252; save it as UTF-8 if names look wrong"})
	}
	return r.document(text.Content)
}

func (r *reader) conclude(c *Config) (*Config, error) {
	if len(r.mistakes) > 0 {
		return nil, r.mistakes.tidy(r.file)
	}
	c.Warnings = r.warnings.tidy(r.file)
	return c, nil
}

func nameFromFile(path string) string {
	name := tidyName(strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "@", "-"))
	if path == "-" || name == "" {
		return "tournament"
	}
	return name
}

// tidyName makes a name of text that the config's author did not choose.
func tidyName(text string) string {
	runes := []rune(strings.TrimSpace(strings.Map(func(r rune) rune {
		if unprintable(r) {
			return '-'
		}
		return r
	}, norm.NFC.String(text))))
	return string(runes[:min(len(runes), spec.MaxNameLength)])
}

func (r *reader) tournament(root *yaml.Node, c *Config) {
	f, ok := r.mapping(root, topSection)
	if !ok {
		return
	}
	t := &c.Spec
	t.Format, t.Games, t.Seed = spec.RoundRobin, defaultGames, defaultSeed
	var watchdogSet bool
	t.Timeouts, watchdogSet = r.timeouts(f.values["timeouts"])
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
	if n := f.values["priority"]; n != nil {
		t.Priority = int(r.whole(n, "priority", 1, spec.MaxPriority))
	}
	if n := f.values["seed"]; n != nil {
		t.Seed = r.whole(n, "seed", math.MinInt64, math.MaxInt64)
	}
	if n := f.values["schedule"]; n != nil {
		t.Repeat = r.repeat(n)
	}
	list := f.values["engines"]
	if list != nil {
		r.engines(list, r.limit(f.values["limit"], t.Timeouts), c)
	} else if r.limit(f.values["limit"], t.Timeouts); !f.meant["engines"] {
		r.fail(root, "the config has no engines; add a list such as %s", topSection.example)
	}
	if !watchdogSet {
		outlastClocks(t)
	}
	if n := f.values["scale_time"]; n != nil {
		r.scaleTime(n, t)
	}
	if n := f.values["adjudicate"]; n != nil {
		r.adjudicate(n, t)
	}
	r.format(f, root, t)
	r.starts(t, r.openings(f.values["openings"], root, c))
	if encoded, _ := json.Marshal(t); len(encoded) > spec.MaxSize {
		r.fail(list, "the engines' settings add up to more than the limit of %d KiB; move long commands into scripts", spec.MaxSize>>10)
	}
}

func (r *reader) adjudicate(n *yaml.Node, t *spec.Tournament) {
	if f, ok := r.mapping(n, adjudicateSection); f.values["empties"] != nil {
		t.Adjudicate = int(r.whole(f.values["empties"], "empties", 0, spec.MaxAdjudicated))
	} else if ok && len(n.Content) == 0 {
		r.fail(n, "adjudicate is empty; write it like %s", adjudicateSection.example)
	}
}

func (r *reader) scaleTime(n *yaml.Node, t *spec.Tournament) {
	switch word := fold(n.Value); {
	case slices.Contains([]string{"false", "no", "off"}, word):
	case !slices.Contains([]string{"true", "yes", "on"}, word):
		r.fail(n, "scale_time must be true or false, not %s; write one of those", describe(n))
	case slices.ContainsFunc(t.Engines, func(e spec.Engine) bool { return e.Limit.Timed() || e.Use != "" }):
		t.ScaleTime = true
	default:
		r.warn(n, "scale_time does nothing, as no engine plays under move_time or a clock")
	}
}
