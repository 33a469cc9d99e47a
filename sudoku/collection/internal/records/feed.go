package records

import "io"

// A feed lets one tokenizer read a whole document, while the text that it has
// passed goes out in batches. Such batches are parsed as they are cut.
type feed struct {
	batch *Batch
	base  int64 // the offset in the document of the batch's text
	fed   int64
}

func (f *feed) cut(text []byte) (int, bool) { return len(text), false }

func (f *feed) Read(p []byte) (int, error) {
	at := int(f.fed - f.base)
	if !f.has(at + 1) {
		return 0, io.EOF
	}
	n := copy(p, f.batch.text[at:])
	f.fed += int64(n)
	return n, nil
}

// has reads on until the batch's text has the given length, if the file does.
func (f *feed) has(length int) bool {
	b := f.batch
	for b.open && b.err == nil && len(b.text) < length {
		text, err := b.reader.extend(b.text)
		if b.err = err; err == nil {
			b.text, b.open = text, !b.reader.source.Ended
		}
	}
	return len(b.text) >= length
}

// isFull reports whether the batch should end after its last record.
func (f *feed) isFull() bool {
	b := f.batch
	return b.open && b.covered >= max(len(b.text)-maxListBytes/2, 1)
}

// finish ends the batch after its last record, and returns its length.
func (f *feed) finish() int {
	f.base += int64(f.batch.covered)
	return f.batch.covered
}
