package contests

import (
	"bytes"
	"errors"
	"io"
	"mime/multipart"
	"os"
	"path/filepath"

	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/handin"
	"github.com/outflank-reversi/outflank/internal/input"
)

// upload is the body of the request that hands in an entry.
type upload struct {
	body        []byte
	contentType string
}

// localFile is a file to send, under its path with slashes.
type localFile struct{ name, source string }

// pack makes an upload of a file or a folder. It refuses one that is over a limit before it reads any file.
func pack(path string) (*upload, error) {
	info, err := os.Stat(path)
	files := []localFile{{filepath.Base(path), path}}
	switch {
	case err != nil:
		return nil, input.Errorf("cannot read %s: %v", path, errors.Unwrap(err))
	case info.IsDir():
		files, err = listFolder(path)
	case !info.Mode().IsRegular():
		err = input.Errorf("%s is not a file or a folder", path)
	default:
		err = checkLimits(path, 1, info.Size())
	}
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for _, f := range files {
		if err := addFile(form, f); err != nil {
			return nil, input.Errorf("%v", err)
		}
	}
	err = form.Close()
	return &upload{body.Bytes(), form.FormDataContentType()}, err
}

func checkLimits(path string, files int, size int64) error {
	if files > handin.MaxFiles {
		return input.Errorf("%s: %v", path, handin.ErrTooManyFiles)
	} else if size > handin.MaxUploadMiB<<20 {
		return input.Errorf("%s: %v", path, handin.ErrUploadTooLarge)
	}
	return nil
}

// listFolder lists what would travel with an engine, below the folder's own name, as a browser sends a folder.
func listFolder(path string) (files []localFile, _ error) {
	dir, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	collector, err := bundle.NewCollector(dir)
	if err != nil {
		return nil, input.Errorf("%v", err)
	}
	var count int
	var size int64
	var overLimit error
	collector.Skip = func(at string) bool {
		if info, err := os.Stat(filepath.Join(dir, at)); err == nil && !info.IsDir() {
			count, size = count+1, size+info.Size()
			overLimit = checkLimits(path, count, size)
		}
		return overLimit != nil
	}
	err = collector.Add(".")
	if overLimit != nil {
		return nil, overLimit
	}
	var list bundle.Bundle
	sources := map[string]string{}
	if err == nil {
		list, err = collector.Finish(sources)
	}
	if err != nil {
		return nil, input.Errorf("%s: %v", path, err)
	} else if count == 0 {
		return nil, input.Errorf("the folder %s has no files, other than hidden ones", path)
	}
	top := filepath.Base(dir)
	if bundle.IsIgnored(dir) || !filepath.IsLocal(top) { // the server would drop all that is below such a name
		top = "entry"
	}
	for _, f := range list {
		files = append(files, localFile{top + "/" + f.Path, sources[f.Hash]})
	}
	return files, nil
}

func addFile(form *multipart.Writer, f localFile) error {
	source, err := os.Open(f.source)
	if err != nil {
		return err
	}
	defer source.Close()
	part, err := form.CreateFormFile("file", f.name)
	if err == nil {
		_, err = io.Copy(part, source)
	}
	return err
}
