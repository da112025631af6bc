// Package version names this build of Outflank.
package version

import "runtime/debug"

// String is the module's version, which Go derives from the tag or commit.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
