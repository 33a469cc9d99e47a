package results

import (
	"bytes"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// The fixture is what release 1 wrote. It must never be edited.
func fixture(t testing.TB) string {
	text, err := os.ReadFile("testdata/version1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func readAll(text string) (records []Record, whole int64, err error) {
	whole, err = Read("r.jsonl", strings.NewReader(text), func(r *Record) error {
		kept := *r
		kept.Point, kept.Command, kept.Output = slices.Clone(r.Point), slices.Clone(r.Command), slices.Clone(r.Output)
		records = append(records, kept)
		return nil
	})
	return records, whole, err
}

func TestVersion1IsReadWholeAndWrittenAlike(t *testing.T) {
	records, _, err := readAll(fixture(t))
	if err != nil {
		t.Fatal(err)
	}
	want := Record{
		Version: 1, Point: Point{{"python", "3.9"}, {"opt", `a "b" <c>`}}, Status: 124, Error: "timed out after 2s",
		StartedAt: time.Date(2027, 1, 2, 14, 0, 2, 0, time.UTC), Seconds: 2.001, Attempts: 3,
		Output: []byte("null"), Text: "starting\n", Command: []string{"./measure", "{python}", "{opt}"}, Shard: "2/5", Line: 2,
	}
	if !reflect.DeepEqual(records[1], want) {
		t.Errorf("got  %+v\nwant %+v", records[1], want)
	}
	var written []byte
	for _, r := range records {
		line, err := r.Encode()
		if err != nil {
			t.Fatal(err)
		}
		written = append(written, line...)
	}
	if string(written) != fixture(t) {
		t.Errorf("written again as\n%s", written)
	}
}

func TestAFileCutAnywhereKeepsItsWholeRecords(t *testing.T) {
	text := fixture(t)
	for cut := range len(text) {
		wantWhole, wantCount := strings.LastIndexByte(text[:cut], '\n')+1, strings.Count(text[:cut], "\n")
		if records, whole, err := readAll(text[:cut] + "\x00\x00"); err != nil || int(whole) != wantWhole || len(records) != wantCount {
			t.Fatalf("cut at %d, then zeros: %d records in %d bytes, %v", cut, len(records), whole, err)
		}
		if text[cut] == '\n' {
			wantWhole, wantCount = cut, wantCount+1
		}
		if records, whole, err := readAll(text[:cut]); err != nil || int(whole) != wantWhole || len(records) != wantCount {
			t.Fatalf("cut at %d: %d records in %d bytes, %v", cut, len(records), whole, err)
		}
	}
}

func TestAFileSavedByAnEditor(t *testing.T) {
	text := "\uFEFF" + strings.ReplaceAll(fixture(t), "\n", "\r\n\r\n")
	if records, whole, err := readAll(text); err != nil || len(records) != 3 || int(whole) != len(text) {
		t.Errorf("%d records in %d of %d bytes, %v", len(records), whole, len(text), err)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	good := fixture(t)
	for text, want := range map[string]string{
		"notes without a newline":               "r.jsonl:1: not a result",
		strings.ReplaceAll(good, "\n", "\r"):    "r.jsonl:1:272: damaged",
		`{"x":`:                                 "r.jsonl:1: not a result",
		`{"x":1}`:                               "r.jsonl:1: not a result",
		`{"hapax":2,"point":[]}`:                "version 2",
		good + `{"hapax":1,"poi` + "\n" + good:  "r.jsonl:4:16: damaged",
		`{"hapax":1,"point":{"x":null}}` + "\n": "neither text nor a number",
		`{"hapax":1,"point":{"x":"1"}}`:         "lacks",
	} {
		if _, _, err := readAll(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestOnlyPortableObjectsAreParsed(t *testing.T) {
	for printed, want := range map[string]string{
		"{\n \"a\": 1.50 }\r\n":          `"output":{"a":1.50},"text":""`,
		"\uFEFF{}":                       `"output":{},"text":""`,
		"":                               `"output":null,"text":""`,
		"[1]\n":                          `"output":null,"text":"[1]\n"`,
		"{}\n{}":                         `"output":null`,
		`{"a":NaN}`:                      `"output":null`,
		`{"a":1,"a":2}`:                  `"output":null`,
		`{"a":"\ud800"}`:                 `"output":null`,
		`{"a":1e999}`:                    `"output":null`,
		`{"a":123456789012345678901234}`: `"output":null`,
		`{"a":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}": `"output":null`,
	} {
		var r Record
		if !r.SetOutput([]byte(printed)) {
			t.Errorf("%q is not taken for text", printed)
		}
		if line, err := r.Encode(); err != nil || !bytes.Contains(line, []byte(want)) {
			t.Errorf("%q: got %s, %v; want %s", printed, line, err, want)
		}
	}
	for _, binary := range []string{"caf\xe9", "a\x00b"} {
		if new(Record).SetOutput([]byte(binary)) {
			t.Errorf("%q is taken for text", binary)
		}
	}
}

// Whatever Read accepts must still be accepted once it is mended.
func FuzzRead(f *testing.F) {
	f.Add(fixture(f))
	f.Add(fixture(f)[:300])
	f.Fuzz(func(t *testing.T, text string) {
		records, whole, err := readAll(text)
		if err != nil {
			return
		}
		if again, _, err := readAll(text[:whole] + "\n"); err != nil || len(again) != len(records) {
			t.Errorf("%d records, and %d after mending: %v", len(records), len(again), err)
		}
	})
}
