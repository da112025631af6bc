package spec

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// ListNames quotes the first fifty names for a message.
func ListNames(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), 50)] {
		quoted = append(quoted, strconv.Quote(name))
	}
	list := cmp.Or(strings.Join(quoted, ", "), "none")
	if more := len(names) - len(quoted); more > 0 {
		return fmt.Sprintf("%s and %d more", list, more)
	}
	return list
}
