package command

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/worker/internal/detect"
)

// FindBots is for `init FOLDER`. It runs the programs in a folder, says on stderr what each turned out to be, and
// returns the list of engines for a config in the directory home, with their number. A timeout of 0 is the default.
func FindBots(cmd *cobra.Command, folder, home string, timeout time.Duration) (engines []byte, count int, err error) {
	submissions, err := detect.Submissions(folder)
	if err != nil {
		return nil, 0, input.Errorf("%v", err)
	} else if len(submissions) > spec.MaxEngines {
		return nil, 0, input.Errorf("%s has %d entries, and a tournament at most %d engines; split it", folder, len(submissions), spec.MaxEngines)
	}
	notes := cmd.ErrOrStderr()
	fmt.Fprintf(notes, "Running the programs in %s, as you and with no sandbox, to find out what they speak.\n", folder)
	var entries []config.Entry
	taken := map[string]bool{}
	err = findEach(cmd, (&subject{timeout: timeout}).detector(cmd), submissions, func(s detect.Submission, f detect.Finding) {
		fmt.Fprintln(notes, report.PrintableLine(describeFinding(s, f)))
		if f.Program != "" {
			entries = append(entries, movedTo(home, uniquelyNamed(f.Entry, s, taken)))
		}
	})
	if err != nil {
		return nil, 0, err
	}
	engines, err = config.DescribeEntries(entries)
	return engines, len(entries), err
}

// findEach tries a few submissions at a time, and reports them in order.
func findEach(cmd *cobra.Command, d *detect.Detector, submissions []detect.Submission, found func(detect.Submission, detect.Finding)) error {
	findings, errs := make([]detect.Finding, len(submissions)), make([]error, len(submissions))
	done, next := make([]chan struct{}, len(submissions)), make(chan int, len(submissions))
	for i := range submissions {
		done[i] = make(chan struct{})
		next <- i
	}
	close(next)
	var finders sync.WaitGroup
	defer finders.Wait()
	for range max(2, runtime.NumCPU()/2) {
		finders.Go(func() {
			for i := range next {
				if errs[i] = cmd.Context().Err(); errs[i] == nil {
					findings[i], errs[i] = d.Find(cmd.Context(), submissions[i])
				}
				close(done[i])
			}
		})
	}
	for i, s := range submissions {
		if <-done[i]; errs[i] != nil {
			return errs[i]
		}
		found(s, findings[i])
	}
	return nil
}

func describeFinding(s detect.Submission, f detect.Finding) string {
	if f.Program == "" {
		return fmt.Sprintf("skipped  %s: %s", s.Name, f.Remark)
	}
	text := fmt.Sprintf("found    %s: %s", s.Name, f.Protocol)
	if s.IsFolder {
		text += ", in " + f.Program
	}
	if len(s.Programs) > 1 {
		text += fmt.Sprintf(" (the likeliest of %d programs that plays)", len(s.Programs))
	}
	if f.Remark != "" {
		text += "; " + f.Remark
	}
	return text
}

// uniquelyNamed names an entry after its folder, or its file without the extension.
func uniquelyNamed(entry config.Entry, s detect.Submission, taken map[string]bool) config.Entry {
	name := s.Name
	if !s.IsFolder {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	entry = entry.Named(name)
	for n := 2; taken[entry.Name] || entry.Name == ""; n++ {
		entry = entry.Named(fmt.Sprintf("%.56s (%d)", name, n))
	}
	taken[entry.Name] = true
	return entry
}

// movedTo turns an entry's paths from the working directory into paths from home.
func movedTo(home string, entry config.Entry) config.Entry {
	for _, path := range []*string{&entry.Dir, &entry.Wasm} {
		if *path == "" || filepath.IsAbs(*path) {
			continue
		}
		absolute, _ := filepath.Abs(*path) // the bot has just run there
		from, _ := filepath.Abs(home)
		if relative, err := filepath.Rel(from, absolute); err == nil {
			absolute = filepath.ToSlash(relative)
		}
		*path = absolute
	}
	if entry.Dir == "." {
		entry.Dir = ""
	}
	return entry
}
