package spec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Hidden stands in for a value of an engine's env.
const Hidden = "[hidden]"

// A shorter value, such as a number of threads, cannot be told from other text.
const shortestSecret = 4

// HideEnv gives a function that takes the values of the engines' env out of a
// text. Engines print their keys, and configs reuse them in commands.
func HideEnv(engines ...Engine) func(string) string {
	replacements := map[string]string{}
	for _, e := range engines {
		for name, template := range e.Env {
			for _, value := range e.secrets(template) {
				if replacements[name+"="+value] = name + "=" + Hidden; len(value) >= shortestSecret {
					replacements[value] = Hidden
				}
			}
		}
	}
	if len(replacements) == 0 {
		return func(text string) string { return text }
	}
	var secrets, pairs []string
	for secret := range replacements {
		secrets = append(secrets, secret)
	}
	// The longest goes first, as one value may begin with another.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, secret := range secrets {
		pairs = append(pairs, secret, replacements[secret])
	}
	// What a worker has hidden already stays as it is.
	return strings.NewReplacer(append([]string{Hidden, Hidden}, pairs...)...).Replace
}

// secrets lists the forms in which a value may turn up.
func (e *Engine) secrets(template string) (forms []string) {
	values := []string{template, e.Values(0).Expand(template)}
	for _, name := range Placeholders(template) {
		values = append(values, e.Params[name])
	}
	for _, value := range values {
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); line != "" {
				quoted := strconv.Quote(line)
				forms = append(forms, line, quoted[1:len(quoted)-1])
			}
		}
	}
	return forms
}
