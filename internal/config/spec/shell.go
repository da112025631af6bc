package spec

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ShellCommand returns the command that runs a script. One of several lines ends at the first that fails.
func ShellCommand(script string) []string {
	if strings.Contains(script, "\n") {
		return []string{"sh", "-ec", script}
	}
	return []string{"sh", "-c", script}
}

// ShellScript reverses ShellCommand.
func ShellScript(command []string) (script string, ok bool) {
	if len(command) == 3 && slices.Equal(command, ShellCommand(command[2])) {
		return command[2], true
	}
	return "", false
}

// CommandText writes a build's or a bench's command for people.
func CommandText(command []string) string {
	if script, ok := ShellScript(command); ok {
		return script
	}
	return strings.Join(command, " ")
}

var plainInShell = regexp.MustCompile(`^[A-Za-z0-9_./+-]+$`)

// ExpandShell is ExpandAll for a command that may be a ShellCommand. A value that the shell could take for syntax is
// passed beside the script as an argument, and so stays text.
func (v Values) ExpandShell(command []string) []string {
	script, ok := ShellScript(command)
	if !ok {
		return v.ExpandAll(command)
	}
	var text strings.Builder
	var args []string
	end := 0
	for _, at := range placeholder.FindAllStringIndex(script, -1) {
		found := script[at[0]:at[1]]
		value := v.Expand(found)
		if _, isValue := v[found[1:len(found)-1]]; isValue && !plainInShell.MatchString(value) {
			args = append(args, value)
			value = argumentWithin(openQuote(script[:at[0]]), len(args))
		}
		text.WriteString(script[end:at[0]] + value)
		end = at[1]
	}
	command = ShellCommand(text.String() + script[end:])
	if args != nil {
		command = slices.Concat(command, []string{"sh"}, args)
	}
	return command
}

// argumentWithin spells the script's argument number n as one word, for a place within the given quote.
func argumentWithin(quote byte, n int) string {
	argument := "${" + strconv.Itoa(n) + "}"
	switch quote {
	case '"':
		return argument
	case '\'':
		return `'"` + argument + `"'`
	}
	return `"` + argument + `"`
}

// openQuote returns the quote that is open at the end of a script, or 0.
func openQuote(script string) (quote byte) {
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case c == '\\' && quote != '\'':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	return quote
}
