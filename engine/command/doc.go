// Package command has the subcommands of `outflank engine` that need the
// engine's internal packages. It is part of the outflank command, and is not
// meant for use as a library.
package command
