// Package hugepages allocates the engine's large tables in huge pages, where the
// operating system offers them.
package hugepages

// Make is like the built-in make, for a table that is read at random. Huge pages
// save a large table a TLB miss on nearly every probe.
func Make[T any](entries int) []T {
	table := make([]T, entries)
	adviseHuge(table)
	return table
}
