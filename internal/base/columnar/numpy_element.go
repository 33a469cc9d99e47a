package columnar

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// An element is the type of an array's numbers or strings: NumPy's dtype.
type element struct {
	descr string // such as "<i8"
	kind  byte   // 'i', 'u' and 'b' are integers, 'f' floats, 'S' bytes and 'U' characters
	size  int    // in bytes
}

func parseElement(descr string) (element, error) {
	if descr == "|O" {
		return element{}, errors.New("this array holds pickled Python objects; save it with a plain dtype, as astype(str) or astype(int) gives")
	}
	if len(descr) > 2 && strings.Contains("<>|", descr[:1]) {
		size, _ := strconv.ParseUint(descr[2:], 10, 16)
		e := element{descr, descr[1], int(size)}
		if e.kind == 'U' {
			e.size *= 4
		}
		if e.isString() && size > 0 || slices.Contains(strings.Fields("b1 i1 i2 i4 i8 u1 u2 u4 u8 f4 f8"), descr[1:]) {
			return e, nil
		}
	}
	return element{}, fmt.Errorf("arrays of the dtype %s cannot be read; save integers, float32, float64 or strings", descr)
}

func (e *element) isString() bool { return e.kind == 'S' || e.kind == 'U' }

func (e *element) isBigEndian() bool { return e.descr[0] == '>' }

func (e *element) bits(data []byte) (bits uint64) {
	switch len(data) {
	case 8:
		bits = binary.LittleEndian.Uint64(data)
	case 4:
		bits = uint64(binary.LittleEndian.Uint32(data))
	case 2:
		bits = uint64(binary.LittleEndian.Uint16(data))
	default:
		return uint64(data[0])
	}
	if e.isBigEndian() {
		var swapped [8]byte
		binary.BigEndian.PutUint64(swapped[:], bits)
		return binary.LittleEndian.Uint64(swapped[:]) >> (64 - 8*len(data))
	}
	return bits
}

func (e *element) appendBits(data []byte, bits uint64, size int) []byte {
	data = binary.LittleEndian.AppendUint64(data, bits)[:len(data)+size]
	if e.isBigEndian() {
		slices.Reverse(data[len(data)-size:])
	}
	return data
}

func (e *element) float(bits uint64) float64 {
	if e.size == 4 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// appendText writes a string, a number, a run of digits, or else a list of numbers.
func (e *element) appendText(text, data []byte) []byte {
	switch {
	case e.kind == 'S':
		return append(text, bytes.TrimRight(data, "\x00")...)
	case e.kind == 'U':
		for char := range slices.Chunk(data, 4) {
			text = utf8.AppendRune(text, rune(e.bits(char)))
		}
		return text[:len(bytes.TrimRight(text, "\x00"))]
	case len(data) == e.size:
		return e.appendNumber(text, e.bits(data))
	}
	if digits, ok := e.appendDigits(text, data); ok {
		return digits
	}
	text = append(text, '[')
	for number := range slices.Chunk(data, e.size) {
		text = append(e.appendNumber(text, e.bits(number)), ',')
	}
	return append(text[:len(text)-1], ']')
}

// appendDigits reports whether all the numbers were digits.
func (e *element) appendDigits(text, data []byte) (_ []byte, ok bool) {
	const ones = 0x0101010101010101
	var excess uint64
	if n := len(data); e.size == 1 && n >= 8 { // eight at a time; the last eight may overlap those before
		text = slices.Grow(text, n)[:len(text)+n]
		for digits, at := text[len(text)-n:], 0; at < n; at += 8 {
			at = min(at, n-8)
			word := binary.LittleEndian.Uint64(data[at:])
			binary.LittleEndian.PutUint64(digits[at:], word+'0'*ones)
			excess |= word | (word + 6*ones)
		}
		return text, excess&(0xf0*ones) == 0
	}
	for ; len(data) > 0; data = data[e.size:] {
		digit := e.bits(data[:e.size])
		if e.kind == 'f' {
			x := e.float(digit)
			if digit = uint64(x); float64(digit) != x {
				return nil, false
			}
		}
		text, excess = append(text, '0'+byte(digit)), excess|digit/10
	}
	return text, excess == 0
}

func (e *element) appendNumber(text []byte, bits uint64) []byte {
	switch unused := 64 - 8*e.size; e.kind {
	case 'f':
		return strconv.AppendFloat(text, e.float(bits), 'g', -1, 8*e.size)
	case 'i':
		return strconv.AppendInt(text, int64(bits<<unused)>>unused, 10)
	case 'b':
		return strconv.AppendBool(text, bits != 0)
	}
	return strconv.AppendUint(text, bits, 10)
}

// appendData undoes appendText, for a string or a run of digits.
func (e *element) appendData(data, text []byte) []byte {
	start := len(data)
	for _, char := range string(text) {
		switch digit := char - '0'; {
		case e.kind == 'S':
			return append(append(data, text...), make([]byte, e.size-len(text))...)
		case e.kind == 'U':
			data = e.appendBits(data, uint64(char), 4)
		case e.size == 1:
			data = append(data, byte(digit))
		case e.kind != 'f':
			data = e.appendBits(data, uint64(digit), e.size)
		case e.size == 4:
			data = e.appendBits(data, uint64(math.Float32bits(float32(digit))), 4)
		default:
			data = e.appendBits(data, math.Float64bits(float64(digit)), 8)
		}
	}
	return append(data, make([]byte, max(e.size-(len(data)-start), 0))...)
}
