package wire

// RunStream has a line of the test log for each run that has stopped. It is a cache; deleting it changes no answer.
// It has only one subject, since each subject of a stream adds to the time that a server takes to start.
const (
	RunStream  = "OUTFLANK_RUNS"
	RunSubject = "outflank.runs"
)

// TestLogTopic is the Topic of a TestLogQuery.
const TestLogTopic = "log"

// TestLogQuery is the dashboard's query for a page of the test log, as a command sends it to QuerySubject.
type TestLogQuery struct {
	Topic  string `json:"topic"`
	Search string `json:"search,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}
