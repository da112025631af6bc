package spec

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"
)

// The placeholders that every command and module has, beside its params.
const (
	Depth      = "depth"
	Nodes      = "nodes"
	MoveTimeMS = "move_time"
	MoveTimeS  = "move_time_s"
	Seed       = "seed"
	Threads    = "threads"
	// Device is the GPU that a worker's --devices gives to the slot.
	Device = "device"
	// WorkDir is the directory where the engine runs. Only a wrapper can use it.
	WorkDir = "dir"
)

// ParamName is a regular expression for what can stand between a placeholder's braces.
const ParamName = `[A-Za-z_][A-Za-z0-9_]*`

// {{name}} is a way to write {name}, and a shell's ${name} is left alone.
var placeholder = regexp.MustCompile(`\{\{` + ParamName + `\}\}|\$?\{` + ParamName + `\}`)

// Values maps the names of placeholders to their texts.
type Values map[string]string

// Placeholders lists the names of the placeholders in text.
func Placeholders(text string) (names []string) {
	for _, found := range placeholder.FindAllString(text, -1) {
		if found[0] != '$' && found[1] != '{' {
			names = append(names, found[1:len(found)-1])
		}
	}
	return names
}

// Expand fills in the placeholders in text. A placeholder without a value stays as it is.
func (v Values) Expand(text string) string {
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		inner := found[1 : len(found)-1]
		if inner[0] == '{' && found[0] == '{' {
			return inner
		}
		if value, ok := v[inner]; ok {
			return value
		}
		return found
	})
}

// ExpandAll expands each text.
func (v Values) ExpandAll(texts []string) []string {
	expanded := make([]string, len(texts))
	for i, text := range texts {
		expanded[i] = v.Expand(text)
	}
	return expanded
}

// Values returns the engine's placeholders, except {dir} and limits that are not
// set. The seed is cut to 31 bits, which any language can read.
func (e *Engine) Values(seed uint64) Values {
	v := Values{Seed: strconv.FormatUint(seed>>33, 10), Threads: strconv.Itoa(e.Slots())}
	maps.Copy(v, e.Params)
	if e.Limit.Depth > 0 {
		v[Depth] = strconv.Itoa(e.Limit.Depth)
	}
	if e.Limit.Nodes > 0 {
		v[Nodes] = strconv.FormatInt(e.Limit.Nodes, 10)
	}
	if t := e.Limit.MoveTime; t > 0 {
		v[MoveTimeMS] = strconv.FormatInt(max(t, time.Millisecond).Milliseconds(), 10)
		v[MoveTimeS] = strconv.FormatFloat(t.Seconds(), 'f', -1, 64)
	}
	return v
}

// Mentions reports whether one of the texts has the named placeholder.
func Mentions(name string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(Placeholders(text), name) })
}

// UsesAtStart reports whether the named placeholder is in a setting that is fixed when the engine's process starts.
func (e *Engine) UsesAtStart(name string) bool {
	return Mentions(name, slices.Concat(e.Command, e.Args, e.Wrapper, slices.Collect(maps.Values(e.Env)))...)
}

// Uses reports whether any of the engine's settings has the named placeholder.
func (e *Engine) Uses(name string) bool {
	return e.UsesAtStart(name) || Mentions(name, e.InitLines()...)
}
