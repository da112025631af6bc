//go:build !linux

package cores

import "errors"

// Allowed fails, because pinning to cores works only on Linux.
func Allowed() ([]int, error) { return nil, errors.New("it works only on Linux") }

// PinThread does nothing on systems other than Linux.
func PinThread([]int) {}
