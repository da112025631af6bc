package flags

import (
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/input"
)

// Notify is the flag --notify.
type Notify struct {
	// URL is empty without the flag. It is a secret, so no message may quote it.
	URL string
}

// AddTo adds the flag to a command.
func (n *Notify) AddTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&n.URL, "notify", "", "POST each verdict, end and failure as JSON to `URL`, such as a Slack or Mattermost webhook; it may have {author}")
}

// Check fails unless the URL can be posted to. It also takes the flag's variable out of the environment, which
// engines and builds would inherit.
func (n *Notify) Check() error {
	_ = os.Unsetenv("OUTFLANK_NOTIFY") // fails only for a malformed name
	n.URL = strings.TrimSpace(n.URL)
	if n.URL == "" {
		return nil
	}
	if u, err := url.Parse(n.URL); err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return input.Errorf("--notify is not a URL; write it like https://chat.example.org/hooks/KEY, with any {author} after the host")
	} else if strings.ContainsAny(strings.ReplaceAll(n.URL, "{author}", ""), "{}") {
		return input.Errorf("--notify has an unknown placeholder; the only one is {author}")
	}
	return nil
}
