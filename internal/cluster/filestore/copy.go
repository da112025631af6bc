package filestore

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Copy gives the directory `to` the streams of dir, so that Salvage and a server can read them without changing
// dir. To spare room it links to sound blocks, other than the last two, since NATS writes only at a stream's end.
func Copy(dir, to string, streams []Stream) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	surveys, err := surveyStreams(dir, streams)
	if err != nil {
		return err
	}
	files := []string{unrepairedFile}
	for i, stream := range streams {
		name, found := stream.Config.Name, surveys[i]
		numbers, err := blockNumbers(dir, name)
		if err == nil && len(numbers) > 0 {
			err = os.MkdirAll(filepath.Join(to, StreamDir(name), blocksDir), 0o700)
		}
		if err != nil {
			return err
		}
		settings, sum := settingsPaths(name)
		files = append(files, settings, sum, indexPath(name))
		for i, number := range numbers {
			block, linked := blockPath(name, number), false
			if i < len(numbers)-2 && !slices.Contains(found.damaged, number) {
				linked = os.Symlink(filepath.Join(dir, block), filepath.Join(to, block)) == nil // Windows may not allow links
			}
			if !linked {
				files = append(files, block)
			}
		}
	}
	for _, file := range files {
		if err := copyFile(filepath.Join(dir, file), filepath.Join(to, file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
