package monitor

import (
	"fmt"
	"math"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// diskReserve is the free space below which games stop. After one failed write, NATS accepts no more until it
// restarts.
const diskReserve = 16 << 20

// WatchDisk registers metrics for the size and free space of dir's file system. The check that it returns fails
// when the disk is nearly full.
func WatchDisk(registry prometheus.Registerer, dir string) (check func() error) {
	for i, opts := range []prometheus.GaugeOpts{
		{Name: "outflank_disk_free_bytes", Help: "Room left on the data directory's file system."},
		{Name: "outflank_disk_size_bytes", Help: "Size of the data directory's file system."},
	} {
		promauto.With(registry).NewGaugeFunc(opts, func() float64 {
			free, size, err := DiskSpace(dir)
			if err != nil {
				return math.NaN()
			}
			return float64([]uint64{free, size}[i])
		})
	}
	return func() error {
		if free, size, err := DiskSpace(dir); err == nil && size > 0 && free < diskReserve {
			return fmt.Errorf("the disk of %s is full, with under %d MiB free; make room", dir, diskReserve>>20)
		}
		return nil
	}
}
