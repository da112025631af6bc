package detect

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/worker/internal/check"
)

// maxPrograms is how many of a folder's programs are tried.
const maxPrograms = 5

// Finding is what became of a Submission.
type Finding struct {
	// Entry plays Program over Protocol. It has no name, and is zero if the submission was skipped.
	Entry             config.Entry
	Program, Protocol string
	// Remark says why the submission was skipped, or else anything that its user should know.
	Remark string
}

// Find tries a submission's programs until one plays. Failing that, it takes one that made some moves:
// a tournament can cope with its fault.
func (d *Detector) Find(ctx context.Context, s Submission) (Finding, error) {
	nearest, nearness := Finding{Remark: s.Unusable}, -1
	for _, file := range s.Programs[:min(len(s.Programs), maxPrograms)] {
		word := file
		if !isPython(file) && !strings.Contains(file, "/") || strings.HasPrefix(file, "-") {
			word = "./" + word
		}
		ways := Ways(s.Dir, []string{word})
		r, err := d.Detect(ctx, ways)
		if err != nil {
			return Finding{}, err
		}
		switch {
		case r.Works():
			return d.withFiles(ctx, s, file, r.Nearest), nil
		case r.Nearest == nil && nearness < 0:
			nearest.Remark = s.about(file, whyNotRun(ways[0]))
		case r.Nearest != nil && r.Nearest.nearness() > nearness:
			nearest, nearness = Finding{Remark: s.about(file, r.Failure())}, r.Nearest.nearness()
			if r.Recognised() && r.Nearest.Moves > 0 {
				nearest = Finding{r.Nearest.Entry, file, r.Nearest.Protocol(), "it has a fault: " + r.Nearest.outcome()}
			}
		}
	}
	if untried := len(s.Programs) - maxPrograms; untried > 0 && nearest.Program == "" {
		nearest.Remark += fmt.Sprintf(" (programs not tried: %d)", untried)
	}
	return nearest, nil
}

func (s Submission) about(file, remark string) string {
	if s.IsFolder {
		return file + ": " + remark
	}
	return remark
}

// whyNotRun explains an entry for which there was nothing to try.
func whyNotRun(entry config.Entry) string {
	loaded, err := entry.Load()
	if err == nil {
		e := &loaded.Spec.Engines[0]
		_, err = program.Find(loaded.Spec.Dir, e, e.Values(0))
	}
	return fmt.Sprint("it cannot be run: ", err)
}

// withFiles makes the Finding for an attempt that worked. Its files travel to workers if the bot also plays in a copy
// of just those: its folder, or what its command names.
func (d *Detector) withFiles(ctx context.Context, s Submission, file string, worked *Attempt) Finding {
	f := Finding{Entry: worked.Entry, Program: file, Protocol: worked.Protocol()}
	travelling := worked.Entry
	switch {
	case travelling.Wasm != "", travelling.Python != "" && !s.IsFolder:
		return f // these travel as it is
	case s.IsFolder:
		travelling.Files = []string{"."}
	case strings.EqualFold(filepath.Ext(file), ".class"):
		travelling.Files = []string{"*.class"}
	default:
		travelling.Files = []string{file}
	}
	a := &Attempt{Entry: travelling, Hurry: worked.Hurry}
	if loaded, err := travelling.Load(); err == nil {
		a.engine = &loaded.Spec.Engines[0]
		d.attempt(ctx, nil, a, func(*check.Trial) {}) // listed files need no scratch
	}
	if a.engine != nil && a.Err == nil {
		f.Entry = travelling
	} else {
		f.Remark = "it needs more than its own files, so it runs where it is; for other machines, list them under files"
	}
	return f
}
