package spec

import "regexp"

var namedBot = regexp.MustCompile(`^(.+):([\pL_][\pL\pN_.]*)$`)

// PythonBot splits the engine's "bot.py:name". The name is "" if there is none.
func (e *Engine) PythonBot() (file, name string) {
	if m := namedBot.FindStringSubmatch(e.Python); m != nil {
		return m[1], m[2]
	}
	return e.Python, ""
}

// RunsProgram reports whether the engine is a command or a Python bot, which a worker runs with its own rights.
func (e *Engine) RunsProgram() bool { return len(e.Command) > 0 || e.Python != "" }
