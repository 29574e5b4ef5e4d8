package certify

import (
	"errors"

	"github.com/rapidmix/rapidmix/certify/verify"
	"github.com/rapidmix/rapidmix/chain"
	"github.com/rapidmix/rapidmix/chain/enclose"
	"github.com/rapidmix/rapidmix/chain/frac"
	"github.com/rapidmix/rapidmix/chain/hitting"
	"github.com/rapidmix/rapidmix/chain/mixing"
)

// boundByClosedClass bounds τ from above by the time to reach the one closed class, and the time to mix within it.
// A search that fails leaves the bounds to the later strategies.
func (p *prover) boundByClosedClass(class []int) {
	system := hitting.NewSystem(p.meter(), p.chain, enclose.Outside(p.chain, class))
	drift, err := system.Drift(p.Epsilon.Float())
	if err != nil {
		return
	}
	closed, err := p.chain.Restrict(class)
	if err != nil {
		return
	}
	p.stage("following the chain within its closed class")
	judge := classJudge{p, verify.Drift{Set: class, Loss: drift.Loss, Values: drift.Values}}
	// The judge records what is proven, and the only error is the context's.
	_, _ = mixing.Search(p.ctx, closed, p.Epsilon.Quo(frac.Int(verify.SettledParts)), judge, nil)
}

// classJudge adds each time by which a closed class may have mixed to a drift towards it. It needs no lower bound.
type classJudge struct {
	*prover
	drift verify.Drift
}

func (j classJudge) Powers(target *chain.Measure, b enclose.Bracket) error {
	if b.Fast == nil {
		return errors.ErrUnsupported
	}
	short, err := shortLaw(target.Floats())
	if err != nil {
		return err
	}
	j.drift.Within = &verify.Settled{Steps: frac.FromInt(b.Fast), Target: short.Masses()}
	_, err = j.offer(j.ctx, defaultBudget, &j.drift, j.structure)
	return err
}

func (j classJudge) LowRank(*mixing.Eigenpairs, enclose.Bracket) error { return errors.ErrUnsupported }
