// Package judging gets games judged once, by workers where there are any, and keeps the verdicts in the store.
package judging

import (
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/game/judge"
)

// For returns the function that gets games judged for the store of conn.
func For(*broker.Conn) judge.Func { return judge.Locally }
