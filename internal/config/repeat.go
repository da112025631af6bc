package config

import (
	"time"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/schedule"
	"github.com/outflank-reversi/outflank/internal/spec"
)

// repeat takes a cron text alone for UTC, which is the same on every machine.
func (r *reader) repeat(n *yaml.Node) *spec.Repeat {
	repeat, cron, zone := &spec.Repeat{Zone: "UTC"}, n, time.UTC
	if n.Kind != yaml.ScalarNode {
		f, ok := r.mapping(n, scheduleSection)
		if cron = f.values["cron"]; cron == nil && ok && !f.meant["cron"] {
			r.fail(n, "schedule needs its times; write it like %s", scheduleSection.example)
		}
		if n := f.values["time_zone"]; n != nil {
			var err error
			if repeat.Zone, ok = r.text(n, "time_zone"); ok {
				if zone, err = schedule.Zone(repeat.Zone); err != nil {
					r.fail(n, "%v", err)
				}
			}
		}
	}
	if cron != nil && zone != nil {
		var ok bool
		if repeat.Cron, ok = r.text(cron, "cron"); ok {
			if _, err := schedule.Parse(repeat.Cron, zone); err != nil {
				r.fail(cron, "%v", err)
			}
		}
	}
	return repeat
}
