// Package wire defines what Outflank's processes say to each other over NATS.
package wire

// Subjects, streams and buckets. Only generated ids and tokens' names go into
// subjects, never free text.
const (
	LogStream  = "OUTFLANK_LOG"
	LogPrefix  = "outflank.log." // + tournament id
	MarkStream = "OUTFLANK_MARKS"
	MarkPrefix = "outflank.mark." // + tournament id
	RoomStream = "OUTFLANK_ROOMS"
	RoomPrefix = "outflank.room." // + room id
	JobStream  = "OUTFLANK_JOBS"
	JobPrefix  = "outflank.job." // + assignment id

	// DamageStream exists only while an embedded server's files have unrepaired damage, which it lists.
	DamageStream  = "OUTFLANK_DAMAGE"
	DamageSubject = "outflank.damage"

	// FileBucket holds opening books and engines' files by hash.
	FileBucket = "outflank-files"
	// SnapshotBucket is a cache; deleting it changes no answer.
	SnapshotBucket = "outflank-snapshots"

	// LeaseBucket says which coordinator leads.
	LeaseBucket = "outflank-lease"

	// WorkerSubject carries a Heartbeat, a BotMovePoll or a JudgePoll.
	WorkerSubject = "outflank.worker.hello"
	ResultPrefix  = "outflank.worker.result." // + worker id
	// WakeSubject announces that a run has changed, so that nobody has to wait
	// for their next poll.
	WakeSubject = "outflank.wake"

	// AdminPrefix begins the subjects of commands and dashboards.
	AdminPrefix = "outflank.admin."

	PingSubject           = "outflank.admin.ping"
	SubmitSubject         = "outflank.admin.submit"
	AddSubject            = "outflank.admin.add"
	VoidSubject           = "outflank.admin.void"
	StateSubject          = "outflank.admin.state"
	PrioritySubject       = "outflank.admin.priority"
	QuerySubject          = "outflank.admin.query"
	ClubSubject           = "outflank.admin.club"
	ContestSubject        = "outflank.admin.contest"
	RemovalPreviewSubject = "outflank.admin.survey"
	RemoveSubject         = "outflank.admin.remove"
	ProgressSubject       = "outflank.admin.progress"
	ReportSubject         = "outflank.admin.report"
	StatusSubject         = "outflank.admin.status"
	JudgeSubject          = "outflank.admin.judge"
	// An embedded server answers TokensSubject itself.
	TokensSubject = "outflank.admin.tokens"
	// Authors have no access to the store, and use these in its place.
	LackingSubject = "outflank.admin.lacking"
	UploadSubject  = "outflank.admin.upload"
	ExportSubject  = "outflank.admin.export"
)
