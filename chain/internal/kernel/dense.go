package kernel

import (
	"sync"

	"github.com/rapidmix/rapidmix/chain/internal/parallel"
)

// The product is cut so that a tile of c stays in registers, a sliver of b in
// the first cache, and a block of a in the second.
const (
	tileRows, tileCols = 4, 12
	blockDepth         = 256
	blockRows          = 96
	blockCols          = 4080
)

// View addresses a matrix: entry (i, j) is Data[i·Down + j·Across].
type View struct {
	Data         []float64
	Down, Across int
}

// from returns the part of the matrix whose first entry is (i, j).
func (v View) from(i, j int) View { return View{v.Data[i*v.Down+j*v.Across:], v.Down, v.Across} }

func (v View) transposed() View { return View{v.Data, v.Across, v.Down} }

// Product describes C += A·diag(Scale)·B, where A is M×K and B is K×N.
type Product struct {
	M, N, K int
	A, B    View
	Scale   []float64 // nil means the identity
	C       []float64 // by rows
	Stride  int       // of C
	Upper   bool      // entries of C below the diagonal may be left as any value
	// SkipZeros passes over the blocks of A and B that are all zero. It is for matrices whose entries are finite.
	SkipZeros bool
}

var buffers = sync.Pool{New: func() any { return new([]float64) }}

// borrow returns n floats with any values, which go back to buffers after use.
func borrow(n int) *[]float64 {
	p := buffers.Get().(*[]float64)
	if cap(*p) < n {
		*p = make([]float64, n)
	}
	*p = (*p)[:n]
	return p
}

// Run carries out the product, on all cores if it is large. The blocking is that of
// Goto and van de Geijn, "Anatomy of High-Performance Matrix Multiplication".
func (p *Product) Run() {
	const leastSharedWork, columnsPerTask = 1 << 21, 20 * tileCols
	ranges := parallel.Ranges
	if int64(p.M)*int64(p.N)*int64(p.K) < leastSharedWork {
		ranges = rangesInTurn
	}
	// Make at least two blocks of rows, each a whole number of pairs of tiles.
	pairsInHalf := (p.M + 4*tileRows - 1) / (4 * tileRows)
	rows := min(blockRows, 2*pairsInHalf*tileRows)
	for col := 0; col < p.N; col += blockCols {
		n := min(blockCols, p.N-col)
		for depth := 0; depth < p.K; depth += blockDepth {
			k := min(blockDepth, p.K-depth)
			b := borrow(k * (n + tileCols))
			ranges(n, columnsPerTask, func(lo, hi int) {
				pack((*b)[lo*k:], p.B.from(depth, col+lo).transposed(), hi-lo, k, tileCols)
			})
			ranges(p.M, rows, func(lo, hi int) { p.block(lo, hi-lo, col, n, depth, k, *b) })
			buffers.Put(b)
		}
	}
}

// rangesInTurn is [parallel.Ranges] on one core.
func rangesInTurn(n, size int, do func(lo, hi int)) {
	for lo := 0; lo < n; lo += size {
		do(lo, min(n, lo+size))
	}
}

// pack copies an m×k matrix into slivers of the given height, each stored
// column by column and padded with zeros.
func pack(to []float64, from View, m, k, height int) {
	for i := 0; i < m; i += height {
		sliver, h := to[i*k:][:height*k], min(height, m-i)
		if h < height {
			clear(sliver)
		}
		if from.Down == 1 {
			for j := range k {
				copy(sliver[j*height:][:h], from.Data[i+j*from.Across:])
			}
			continue
		}
		for r := range h {
			row := from.Data[(i+r)*from.Down:]
			for j := range k {
				sliver[j*height+r] = row[j*from.Across]
			}
		}
	}
}

// block adds to the m×n block of C at (row, col) its k terms from depth on. Their part of B is packed in b.
func (p *Product) block(row, m, col, n, depth, k int, b []float64) {
	buffer := borrow(k * (m + tileRows))
	defer buffers.Put(buffer)
	a := *buffer
	pack(a, p.A.from(row, depth), m, k, tileRows)
	if p.SkipZeros && allZero(a[:k*roundUp(m, tileRows)]) {
		return
	}
	if p.Scale != nil {
		scaleColumns(a, m, p.Scale[depth:depth+k])
	}
	for j := 0; j < n; j += 2 * tileCols {
		width := min(2*tileCols, n-j)
		if p.SkipZeros && allZero(b[j*k:][:k*roundUp(width, tileCols)]) {
			continue
		}
		for i := 0; i < m; i += 2 * tileRows {
			belowDiagonal := row+i >= col+j+2*tileCols
			if p.Upper && belowDiagonal {
				break
			}
			c := p.C[(row+i)*p.Stride+col+j:]
			height := min(2*tileRows, m-i)
			isWhole := height == 2*tileRows && width == 2*tileCols
			if !isWhole || !fourTiles(k, a[i*k:], b[j*k:], c, p.Stride) {
				tileByTile(height, width, k, a[i*k:], b[j*k:], c, p.Stride)
			}
		}
	}
}

// roundUp returns the least multiple of the step that is at least n.
func roundUp(n, step int) int { return (n + step - 1) / step * step }

func allZero(values []float64) bool {
	for _, v := range values {
		if v != 0 {
			return false
		}
	}
	return true
}

// tileByTile adds the product of packed slivers to an m×n part of C.
func tileByTile(m, n, k int, a, b, c []float64, stride int) {
	for j := 0; j < n; j += tileCols {
		for i := 0; i < m; i += tileRows {
			corner := c[i*stride+j:]
			if i+tileRows <= m && j+tileCols <= n {
				tile(k, a[i*k:], b[j*k:], corner, stride)
				continue
			}
			var edge [tileRows * tileCols]float64 // a whole tile, of which only part is in C
			tile(k, a[i*k:], b[j*k:], edge[:], tileCols)
			for r := range min(tileRows, m-i) {
				axpyGo(1, edge[r*tileCols:][:min(tileCols, n-j)], corner[r*stride:])
			}
		}
	}
}

// scaleColumns multiplies each column of a packed block of m rows by its factor.
func scaleColumns(packed []float64, m int, factors []float64) {
	for i := 0; i < m; i += tileRows {
		for j, s := range factors {
			x := (*[tileRows]float64)(packed[i*len(factors)+j*tileRows:])
			x[0], x[1], x[2], x[3] = s*x[0], s*x[1], s*x[2], s*x[3]
		}
	}
}

// tileGo adds the product of a sliver of A and one of B, each k deep, to a tile of C.
// The sums are separate variables so that they stay in registers.
func tileGo(k int, a, b, c []float64, stride int) {
	for j := 0; j < tileCols; j += 2 {
		var s0, s1, s2, s3, t0, t1, t2, t3 float64
		for d := range k {
			x, y := (*[tileRows]float64)(a[d*tileRows:]), (*[2]float64)(b[d*tileCols+j:])
			s0, s1, s2, s3 = s0+x[0]*y[0], s1+x[1]*y[0], s2+x[2]*y[0], s3+x[3]*y[0]
			t0, t1, t2, t3 = t0+x[0]*y[1], t1+x[1]*y[1], t2+x[2]*y[1], t3+x[3]*y[1]
		}
		for i, sums := range [tileRows][2]float64{{s0, t0}, {s1, t1}, {s2, t2}, {s3, t3}} {
			c[i*stride+j] += sums[0]
			c[i*stride+j+1] += sums[1]
		}
	}
}
