//go:build !linux

package cores

import "errors"

// Allowed lists the cores that this process may use.
func Allowed() ([]int, error) { return nil, errors.New("it works only on Linux") }

// PinThread does nothing here.
func PinThread([]int) {}
