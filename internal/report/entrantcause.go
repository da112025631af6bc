package report

import "regexp"

var forEntrants = []struct {
	pattern *regexp.Regexp
	text    string
}{
	{regexp.MustCompile(`(timeouts\.\w+|its move_time) of`), "the limit of"},
	{regexp.MustCompile(`allow more time to load it, or put`), "do less when it is loaded, and put"},
	{regexp.MustCompile(`set dir to the folder that has it`), "hand it in too"},
	{regexp.MustCompile(`install it with ".*`), "do without it, or ask the host to install it"},
	{regexp.MustCompile(`its sandbox has only its own files and the packages of .*`), "hand it in too if it is yours, or else do without it, or ask the host to install it"},
	{regexp.MustCompile(`; it runs in a copy of its files, so list any that it lacks under files`), "; hand in every file that it needs"},
	{regexp.MustCompile(` in \S+; check that its wrapper shows it \{dir\}`), "; hand in a file of that name"},
	{regexp.MustCompile(`; if it is a script, check its #! line and its line ends`), "; hand in a file of that name, and if it is a script, check its #! line and its line ends"},
	{regexp.MustCompile(`; (set style|name one after the file, as in \S+)`), "; keep only one"},
}

// CauseForEntrant rewrites the parts of a failure's cause that name a config's keys, which only a contest's host can set.
func CauseForEntrant(cause string) string {
	for _, rewrite := range forEntrants {
		cause = rewrite.pattern.ReplaceAllString(cause, rewrite.text)
	}
	return cause
}
