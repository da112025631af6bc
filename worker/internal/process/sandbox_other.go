//go:build !linux

package process

import (
	"fmt"
	"net"

	"github.com/outflank-reversi/outflank/worker/internal/sandbox"
)

// Sandbox exists only on Linux.
type Sandbox struct{}

var errNotLinux = fmt.Errorf("%w: that needs Linux; use a Linux machine, a virtual one or WSL 2, or a wasm engine", sandbox.ErrUnavailable)

// OpenSandbox always fails.
func OpenSandbox(sandbox.Settings) (*Sandbox, error) { return nil, errNotLinux }

// Dir is never called.
func (*Sandbox) Dir() string { return "" }

// Listener is never called.
func (*Sandbox) Listener() *net.TCPListener { return nil }

// Export is never called.
func (*Sandbox) Export(string) error { return errNotLinux }

// Close is never called.
func (*Sandbox) Close() {}

func (*child) killFor(sandbox.Breach) {}

func (*child) breach() sandbox.Breach { return "" }

func (*child) beginTurn() {}

func (*child) endTurn() {}
