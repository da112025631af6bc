package gamefile

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxNameBytes = 1000
	// Past this many players, remembering starts again, so memory stays flat.
	maxRemembered = 1 << 15
)

// cleanName makes one of the spellings that look the same.
func cleanName(name string) (string, error) {
	name = strings.TrimFunc(name, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' })
	if len(name) > maxNameBytes {
		return "", fmt.Errorf("the name %.20q... is longer than the limit of %d bytes", name, maxNameBytes)
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return "", fmt.Errorf("the name %.40q has a line end, tab or other control character in it", name)
	}
	return norm.NFC.String(name), nil
}

// names remembers what each spelling in a file stands for, so that a row costs
// no allocation.
type names map[string]string

// clean is cleanName after a format's own decoding.
func (n names) clean(spelling []byte, decode func(string) string) (string, error) {
	if name, ok := n[string(spelling)]; ok {
		return name, nil
	}
	key := string(spelling)
	name, err := cleanName(decode(key))
	if err == nil && len(key) <= maxNameBytes {
		if len(n) == maxRemembered {
			clear(n)
		}
		n[key] = name
	}
	return name, err
}
