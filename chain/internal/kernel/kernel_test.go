package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/mat"
)

// Small whole numbers make every order of summation exact, so the tests can
// ask for equality.
func whole[F Float](r *rand.Rand, n int) []F {
	v := make([]F, n)
	for i := range v {
		v[i] = F(r.IntN(17) - 8)
	}
	return v
}

// banded returns a matrix that is zero but near its diagonal, and in its last entry.
func banded(r *rand.Rand, rows, columns int) []float64 {
	const halfWidth = 30
	values := whole[float64](r, rows*columns)
	for i := range values {
		if max(i/columns-i%columns, i%columns-i/columns) > halfWidth {
			values[i] = 0
		}
	}
	values[len(values)-1] = 1
	return values
}

func TestSkippingZerosChangesNoProduct(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][3]int{{1, 1, 1}, {5, 601, 257}, {403, 25, 700}, {599, 599, 599}} {
		m, n, k := size[0], size[1], size[2]
		a, b := banded(r, m, k), banded(r, k, n)
		p := Product{M: m, N: n, K: k, A: View{a, k, 1}, B: View{b, n, 1}, C: make([]float64, m*n), Stride: n}
		p.SkipZeros = true
		p.Run()
		var want mat.Dense
		want.Mul(mat.NewDense(m, k, a), mat.NewDense(k, n, b))
		require.True(t, mat.Equal(&want, mat.NewDense(m, n, p.C)), size)
	}
}

func TestProductMatchesGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][3]int{{1, 1, 1}, {4, 12, 3}, {5, 13, 257}, {97, 97, 40}, {200, 310, 270}, {3, 4100, 2}} {
		m, n, k := size[0], size[1], size[2]
		a, b, scale := whole[float64](r, m*k), whole[float64](r, k*n), whole[float64](r, k)
		for _, upper := range []bool{false, true} {
			c := whole[float64](r, m*n)
			p := Product{
				M: m, N: n, K: k, A: View{a, k, 1}, B: View{b, n, 1},
				Scale: scale, C: c, Stride: n, Upper: upper,
			}
			var left mat.Matrix = mat.NewDense(m, k, a)
			if upper {
				p.A, left = View{a, 1, m}, mat.NewDense(k, m, a).T()
			}
			var want mat.Dense
			want.Product(left, mat.NewDiagDense(k, scale), mat.NewDense(k, n, b))
			want.Add(&want, mat.NewDense(m, n, c))
			p.Run()
			for i := range m {
				from := 0
				if upper {
					from = min(i, n)
				}
				require.Equal(t, want.RawRowView(i)[from:], c[i*n+from:(i+1)*n], size)
			}
		}
	}
}

func TestTwinsAgree(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	a, b, c := whole[float64](r, 7*tileRows), whole[float64](r, 7*tileCols), whole[float64](r, 60)
	twin := slices.Clone(c)
	tile(7, a, b, c, 15)
	tileGo(7, a, b, twin, 15)
	require.Equal(t, twin, c)
	for n := range 27 {
		Axpy(3, a[:n], c)
		axpyGo(3, a[:n], twin)
		require.Equal(t, twin, c)
	}
	t.Run("float32", testStep[float32])
	t.Run("float64", testStep[float64])
}

func testStep[F Float](t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for _, n := range []int{1, 9, 40000} {
		s := &Sparse[F]{Start: []int{0}}
		for range n {
			for range r.IntN(6) {
				s.Index = append(s.Index, r.Int32N(int32(n)))
			}
			s.Start = append(s.Start, len(s.Index))
		}
		s.Value = whole[F](r, len(s.Index))
		w := Width[F]()
		in, got, twin := whole[F](r, n*w), whole[F](r, n*w), whole[F](r, n*w)
		s.Step(in, got, true)
		stepGo(s, 0, n, in, twin)
		require.True(t, slices.Equal(twin, got))

		target, sums := whole[float64](r, n), make([]float64, w)
		distancesGo(got, target, sums)
		require.Equal(t, sums, Distances(got, target))
		double, ok := any(s).(*Sparse[float64])
		if ok {
			now, before := whole[float64](r, n*Lanes), whole[float64](r, n*Lanes)
			recurrence, twin := Recurrence{2, 3, [Lanes]float64{1, 2, 3, 4}}, slices.Clone(before)
			want := recurGo(&recurrence, double, target, now, twin, n/3, n)
			require.Equal(t, want, recurrence.Run(double, target, now, before, n/3, n))
			require.True(t, slices.Equal(twin, before))
		}

		column, want := make([]F, n), make([]F, n)
		for i := range column {
			column[i] = in[i*w+w-1]
		}
		s.Apply(column, want)
		for i := range column {
			column[i] = got[i*w+w-1]
		}
		require.True(t, slices.Equal(want, column))
	}
}

func BenchmarkProduct2000(b *testing.B) {
	const n = 2000
	a := whole[float64](rand.New(rand.NewPCG(1, 1)), n*n)
	p := Product{M: n, N: n, K: n, A: View{a, n, 1}, B: View{a, n, 1}, C: make([]float64, n*n), Stride: n}
	for b.Loop() {
		p.Run()
	}
	b.ReportMetric(2e-9*n*n*n*float64(b.N)/b.Elapsed().Seconds(), "GFLOP/s")
}
