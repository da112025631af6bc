package config

import (
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// repeat takes a cron text alone for UTC, which is the same on every machine.
func (r *reader) repeat(n *yaml.Node) *spec.Repeat {
	repeat, times, zone := &spec.Repeat{Zone: "UTC"}, n, time.UTC
	if n.Kind != yaml.ScalarNode {
		f, ok := r.mapping(n, scheduleSection)
		times = f.values["cron"]
		if times == nil && ok && !f.meant["cron"] {
			r.fail(n, "schedule needs its times; write it like %s", scheduleSection.example)
		}
		if n := f.values["time_zone"]; n != nil {
			var err error
			if repeat.Zone, ok = r.text(n, "time_zone"); ok {
				if zone, err = cron.Zone(repeat.Zone); err != nil {
					r.fail(n, "%v", err)
				}
			}
		}
	}
	if times != nil && zone != nil {
		var ok bool
		if repeat.Cron, ok = r.text(times, "cron"); ok {
			if _, err := cron.Parse(repeat.Cron, zone); err != nil {
				r.fail(times, "%v", err)
			}
		}
	}
	return repeat
}
