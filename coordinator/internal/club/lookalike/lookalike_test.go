package lookalike

import "testing"

func TestNames(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"Ann Lee", "annlee"}, {"Zo\u00eb", "Zoe\u0308"}, {"Ann", "\uff21nn"}, {"Ann", "\u0410nn"}, {"ann", "\u0391\u039d\u039d"},
			{"Bob", "B0b"}, {"Bob", "\u0412\u041e\u0412"}, {"Bill", "BiII"}, {"Alice", "A1ice"}, {"Alice", "ALlCE"}, {"Level 10", "Level lO"},
			{"Tom", "Torn"}, {"O'Neil", "O’Neil"}, {"Вова", "в\u006fва"},
			{"Ann", "Ann\u3164"}, {"Ann", "A\u034fnn"}, {"Ann", "Ann\ufe0f"}, {"Ann", "Ann\u2800"}, {"Ann", "A\u200dnn"},
		},
		false: {{"Ann", "Anna"}, {"Zoe", "Zoë"}, {"Level 1", "Level 10"}, {"Иван", "Ivan"}, {"山田", "山本"}, {"Ann 🐱", "Ann 🐶"}, {"राम", "रमा"}},
	} {
		for _, pair := range pairs {
			if got := Names(pair[0], pair[1]); got != want {
				t.Errorf("%+q and %+q look alike: %v", pair[0], pair[1], got)
			}
		}
	}
}
