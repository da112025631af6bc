package worker

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/worker/internal/player"
)

// deviceName matches a GPU's number, or its UUID as nvidia-smi -L prints it.
var deviceName = regexp.MustCompile(`^(0|[1-9]\d{0,3}|(GPU|MIG)-[0-9A-Za-z/-]{1,80})$`)

// ParseDevices reads --devices. If this process has been confined to some GPUs, as Slurm does, it never returns another.
func ParseDevices(list string) ([]string, error) {
	return parseDevices(list, os.Getenv(player.VisibleDevices))
}

func parseDevices(list, visible string) ([]string, error) {
	devices := splitDevices(list)
	for _, device := range devices {
		if !deviceName.MatchString(device) {
			return nil, input.Errorf("--devices has %.40q; list GPUs by number or UUID, like 0,1", device)
		}
	}
	given := splitDevices(visible)
	if visible == "" || !slices.ContainsFunc(devices, func(device string) bool { return !slices.Contains(given, device) }) {
		return devices, nil
	}
	// The numbers are then those that a CUDA program would see.
	for i, device := range devices {
		place, err := strconv.Atoi(device)
		if err != nil || place >= len(given) {
			return nil, input.Errorf("--devices has %s, but %s is %.200q; list some of those, or count them from 0, or unset it", device, player.VisibleDevices, visible)
		}
		devices[i] = given[place]
	}
	return devices, nil
}

func splitDevices(list string) []string {
	devices := strings.Split(list, ",")
	for i := range devices {
		devices[i] = strings.TrimSpace(devices[i])
	}
	return devices
}

// deviceOf returns a slot's GPU, or "" without --devices. Slots take the devices in turn.
func (o *Options) deviceOf(slot int) string {
	if len(o.Devices) == 0 {
		return ""
	}
	return o.Devices[slot%len(o.Devices)]
}
