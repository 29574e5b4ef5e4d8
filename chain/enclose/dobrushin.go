package enclose

import (
	"math/big"

	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/internal/parallel"
)

// A dense chain often mixes in a few steps. One pass over P may then show that, with no product of matrices.

// mayContractAtOnce reports whether [powersBase.afterContraction] is worth trying, before that many starts are stepped.
func (p *powersBase) mayContractAtOnce(t *big.Int, starts int) bool {
	const fewSteps, manyStarts = 8, 500
	isEarly := t.IsInt64() && t.Int64() >= 2 && t.Int64() <= fewSteps
	return isEarly && starts >= manyStarts && p.isDense()
}

// afterContraction bounds the distance from the target p after t ≥ 1 steps, from any start.
//
// If every row of P is within δ of p, any two are within 2δ. By Dobrushin's inequality, a step then shrinks the
// distance between any two laws by that factor. It moves p by r = ‖pP − p‖.
// So a law within d of p is next within 2δd + r.
func (p *powersBase) afterContraction(t int64) frac.Frac {
	const rowsPerCall = 64
	n := p.chain.Len()
	distances := make([]frac.Frac, n)
	parallel.Ranges(n, rowsPerCall, func(lo, hi int) {
		row := p.zeroRows(1, p.stepRoundings())
		for x := lo; x < hi; x++ {
			clear(row.data)
			p.fillRow(x, row.data)
			distances[x] = row.Distance(0).Hi
		}
	})
	var delta frac.Frac
	for _, d := range distances {
		delta = frac.Max(delta, d)
	}
	shrinking := delta.Add(delta)
	residualMargin := p.floatResidual().Hi
	furthest := delta
	for range t - 1 {
		furthest = furthest.Mul(shrinking).Add(residualMargin)
	}
	return furthest
}
