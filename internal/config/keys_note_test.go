package config

import (
	"strings"
	"testing"
)

func TestANoteIsOneBoundedLineOutsideTheFingerprint(t *testing.T) {
	noted := valid(t, two+"note: |\n  try null move\n  again\n").Spec
	if noted.Note != "try null move again" || noted.Fingerprint() != valid(t, two).Spec.Fingerprint() {
		t.Errorf("got %+v", noted)
	}
	for note, want := range map[string]string{strings.Repeat("é", 501): "shorten it to 500", `"\e[2J"`: "unprintable character U+001B", "[a]": "must be text"} {
		if _, err := parse(two + "note: " + note); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gave %v", note, err)
		}
	}
	for set, want := range map[string]string{`search: fix "ties" #12`: `search: fix "ties" #12`, `'a: b'`: "a: b", "": ""} {
		if c, err := Load("-", strings.NewReader(two), []string{"note=" + set}); err != nil || c.Spec.Note != want {
			t.Errorf("--set note=%s gave %+v, %v", set, c, err)
		}
	}
}
