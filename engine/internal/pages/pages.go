// Package pages allocates the engine's large tables.
package pages

// Table is make for a table that is read at random. In huge pages, a large one
// is spared a page walk for nearly every probe.
func Table[T any](entries int) []T {
	table := make([]T, entries)
	preferHuge(table)
	return table
}
