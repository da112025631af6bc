package gamefile

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxNameBytes = 1000
	// maxCacheEntries bounds a reader's caches of names and results, so that memory stays
	// flat.
	maxCacheEntries = 1 << 15
)

// cleanName trims a player's name and puts it in Unicode's composed form, so that
// spellings that look the same are equal.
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

// nameCache maps the spellings in a file to clean names, so that a row costs no
// allocation. It is emptied when full: an LRU cache would lock and reorder at each
// look-up, twice a row.
type nameCache map[string]string

// clean returns cleanName(decode(spelling)). decode undoes the format's own escaping.
func (n nameCache) clean(spelling []byte, decode func(string) string) (string, error) {
	if name, ok := n[string(spelling)]; ok {
		return name, nil
	}
	key := string(spelling)
	name, err := cleanName(decode(key))
	if err == nil && len(key) <= maxNameBytes {
		if len(n) == maxCacheEntries {
			clear(n)
		}
		n[key] = name
	}
	return name, err
}
