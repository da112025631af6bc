// Package version names this build of Outflank, and the store format that it writes.
package version

import "runtime/debug"

// release is set by the linker, for archives and images.
var release string

// String is the release, or else the module's version, which Go derives from
// the tag or commit.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
