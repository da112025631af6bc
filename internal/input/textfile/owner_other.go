//go:build !unix

package textfile

import (
	"io/fs"
	"os"
)

func copyOwner(*os.File, fs.FileInfo) {}
