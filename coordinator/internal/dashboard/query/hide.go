package query

import (
	"slices"

	"github.com/outflank-reversi/outflank/internal/report"
)

// hideAll returns the texts with secrets masked. Like the other functions here it copies slices, which
// other goroutines share.
func hideAll(hide func(string) string, texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = hide(text)
	}
	return texts
}

func hideProgress(hide func(string) string, p *report.Progress) {
	p.Reason, p.NextRefusal, p.Warnings = hide(p.Reason), hide(p.NextRefusal), hideAll(hide, p.Warnings)
	if p.Screen != nil {
		p.Screen = new(*p.Screen)
		p.Screen.Doubts = hideAll(hide, p.Screen.Doubts)
	}
}

func hideReport(hide func(string) string, r *report.Report) {
	hideProgress(hide, &r.Progress)
	r.Warnings, r.Withdrawn = hideAll(hide, r.Warnings), slices.Clone(r.Withdrawn)
	for i, w := range r.Withdrawn {
		r.Withdrawn[i].Reason = hide(w.Reason)
	}
}
