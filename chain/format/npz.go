package format

import (
	"archive/zip"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

func isZip(contents string) bool { return strings.HasPrefix(contents, "PK\x03\x04") }

func isNPZ(contents string) bool { return isZip(contents) && !isXLSX(contents) }

// unzipArrays returns the contents of each npy file in an archive, by the array's name.
func unzipArrays(contents string) (map[string]string, error) {
	archive, err := zip.NewReader(strings.NewReader(contents), int64(len(contents)))
	if err != nil {
		return nil, fmt.Errorf("this is not a valid npz file: %w", err)
	}
	size := uint64(0)
	for _, f := range archive.File {
		size += min(f.UncompressedSize64, maxUnpacked+1)
		if size > maxUnpacked {
			return nil, tooLong(maxUnpacked)
		}
	}
	files := map[string]string{}
	for _, f := range archive.File {
		name, isArray := strings.CutSuffix(f.Name, ".npy")
		if !isArray {
			continue
		}
		r, err := f.Open()
		if err == nil {
			files[name], err = readAll(r, maxUnpacked)
		}
		if err != nil {
			return nil, fmt.Errorf("unpacking %.40q: %w", f.Name, err)
		}
	}
	if len(files) == 0 {
		return nil, errors.New("this zip file holds no NumPy array; unpack it, and name the file to read")
	}
	return files, nil
}

func (m *matrix) readNPZ(contents string) error {
	files, err := unzipArrays(contents)
	if err != nil {
		return err
	}
	if files["format"] != "" && files["shape"] != "" && files["data"] != "" {
		return m.readSciPy(files)
	}
	names := slices.Sorted(maps.Keys(files))
	chosen := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		if m.Sheet != "" {
			return name != m.Sheet
		}
		return len(names) > 1 && !isSquareArray(files[name])
	})
	if len(chosen) != 1 {
		return ask(0, fmt.Sprintf("this zip file has %d square NumPy arrays that could be the chain", len(chosen)),
			fmt.Sprintf("give --sheet with one of %.40q", names[:min(len(names), 20)]))
	}
	m.noteHeading(chosen[0])
	if len(names) > 1 {
		m.note("The array %.40q was read.", chosen[0])
	}
	if err := m.readNPY(files[chosen[0]]); err != nil {
		return fmt.Errorf("array %.40q: %w", chosen[0], err)
	}
	return nil
}

func isSquareArray(contents string) bool {
	a, err := parseArray(contents)
	return err == nil && a.isSquare()
}

// indexAt returns an element as an index, or one that is too large for any matrix.
func (a *array) indexAt(i int) int {
	if i >= a.size {
		return math.MaxInt
	}
	var room [32]byte
	v, ok := parseIndex(string(a.spell(room[:0], i)))
	if !ok {
		return math.MaxInt
	}
	return v
}

// readSciPy reads what scipy.sparse.save_npz writes.
func (m *matrix) readSciPy(files map[string]string) error {
	layout := strings.ReplaceAll(files["format"], "\x00", "")
	layout = layout[max(0, len(layout)-len("csr")):]
	names := []string{"indptr", "indices", "shape", "data"}
	if layout == "coo" {
		names[0], names[1] = "row", "col"
	} else if layout != "csr" && layout != "csc" {
		return fmt.Errorf("the sparse layout %q is not supported; save the matrix with tocsr()", layout)
	}
	var parts []*array
	for _, name := range names {
		a, err := parseArray(files[name])
		if err != nil {
			return fmt.Errorf("array %q: %w", name, err)
		}
		parts = append(parts, a)
	}
	major, minor, shape, values := parts[0], parts[1], parts[2], parts[3]
	m.n = shape.indexAt(0)
	if shape.size != 2 || shape.indexAt(1) != m.n {
		return errors.New("the sparse matrix is not square")
	}
	if err := checkDeclared(0, m.n, values.size, values.size); err != nil {
		return err
	}
	return m.readSparse(layout, major, minor, values)
}

func (m *matrix) readSparse(layout string, major, minor, values *array) error {
	m.repeats = addUp
	m.noteFloats(values)
	b := m.newBlock()
	run := 0 // the row or column that entry i is in
	for i := range values.size {
		for layout != "coo" && major.indexAt(run+1) <= i {
			run++
		}
		x, y := run, minor.indexAt(i)
		switch layout {
		case "coo":
			x = major.indexAt(i)
		case "csc":
			x, y = y, x
		}
		if max(x, y) >= m.n {
			return fmt.Errorf("entry %d of the sparse matrix lies outside it", i)
		}
		if err := values.addElement(b, i, x, y); err != nil {
			return err
		}
	}
	return nil
}
