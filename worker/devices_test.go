package worker

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/input"
)

func TestDevicesStayWithinThoseThatTheWorkerWasGiven(t *testing.T) {
	for _, c := range []struct{ list, visible, want string }{
		{"0, 1,1", "", "0,1,1"},
		{"GPU-8f3c-01,MIG-7a", "", "GPU-8f3c-01,MIG-7a"},
		{"3,2", "2,3", "3,2"},
		{"0,1", "2,3", "2,3"},
		{"0,1", "1,2", "1,2"},
		{"1", "GPU-a,GPU-b", "GPU-b"},
		{"0,1", "5", ""},
		{"GPU-c", "0", ""},
		{"0,,1", "", ""},
		{"-1", "", ""},
		{"0-3", "", ""},
		{"0;rm", "", ""},
	} {
		got, err := parseDevices(c.list, c.visible)
		if strings.Join(got, ",") != c.want || input.IsError(err) != (c.want == "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
