//go:build !windows

package console

import "os"

// enableEscapes reports true, as only Windows's consoles must be asked to act on escape sequences.
func enableEscapes(*os.File) bool { return true }
