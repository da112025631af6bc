// Package alike finds the entries of a contest that have the same files or play the same moves. It does no IO.
//
// It reports facts for the host to look into. It finds no copy that has been edited, unless that still plays alike.
package alike

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

// The kinds of report.Alike.
const sameFiles, sameMoves = "files", "moves"

// shortestShared is the size from which one file in common is worth the host's time. Many shorter ones, such as a
// list of requirements, are equal by chance.
const shortestShared = 200

// File is one of an entry's files. Content hashes it without what differs between the systems that may have saved it.
type File struct {
	Path, Content string
	Size          int
}

// Files has the files of one entry that are not blank.
type Files []File

// Read hashes the files of a list, whose bytes content returns.
func Read(list bundle.Bundle, content func(hash string) ([]byte, error)) (files Files, err error) {
	for _, f := range list {
		data, err := content(f.Hash)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Path, err)
		}
		data = bytes.TrimSpace(bytes.TrimPrefix(data, []byte("\ufeff")))
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
		if len(data) > 0 {
			files = append(files, File{f.Path, bundle.Hash(data), len(data)})
		}
	}
	return files, nil
}

// without leaves out the files that have the content of one of others, under any name.
func (files Files) without(others Files) Files {
	known := map[string]bool{}
	for _, f := range others {
		known[f.Content] = true
	}
	return slices.DeleteFunc(slices.Clone(files), func(f File) bool { return known[f.Content] })
}

// key is equal for sets of files that differ at most in their names.
func (files Files) key() string {
	var contents []string
	for _, f := range files {
		contents = append(contents, f.Content)
	}
	slices.Sort(contents)
	return strings.Join(slices.Compact(contents), " ")
}

// Entry is an entrant's entry in play. Files is what they handed in, and Moves hashes its moves in its check, or is empty.
type Entry struct {
	Name  string
	Files Files
	Moves string
}

// Groups returns the groups with identical files, then those with some files in common, then those with identical
// moves. Files that came from the host, or from the starter bot, are no sign of copying.
func Groups(entries []Entry, host, starter Files) []report.Alike {
	entries = slices.SortedFunc(slices.Values(entries), func(a, b Entry) int { return cmp.Compare(a.Name, b.Name) })
	// unchanged stands for the files of an entrant who has added nothing to what they were given.
	const unchanged = "unchanged"
	byFiles, byMoves, keys := map[string][]string{}, map[string][]string{}, map[string]string{}
	for i, e := range entries {
		played := slices.DeleteFunc(e.Files.without(host), func(f File) bool {
			return slices.ContainsFunc(host, func(h File) bool { return h.Path == f.Path }) // the host's replaces it
		})
		entries[i].Files = played.without(starter)
		if len(e.Files) > 0 {
			keys[e.Name] = cmp.Or(entries[i].Files.key(), unchanged)
			byFiles[keys[e.Name]] = append(byFiles[keys[e.Name]], e.Name)
		}
		if e.Moves != "" {
			byMoves[e.Moves] = append(byMoves[e.Moves], e.Name)
		}
	}
	groups := []report.Alike{}
	for _, names := range sharedBySeveral(byFiles) {
		evidence := "Their own files are identical, apart from any names and line ends."
		if keys[names[0]] == unchanged {
			evidence = "They handed in just the starter bot, unchanged."
		}
		groups = append(groups, report.Alike{Kind: sameFiles, Entrants: names, Evidence: evidence})
	}
	groups = append(groups, someFilesInCommon(entries, keys)...)
	for _, names := range sharedBySeveral(byMoves) {
		evidence := "They chose the same move in every position of the check, though not all have the same files. " +
			"A copy with new names does that, but so do bots that follow one simple rule or textbook search; read their source."
		if allEqual(names, keys) {
			evidence = "They chose the same move in every position of the check, as their identical files would."
		} else if slices.ContainsFunc(names, func(name string) bool { return keys[name] == unchanged }) {
			evidence = "They chose the same move in every position of the check as the starter bot does."
		}
		groups = append(groups, report.Alike{Kind: sameMoves, Entrants: names, Evidence: evidence})
	}
	return groups
}

// someFilesInCommon finds the entries that share a file but differ in others, as a copy with a new README does.
func someFilesInCommon(entries []Entry, keys map[string]string) (groups []report.Alike) {
	owners, paths := map[string][]string{}, map[string]string{}
	for _, e := range entries {
		for _, f := range e.Files {
			if f.Size >= shortestShared && !slices.Contains(owners[f.Content], e.Name) {
				owners[f.Content], paths[f.Content] = append(owners[f.Content], e.Name), cmp.Or(paths[f.Content], f.Path)
			}
		}
	}
	byOwners, shared := map[string][]string{}, map[string][]string{}
	for content, names := range owners {
		if !allEqual(names, keys) {
			id := strings.Join(names, "\n")
			byOwners[id], shared[id] = names, append(shared[id], paths[content])
		}
	}
	for _, names := range sharedBySeveral(byOwners) {
		files := slices.Sorted(slices.Values(shared[strings.Join(names, "\n")]))
		groups = append(groups, report.Alike{Kind: sameFiles, Entrants: names, Evidence: fmt.Sprintf(
			"Some of their files are identical, apart from any names and line ends: %s, as %s calls them.", spec.ListNames(files), names[0])})
	}
	return groups
}

// allEqual reports whether the named entrants' files are known, and identical.
func allEqual(names []string, keys map[string]string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return keys[name] == "" || keys[name] != keys[names[0]] })
}

// sharedBySeveral returns the lists that have two names or more, in the order of those.
func sharedBySeveral(lists map[string][]string) [][]string {
	sorted := slices.SortedFunc(maps.Values(lists), slices.Compare)
	return slices.DeleteFunc(sorted, func(names []string) bool { return len(names) < 2 })
}
