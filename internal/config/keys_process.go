package config

import (
	"maps"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/config/yamlread"
)

// This file has the values of the keys that say how an engine's process is run.

const restartEachGame, restartNever = "each-game", "never"

func checkEnv(r *reader, at *yaml.Node, name, value string) {
	if name == "" || strings.ContainsAny(name, "=\x00") {
		r.Fail(at, "%.70q cannot name a variable; write NAME: value", name)
	} else if value == spec.Hidden {
		r.Warn(at, "the value of %.70s was hidden when this config was downloaded; put the real one back", name)
	}
}

// writeEnv hides every value, even one too short for a hider to recognise.
func writeEnv(e *engineEntry, _ hider) any {
	env := maps.Clone(e.Env)
	for name := range env {
		env[name] = spec.Hidden
	}
	return env
}

// readLines reads a list of texts, or one text, as lines that are not blank.
func (r *reader) readLines(n *yaml.Node, what string) (lines []string) {
	for line := range strings.Lines(strings.Join(r.Words(n, what), "\n")) {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			lines = append(lines, trimmed)
		}
	}
	return lines
}

func restartValue() value[engineEntry] {
	when := choice(restartEachGame, restartNever)
	return value[engineEntry]{
		schema: &when.schema,
		read: func(r *reader, f field, e *engineEntry) {
			word, why := when.read(r, f), whyMustRestart(&e.Engine)
			if word == restartNever && why != "" {
				r.Fail(f.node, "this engine must restart for each game, as %s", why)
			}
			e.Restart = word == restartEachGame || why != ""
		},
		absent: func(_ *reader, _ yamlread.Fields, e *engineEntry) { e.Restart = whyMustRestart(&e.Engine) != "" },
		write: func(e *engineEntry, _ hider) any {
			if !e.Restart {
				return nil
			}
			return restartEachGame
		},
	}
}

// whyMustRestart returns the reason that an engine needs a new process for each game, or "".
func whyMustRestart(e *spec.Engine) string {
	if p := e.Speaks(); p.OneGame {
		return p.Title + " has no way to begin a second game"
	} else if e.UsesAtStart(spec.Seed) {
		return "{seed} differs for each game; move it into init"
	}
	return ""
}
