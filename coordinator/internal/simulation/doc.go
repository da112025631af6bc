// Package simulation holds the tests that run the real schedulers and
// statistics against players of known strength.
package simulation
