package run

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/hapax/tour/internal/results"
)

// A capture takes a command's output: in memory while it fits in a record, and
// then in a side file.
type capture struct {
	folder  string // of side files
	started time.Time
	held    []byte
	file    *os.File
	err     error
}

func (j *journal) newCapture(started time.Time) *capture {
	return &capture{folder: j.path + ".output", started: started}
}

// Write never fails. That would kill the command with a broken pipe, and put
// our fault on its record; store reports it instead.
func (c *capture) Write(printed []byte) (int, error) {
	if c.held = append(c.held, printed...); c.file != nil || len(c.held) > results.LongestOutput {
		c.spill()
	}
	return len(printed), nil
}

func (c *capture) spill() {
	if c.err == nil && c.file == nil {
		c.file, c.err = c.create()
	}
	if c.err == nil {
		_, c.err = c.file.Write(c.held)
	}
	c.held = c.held[:0]
}

// create names the file by its time, so that it never replaces one that an
// older results file, since renamed, refers to.
func (c *capture) create() (*os.File, error) {
	if err := os.MkdirAll(c.folder, 0o777); err != nil {
		return nil, err
	}
	for stamp := c.started.UTC(); ; stamp = stamp.Add(time.Nanosecond) {
		name := filepath.Join(c.folder, stamp.Format("20060102T150405.000000000Z")+".out")
		if file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); !errors.Is(err, os.ErrExist) {
			return file, err
		}
	}
}

// store puts the output in a record or, once that is on disk, the side file's name.
func (c *capture) store(record *results.Record) error {
	if c.err == nil && c.file == nil && record.SetOutput(c.held) {
		return nil
	}
	if c.spill(); c.err == nil {
		c.err = errors.Join(c.file.Sync(), c.file.Close())
	}
	if c.err != nil {
		c.discard()
		return fmt.Errorf("%w; earlier results are safe, and this point will run again", c.err)
	}
	syncFolder(c.folder)
	syncFolder(filepath.Dir(c.folder))
	record.File = filepath.Base(c.folder) + "/" + filepath.Base(c.file.Name())
	return nil
}

func (c *capture) discard() {
	if c.file != nil {
		c.file.Close()
		os.Remove(c.file.Name())
	}
}
