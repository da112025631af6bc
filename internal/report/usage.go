package report

// Usage is what a language model has used in a run's games.
type Usage struct {
	// Tokens is the sum of the next two. Output includes reasoning.
	Tokens       int64 `json:"tokens"`
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	// IllegalTries counts its answers that had no legal move.
	IllegalTries int64 `json:"illegal_tries"`
}

// usageText writes a table of the engines that are models, or nothing if there is none.
func usageText(standings []Standing) string {
	t := table{align: "lr", rows: [][]string{{"Model", "Tokens", "Input", "Output", "Illegal tries"}}}
	for _, s := range standings {
		if u := s.Usage; u != nil {
			t.add(s.Name, Count(u.Tokens), Count(u.InputTokens), Count(u.OutputTokens), Count(u.IllegalTries))
		}
	}
	if len(t.rows) == 1 {
		return ""
	}
	return t.String()
}
