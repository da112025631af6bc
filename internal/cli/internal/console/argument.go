package console

import (
	"strconv"
	"strings"
)

// Argument quotes a word of a command that the user is told to type, if a shell would split it.
func Argument(word string) string {
	if word == "" || strings.ContainsAny(word, " \t'\"&|;<>()*?#") {
		return strconv.Quote(word)
	}
	return word
}
