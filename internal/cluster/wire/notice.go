package wire

// The stream that has what a coordinator has yet to tell its --notify URL. It exists only once that flag has been used.
const (
	NoticeStream = "OUTFLANK_NOTICES"
	NoticePrefix = "outflank.notice." // + tournament id
)
