package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var sizeForm = regexp.MustCompile(`^(\d{1,9}(?:\.\d+)?) *([mg])i?b?$`)

// ParseMiB reads a size such as 256MiB or 2GiB. MB and GB mean the same.
func ParseMiB(text string) (int64, error) {
	m := sizeForm.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text)))
	if m == nil {
		return 0, fmt.Errorf("%.70q is not a size; write it like 256MiB or 2GiB", text)
	}
	size, _ := strconv.ParseFloat(m[1], 64)
	if m[2] == "g" {
		size *= 1024
	}
	return int64(size), nil
}
