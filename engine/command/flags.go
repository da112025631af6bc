package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// intRangeFlag is a flag that takes a whole number from low to high.
type intRangeFlag struct {
	value     *int
	low, high int
}

func (b intRangeFlag) String() string { return strconv.Itoa(*b.value) }

func (intRangeFlag) Type() string { return "int" }

func (b intRangeFlag) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < b.low || n > b.high {
		return fmt.Errorf("use a whole number from %d to %d", b.low, b.high)
	}
	*b.value = n
	return nil
}

// choiceFlag is a flag that takes one of the words in known, in any case.
type choiceFlag struct {
	value string
	known []string
}

func (c *choiceFlag) String() string { return c.value }

func (*choiceFlag) Type() string { return "string" }

func (c *choiceFlag) Set(word string) error {
	c.value = strings.ToLower(word)
	if !slices.Contains(c.known, c.value) {
		return fmt.Errorf("%q is not one of %s", word, strings.Join(c.known, ", "))
	}
	return nil
}
