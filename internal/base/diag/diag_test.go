package diag

import (
	"strings"
	"testing"
)

func TestMessages(t *testing.T) {
	long := strings.Repeat("a", 1<<20)
	for _, c := range []struct {
		err  error
		want string
	}{
		{At("f", 3, 7, "no %s", "good"), "f:3:7: no good"},
		{At("f", 3, 0, "bad"), "f:3: bad"},
		{At("f", 0, 0, "bad"), "f: bad"},
		{At("", 3, 0, "bad"), "line 3: bad"},
		{At("", 0, 0, "bad"), "bad"},
		{InText("f", []byte("a\r\nθ\t?b\r\nc"), 6, "bad"), "f:2:3: bad\n  θ ?b\n    ^"},
		{InText("f", []byte("ab"), 9, "bad"), "f:1:3: bad\n  ab\n    ^"},
		{
			InText("f", []byte(long+"?"+long), len(long), "bad"),
			"f:1:1048577: bad\n  ..." + long[:36] + "?" + long[:35] + "...\n  " + strings.Repeat(" ", 39) + "^",
		},
	} {
		if got := c.err.Error(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
