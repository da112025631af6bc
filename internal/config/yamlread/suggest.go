package yamlread

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Simplify drops case and separators, so that Round_Robin, "round robin" and round-robin compare equal.
func Simplify(word string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(norm.NFKC.String(word)))
}

// Closest finds the known word that word is probably a misspelling of.
func Closest(word string, known []string) (string, bool) {
	word = Simplify(word)
	best, least := "", 1+max(1, min(3, len(word)/2))
	if len(word) > 100 {
		return "", false
	}
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(word, Simplify(candidate))
		if len(word) > 2 && strings.Contains(Simplify(candidate), word) {
			distance = min(distance, 2)
		}
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best, best != ""
}

// Suggest returns the advice for an unknown word: the closest known word, or else all of them.
func Suggest(word string, known []string) string {
	if best, ok := Closest(word, known); ok {
		return fmt.Sprintf("did you mean %q?", best)
	}
	if len(known) == 1 {
		return "use " + known[0]
	}
	return "use " + strings.Join(known[:len(known)-1], ", ") + " or " + known[len(known)-1]
}
