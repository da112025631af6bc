package notify

import (
	"regexp"
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/internal/report"
)

// Bounds, in characters, on users' text. Slack cuts a message at 40,000, and Mattermost splits one at 16,383.
const maxQuote, maxReason = 600, 600

const zeroWidthSpace = "\u200b"

var (
	// markup has look-alikes for what would end a code span, or begin Slack's <!channel> and <url|text>. Both services
	// read those even inside a code span.
	markup = strings.NewReplacer("`", "'", "<", "‹", ">", "›")
	// linkable matches the start of what Slack may turn into a mention or a link by itself: @name, #channel, a
	// scheme, a domain, or a Markdown link or entity.
	linkable = regexp.MustCompile(`@|#\pL|&#|&\pL+;|:/|\.\pL\pL|\]\(`)

	username      = regexp.MustCompile(`^[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?$`)
	slackMemberID = regexp.MustCompile(`^[UW][0-9][A-Z0-9]{7,}$`)
	// everyone has the names that mention a whole channel or team.
	everyone = []string{"all", "channel", "everyone", "group", "here"}
)

// quote writes users' text as a code span that neither Slack nor Mattermost takes for formatting, a link or a mention.
func quote(text string) string {
	text = markup.Replace(report.Printable(strings.Join(strings.Fields(clip(text, maxQuote)), " ")))
	return "`" + linkable.ReplaceAllStringFunc(text, func(s string) string { return s[:1] + zeroWidthSpace + s[1:] }) + "`"
}

// mention writes an author's name so that the chat tells them, and nobody else.
func mention(author string) string {
	// Mattermost also tries each part of a name that nobody has.
	parts := strings.FieldsFunc(strings.ToLower(author), func(r rune) bool { return strings.ContainsRune("._-", r) })
	switch {
	case slackMemberID.MatchString(author):
		return "<@" + author + ">"
	case username.MatchString(author) && !slices.Contains(everyone, parts[0]):
		return "@" + author
	}
	return quote(author)
}

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
