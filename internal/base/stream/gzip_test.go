package stream

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestArchivesAsOtherProgramsLeaveThem(t *testing.T) {
	folder := t.TempDir()
	write(t, filepath.Join(folder, "a.gz"), "a\n")
	member, err := os.ReadFile(filepath.Join(folder, "a.gz"))
	must(t, err)
	for _, c := range []struct {
		name   string
		stored []byte
		want   string // empty for an error
	}{
		{"padded.gz", slices.Concat(member, member, make([]byte, 512)), "a\na\n"},
		{"cut.gz", slices.Concat(member, member[:len(member)-1]), ""},
		{"junk.gz", slices.Concat(member, []byte("\x00junk")), ""},
		{"long.zst", []byte("\x28\xb5\x2f\xfd\x00\xa8\x11\x00\x00a\n"), "a\n"}, // a window of 2 GiB
	} {
		path := filepath.Join(folder, c.name)
		must(t, os.WriteFile(path, c.stored, 0o666))
		if got, err := read(t, path, 100); (err != nil) != (c.want == "") || err == nil && got != c.want {
			t.Errorf("%s: read %q, %v", c.name, got, err)
		}
	}
}
