package player

import (
	"cmp"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// VisibleDevices is the variable that says which GPUs a CUDA program may use.
const VisibleDevices = "CUDA_VISIBLE_DEVICES"

// withDevice returns settings, which are the engine's, with a value for their {device}. Only a command that tries
// an engine has no device to give, and takes the first.
func (e *Engine) withDevice(settings spec.Engine, device string) spec.Engine {
	if !e.NeedsDevice() {
		return settings
	}
	return settings.WithParams(map[string]string{spec.Device: cmp.Or(device, "0")})
}
