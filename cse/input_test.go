package cse

import (
	"bytes"
	"strings"
	"testing"
)

func TestSourcePastTheLimitIsRefused(t *testing.T) {
	_, err := Count(t.Context(), Input{Name: "huge.c", Text: bytes.Repeat([]byte(" "), maxSource+1)})
	if err == nil || !strings.Contains(err.Error(), "huge.c: larger than the limit of 64 MiB") {
		t.Errorf("got %v", err)
	}
}
