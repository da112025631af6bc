// Package input deals with what users type, and marks the errors that the user can
// correct. A command exits with status 2 after such an error.
package input

import (
	"errors"
	"fmt"
)

type userError struct{ message string }

func (e *userError) Error() string { return e.message }

// Errorf makes an error that the user's command caused and can correct,
// whichever process found it.
func Errorf(format string, args ...any) error { return &userError{fmt.Sprintf(format, args...)} }

// IsError reports whether err, or an error that it wraps, came from Errorf.
func IsError(err error) bool {
	_, is := errors.AsType[*userError](err)
	return is
}
