package spec

import "testing"

func TestHideEnv(t *testing.T) {
	hide := HideEnv(
		Engine{Env: map[string]string{"THREADS": "1", "HASH": "256", "PIN": "pw9", "KEY": "hidden", "LONGER": "hidden-more", "PEM": "first line\nsec\"ond"}},
		Engine{Env: map[string]string{"TOKEN": "sk-0123456789abcdefghijklmnopqrstuvwxyz"}},
		Engine{Env: map[string]string{"URL": "db://{word}@host"}, Params: map[string]string{"word": "sesame"}},
	)
	for text, want := range map[string]string{
		"exit status 1 with THREADS=1":    "exit status 1 with THREADS=[hidden]",
		`answered "sk-0123456789abcd", é`: `answered "[hidden]", é`,
		"klmnopqrstuvwxyz is refused":     "[hidden] is refused",
		"pw9 fails after 256 games":       "[hidden] fails after 256 games",
		"hidden-more, then hidden":        "[hidden], then [hidden]",
		`stderr ends "sec\"ond"`:          `stderr ends "[hidden]"`,
		"db://sesame@host or sesame":      "[hidden] or [hidden]",
	} {
		if got := hide(hide(text)); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}
