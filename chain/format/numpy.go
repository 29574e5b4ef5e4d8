package format

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/rapidmix/rapidmix/chain/internal/parallel"
)

const npyMagic = "\x93NUMPY"

func isNPY(contents string) bool { return strings.HasPrefix(contents, npyMagic) }

// An array is a NumPy array of numbers. It reads its elements from the file's own bytes.
type array struct {
	shape     []int
	fortran   bool // it runs column by column
	size      int
	kind      byte // NumPy's letter for floats, signed or unsigned integers, or booleans
	width     int  // of an element, in bytes
	bigEndian bool
	data      string
}

// elementTypes are the kinds and widths that are read.
var elementTypes = []string{"f8", "f4", "b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"}

func (a *array) isFloat() bool { return a.kind == 'f' }

// word returns the bits of element i, at the high end of a word.
func (a *array) word(i int) uint64 {
	var word [8]byte
	element := a.data[i*a.width:][:a.width]
	if a.bigEndian {
		copy(word[:], element)
		return binary.BigEndian.Uint64(word[:])
	}
	copy(word[len(word)-a.width:], element)
	return binary.LittleEndian.Uint64(word[:])
}

// spell appends element i.
func (a *array) spell(room []byte, i int) []byte {
	word, spare := a.word(i), 64-8*a.width
	switch {
	case a.isFloat() && spare == 0:
		return strconv.AppendFloat(room, math.Float64frombits(word), 'g', -1, 64)
	case a.isFloat():
		return strconv.AppendFloat(room, float64(math.Float32frombits(uint32(word>>spare))), 'g', -1, 32)
	case a.kind == 'i':
		return strconv.AppendInt(room, int64(word)>>spare, 10)
	case a.kind == 'b':
		return strconv.AppendUint(room, min(word, 1), 10)
	}
	return strconv.AppendUint(room, word>>spare, 10)
}

// text spells element i.
func (a *array) text(i int) string { return string(a.spell(nil, i)) }

func parseArray(contents string) (a *array, err error) {
	defer recoverFrom("npy", &err)
	const versionAt, lengthAt, preamble, longestHeader = 6, 8, 12, 1 << 16
	if len(contents) < preamble {
		return nil, errors.New("this is not a valid npy file: its header is cut short")
	}
	start := []byte(contents[:preamble])
	if start[versionAt] > 1 && binary.LittleEndian.Uint32(start[lengthAt:]) > longestHeader {
		return nil, errors.New("this is not a valid npy file: its header is too long")
	}
	if start[versionAt] == 3 { // which is version 2 with UTF-8 allowed in the header
		start[versionAt] = 2
	}
	rest := strings.NewReader(contents[preamble:])
	r, err := npy.NewReader(fullReader{io.MultiReader(strings.NewReader(string(start)), rest)})
	if err != nil {
		return nil, fmt.Errorf("this is not a valid npy file: %w", err)
	}
	header := r.Header.Descr
	code := strings.Trim(header.Type, "'")
	bigEndian := strings.HasPrefix(code, ">")
	if strings.IndexAny(code, "<>|=") == 0 { // one mark of byte order may come first
		code = code[1:]
	}
	if !slices.Contains(elementTypes, code) {
		return nil, fmt.Errorf("the array has the type %.20q; save it with astype(float)", header.Type)
	}
	a = &array{
		shape:     header.Shape,
		fortran:   header.Fortran,
		size:      1,
		kind:      code[0],
		width:     int(code[1] - '0'),
		bigEndian: bigEndian,
		data:      contents[len(contents)-rest.Len():],
	}
	room := len(a.data) / a.width
	for _, side := range a.shape {
		if side < 0 || side > 0 && a.size > room/side {
			return nil, fmt.Errorf("an array of shape %v is declared, but the file is too short for that", a.shape)
		}
		a.size *= side
	}
	if a.size > room { // as a single number may be
		return nil, errors.New("this is not a valid npy file: it holds no number")
	}
	return a, nil
}

// fullReader fills each buffer, as the npy package expects.
type fullReader struct{ r io.Reader }

func (f fullReader) Read(p []byte) (int, error) { return io.ReadFull(f.r, p) }

func (a *array) isSquare() bool { return len(a.shape) == 2 && a.shape[0] == a.shape[1] && a.size > 0 }

// isVector reports an array of several elements in one row or column.
func (a *array) isVector() bool { return a.size > 1 && slices.Max(a.shape) == a.size }

// addElement adds element i as the entry from x to y.
func (a *array) addElement(b *block, i, x, y int) error {
	v, err := a.number(i)
	if err != nil {
		return fmt.Errorf("row %d, column %d: %w", x, y, err)
	}
	b.add(x, y, v, 0)
	return nil
}

// number returns element i. A float stands for the shortest decimal that rounds to it.
func (a *array) number(i int) (number, error) {
	word := a.word(i)
	if word == 0 {
		return number{}, nil
	}
	if a.isFloat() && a.width == 8 {
		v, ok := shortestProbability(word)
		if ok {
			return v, nil
		}
	}
	var room [32]byte
	spelling := a.spell(room[:0], i)
	v, ok := parseShort(string(spelling))
	if ok {
		return v, nil
	}
	return parseNumber(string(spelling))
}

func (m *matrix) noteFloats(a *array) {
	if a.isFloat() {
		m.note("Each floating-point number was read as the shortest decimal that rounds to it.")
	}
}

func (m *matrix) readNPY(contents string) error {
	a, err := parseArray(contents)
	if err != nil {
		return err
	}
	return m.readArray(a)
}

func (m *matrix) readArray(a *array) error {
	if !a.isSquare() {
		return fmt.Errorf("the array has the shape %v, but must be square", a.shape)
	}
	m.n = a.shape[0]
	m.noteFloats(a)
	lines := parallel.Grain(m.n) // rows or columns, in each block
	blocks := make([]*block, (m.n+lines-1)/lines)
	for k := range blocks {
		blocks[k] = m.newBlock()
	}
	errs := make([]error, len(blocks))
	parallel.Ranges(m.n, lines, func(lo, hi int) { errs[lo/lines] = a.addLines(blocks[lo/lines], lo, hi) })
	return cmp.Or(errs...)
}

// addLines adds some rows of a square array, or some columns if it runs by columns.
func (a *array) addLines(b *block, lo, hi int) error {
	n := a.shape[0]
	b.entries = make([]entry, 0, (hi-lo)*n)
	for line := lo; line < hi; line++ {
		for place := range n {
			x, y := line, place
			if a.fortran {
				x, y = y, x
			}
			if err := a.addElement(b, line*n+place, x, y); err != nil {
				return err
			}
		}
	}
	if 2*len(b.entries) < cap(b.entries) { // most were zeros, so give their room back
		b.entries = append([]entry(nil), b.entries...)
	}
	return nil
}
