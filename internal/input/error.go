// Package input deals with what users type, and marks the errors that are
// theirs to correct. Commands exit with status 2 for those.
package input

import (
	"errors"
	"fmt"
)

type mistake struct{ message string }

func (e *mistake) Error() string { return e.message }

// Errorf makes an error that the user's command caused and can correct,
// whichever process found it.
func Errorf(format string, args ...any) error { return &mistake{fmt.Sprintf(format, args...)} }

// IsError reports whether err, or an error that it wraps, came from Errorf.
func IsError(err error) bool {
	_, is := errors.AsType[*mistake](err)
	return is
}
