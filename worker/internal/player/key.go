package player

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

// readKey reads the variable that the engine's key_env names.
func (e *Engine) readKey() error {
	if e.KeyEnv == "" {
		return nil
	} else if process.IsWorkersOwn(e.KeyEnv) {
		return fmt.Errorf("engine %q cannot have %s, which is the worker's own; name another variable in key_env", e.Name, e.KeyEnv)
	}
	e.key = strings.TrimSpace(os.Getenv(e.KeyEnv))
	if e.key == "" {
		return fmt.Errorf("engine %q needs a key in the variable %.70s, which is not set; set it where the worker runs, and start that again", e.Name, e.KeyEnv)
	} else if e.IsService() && !httpguts.ValidHeaderFieldValue(e.key) {
		return fmt.Errorf("the key of engine %q, in the variable %.70s, has a control character; set it to the key alone", e.Name, e.KeyEnv)
	}
	return nil
}

// othersKeys lists the variables that hold the keys of the given engines, other than e's own.
func (e *Engine) othersKeys(lists ...[]spec.Engine) (names []string) {
	for _, engines := range lists {
		for i := range engines {
			if name := engines[i].KeyEnv; name != "" && name != e.KeyEnv && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// hider returns a function that takes the engine's secrets, with its key, out of a text. The worker must do that
// itself, as the coordinator knows neither a key nor a worker's own engine.
func (e *Engine) hider(params map[string]string) func(string) string {
	withKey := e.WithParams(params)
	if e.key != "" {
		withKey.Env = maps.Collect(maps.All(withKey.Env))
		withKey.Env[e.KeyEnv] = e.key
	}
	return spec.HideEnv(withKey)
}

// keyHider is like hider, but leaves the values of env. It is for the log of lines, which stays with the worker and
// is read to see exactly what an engine said.
func (e *Engine) keyHider() func(string) string {
	var keyOnly spec.Engine
	if e.key != "" {
		keyOnly.Env = map[string]string{e.KeyEnv: e.key}
	}
	return spec.HideEnv(keyOnly)
}

// hideAndCut returns the first bytes of a text, without secrets. They are taken out before the last cut, which could
// leave a piece of one that is too short to recognise.
func hideAndCut(text string, hide func(string) string, size int) string {
	text = hide(text[:min(len(text), 2*size)])
	return strings.ToValidUTF8(text[:min(len(text), size)], "")
}
