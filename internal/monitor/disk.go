package monitor

import (
	"math"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// WatchDisk registers the room on a directory's file system.
func WatchDisk(registry prometheus.Registerer, dir string) {
	for i, opts := range []prometheus.GaugeOpts{
		{Name: "outflank_disk_free_bytes", Help: "Room left on the data directory's file system."},
		{Name: "outflank_disk_size_bytes", Help: "Size of the data directory's file system."},
	} {
		promauto.With(registry).NewGaugeFunc(opts, func() float64 {
			free, size, err := diskSpace(dir)
			if err != nil {
				return math.NaN()
			}
			return float64([]uint64{free, size}[i])
		})
	}
}
