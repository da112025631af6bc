package spec

import (
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Hidden stands in for a value of an engine's env, or a secret in its URL.
const Hidden = "[hidden]"

const (
	// A value shorter than these, such as "on" or a number of threads, cannot be
	// told from other text, and is hidden only after its NAME=.
	shortestSecret, shortestNumber = 3, 4
	// Any piece of a value that has this length is hidden too, since a long line
	// may have been cut in the middle of the value.
	fragment = 12
)

// HideEnv returns a function that takes the values of the engines' env, and the secrets in their URLs, out of a
// text. Engines print their keys, and configs reuse them in commands.
func HideEnv(engines ...Engine) func(string) string {
	secrets := sync.OnceValue(func() map[string]int { return secretPieces(engines) })
	return func(text string) string {
		if text == "" || len(secrets()) == 0 {
			return text
		}
		// What a worker has hidden already stays as it is.
		parts := strings.Split(text, Hidden)
		for i, part := range parts {
			parts[i] = hidePieces(part, secrets())
		}
		return strings.Join(parts, Hidden)
	}
}

// secretPieces returns the texts to look for, each with how many bytes at its end to hide.
func secretPieces(engines []Engine) map[string]int {
	found := map[string]int{}
	add := func(name, value string) {
		if len(value) < shortestSecret || len(value) < shortestNumber && IsNumber(value) {
			named := name + "=" + value
			found[named[max(0, len(named)-fragment):]] = len(value)
			return
		}
		for size, i := min(len(value), fragment), 0; i+size <= len(value); i++ {
			found[value[i:i+size]] = size
		}
	}
	for _, e := range engines {
		for name, template := range e.Env {
			for _, value := range e.secretForms(template) {
				add(name, value)
			}
		}
		for _, secret := range e.urlSecrets() {
			if secret[1] != "" {
				add(secret[0], secret[1])
			}
		}
	}
	return found
}

// hidePieces replaces each stretch of text that secrets cover with Hidden.
func hidePieces(text string, secrets map[string]int) string {
	covered := make([]bool, len(text))
	for end := range len(text) + 1 {
		for start := max(0, end-fragment); start < end; start++ {
			for i := end - secrets[text[start:end]]; i < end; i++ {
				covered[i] = true
			}
		}
	}
	var shown strings.Builder
	for i, hiding := 0, false; i < len(text); {
		_, size := utf8.DecodeRuneInString(text[i:])
		hide := covered[i] || covered[i+size-1]
		if !hide {
			shown.WriteString(text[i : i+size])
		} else if !hiding {
			shown.WriteString(Hidden)
		}
		i, hiding = i+size, hide
	}
	return shown.String()
}

// secretForms lists the forms in which a value of the engine's env may turn up.
func (e *Engine) secretForms(template string) (forms []string) {
	values := []string{template, e.Values(0).Expand(template)}
	for _, name := range Placeholders(template) {
		values = append(values, e.Params[name])
	}
	for _, value := range values {
		for line := range strings.Lines(value) {
			line = strings.TrimSpace(line)
			if line != "" {
				quoted := strconv.Quote(line)
				forms = append(forms, line, quoted[1:len(quoted)-1])
			}
		}
	}
	return forms
}
