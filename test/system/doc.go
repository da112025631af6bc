// Package system holds the tests and benchmarks that use the built binary
// as its users do: with real processes, signals and NATS servers.
package system
