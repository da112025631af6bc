// Package handin turns what a contest's entrant hands in, be it a file, a folder or a zip, into a list of files,
// and writes such lists to a zip again. It touches no disk and no network.
package handin

import (
	"fmt"

	"github.com/outflank-reversi/outflank/internal/report"
)

// Limits on one entry.
const (
	MaxUploadMiB   = 32
	MaxFiles       = 1000
	MaxUnpackedMiB = 128
	// MaxParts also counts the files that are left out, such as those of .git.
	MaxParts = 20_000
)

// Limits on the uploads that one web server is receiving.
const (
	MaxUploadsOfLink = 2
	MaxArrivingMiB   = 1024
)

// Limits returns a sentence for each limit that an entrant can meet.
func Limits() []string {
	return []string{
		fmt.Sprintf("An upload may have %d MiB.", MaxUploadMiB),
		fmt.Sprintf("An entry may have %s files, and %d MiB once it is unpacked.", report.Count(MaxFiles), MaxUnpackedMiB),
		fmt.Sprintf("A link takes %d uploads at once.", MaxUploadsOfLink),
	}
}

// TooLarge is the error for an entry that is past a limit. Any other fault of an entry is an input error.
type TooLarge string

func (e TooLarge) Error() string { return string(e) }

const onlyWhatItNeeds = "; hand in only what your bot needs to build and play"

// The errors for each limit on one entry.
var (
	ErrUploadTooLarge   = TooLarge(fmt.Sprintf("the upload is larger than the limit of %d MiB", MaxUploadMiB) + onlyWhatItNeeds)
	ErrTooManyFiles     = TooLarge("the entry has more than the limit of " + report.Count(MaxFiles) + " files" + onlyWhatItNeeds)
	ErrUnpackedTooLarge = TooLarge(fmt.Sprintf("unpacked, the entry is larger than the limit of %d MiB", MaxUnpackedMiB) + onlyWhatItNeeds)
)
