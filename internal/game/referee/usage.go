package referee

// Usage is what a language model has used, in a move or in games. Snapshots store it by its fields' names.
type Usage struct {
	InputTokens, OutputTokens int64
	// IllegalTries counts the answers that had no legal move.
	IllegalTries int64
}

// Add adds other to u.
func (u *Usage) Add(other Usage) {
	u.InputTokens += other.InputTokens
	u.OutputTokens += other.OutputTokens
	u.IllegalTries += other.IllegalTries
}

// Tokens counts input and output together.
func (u Usage) Tokens() int64 { return u.InputTokens + u.OutputTokens }
