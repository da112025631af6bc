package route

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

// MaxText is the most bytes in a parameter's value.
const MaxText = 400

// Param is one parameter of a URL's query string. A Param written as a struct
// literal is only checked, and the route's handler reads the value from the URL.
type Param struct {
	Name, About string
	// Choices lists the values allowed. Nil allows any value.
	Choices []string
	// A Max above 0 makes the parameter a whole number.
	Min, Max, Default int
	// MaxRepeats, if above 0, documents the parameter as a list of at most so many values.
	MaxRepeats int

	store func(q *api.Query, text string, number int) error
}

// Text returns a parameter that is stored in a string field of the query.
func Text(name, about string, field func(*api.Query) *string, choices ...string) Param {
	return Param{Name: name, About: about, Choices: choices, store: func(q *api.Query, text string, _ int) error {
		*field(q) = text
		return nil
	}}
}

// Toggle returns a parameter that is either of two words, and is stored in a boolean field of the query.
func Toggle(name, about, off, on string, field func(*api.Query) *bool) Param {
	return Param{Name: name, About: about, Choices: []string{off, on}, store: func(q *api.Query, text string, _ int) error {
		*field(q) = text == on
		return nil
	}}
}

// Paged returns params followed by offset and limit.
func Paged(defaultLimit, maxLimit int, params ...Param) []Param {
	return append(params,
		Param{Name: "offset", About: "How many items to skip.", Max: 1<<31 - 1, store: func(q *api.Query, _ string, n int) error { q.Offset = n; return nil }},
		Param{Name: "limit", About: "The most items to give.", Min: 1, Max: maxLimit, Default: defaultLimit, store: func(q *api.Query, _ string, n int) error { q.Limit = n; return nil }})
}

func (p Param) parse(q *api.Query, text string) (err error) {
	number := p.Default
	switch {
	case len(text) > MaxText:
		return fmt.Errorf("it is longer than the limit of %d bytes", MaxText)
	case text == "":
	case p.Max > 0:
		number, err = strconv.Atoi(text)
		if err != nil || number < p.Min || number > p.Max {
			return fmt.Errorf("use a whole number from %d to %d", p.Min, p.Max)
		}
	case p.Choices != nil && !slices.Contains(p.Choices, text):
		return fmt.Errorf("use one of %s", strings.Join(p.Choices, ", "))
	}
	if p.store == nil {
		return nil
	}
	return p.store(q, norm.NFC.String(text), number)
}
