package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Summary is the flag --summary.
type Summary struct {
	Path string
	// names and parts are the tournaments that have been written, as with then, and their Markdown.
	names, parts []string
}

// AddTo declares --summary on cmd.
func (s *Summary) AddTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.Path, "summary", "", "write the outcome as Markdown to `FILE.md`, or add it to a file without an extension, such as $GITHUB_STEP_SUMMARY")
}

// appends reports whether the file keeps its text, which a CI step's other commands may have written.
func (s *Summary) appends() bool {
	return s.Path != "" && (filepath.Ext(s.Path) == "" || s.Path == os.Getenv("GITHUB_STEP_SUMMARY"))
}

// Check finds a bad path before any work is done.
func (s *Summary) Check() error {
	if s.Path == "-" {
		return input.Errorf("--summary cannot share stdout with the report; name a file, such as summary.md")
	} else if !s.appends() {
		return CheckPath("--summary", s.Path, ".md", ".markdown")
	}
	var err error
	if info, _ := os.Stat(s.Path); info != nil && info.Mode().IsRegular() {
		err = appendTo(s.Path, "") // its directory may be another user's
	} else {
		err = textfile.CanReplace(s.Path)
	}
	if err != nil {
		return input.Errorf("--summary: %v", err)
	}
	return nil
}

// Write writes a report's summary, if the flag was given. The file keeps the other tournaments of this command.
func (s *Summary) Write(r *report.Report) error {
	if s.Path == "" {
		return nil
	} else if s.appends() {
		text := r.Markdown()
		if info, _ := os.Stat(s.Path); info != nil && info.Size() > 0 {
			text = "\n\n" + text // ends any table, list or unfinished line
		}
		return appendTo(s.Path, text)
	}
	if at := slices.Index(s.names, r.Name); at >= 0 {
		s.parts[at] = r.Markdown()
	} else {
		s.names, s.parts = append(s.names, r.Name), append(s.parts, r.Markdown())
	}
	return textfile.Replace(s.Path, 0o666, func(w io.Writer) error {
		_, err := io.WriteString(w, strings.Join(s.parts, ""))
		return err
	})
}

func appendTo(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		_, err = f.WriteString(text)
		err = errors.Join(err, f.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot add the summary: %w", err)
	}
	return nil
}
