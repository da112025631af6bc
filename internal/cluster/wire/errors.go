package wire

import "fmt"

// InputError is a failure that the user's command caused and can correct,
// whichever process found it.
type InputError struct{ Message string }

func (e *InputError) Error() string { return e.Message }

// BadInput makes an InputError.
func BadInput(format string, args ...any) error { return &InputError{fmt.Sprintf(format, args...)} }
