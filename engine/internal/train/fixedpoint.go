package train

import (
	"math"

	"github.com/outflank-reversi/outflank/engine/internal/eval"
)

// round writes the model to a network, in its fixed point.
func (m *networkModel) round(to *eval.Network) {
	fixed := func(v float32, bits int) int32 { return int32(math.Round(math.Ldexp(float64(v), bits))) }
	short := func(v float32, bits int) int16 { return int16(max(math.MinInt16, min(math.MaxInt16, fixed(v, bits)))) }
	for entry := range m.vectors {
		for i, v := range &m.vectors[entry] {
			to.Vectors[entry][i] = short(v, eval.VectorBits)
		}
	}
	for phase := range m.heads {
		from, h := &m.heads[phase], &to.Heads[phase]
		for j := range eval.Width {
			for i := range eval.Width {
				h.Hidden[i/2][j][i%2] = short(from.byInput[i][j], eval.HiddenBits)
			}
			h.Bias[j] = fixed(from.rest[biasRow][j], eval.BiasBits)
			h.Output[j], h.Direct[j] = short(from.rest[outputRow][j], eval.OutputBits), short(from.rest[directRow][j], eval.DirectBits)
		}
	}
}

// copyFrom is the reverse of round.
func (m *networkModel) copyFrom(from *eval.Network) {
	for entry := range m.vectors {
		for i, v := range &from.Vectors[entry] {
			m.vectors[entry][i] = float32(v) / (1 << eval.VectorBits)
		}
	}
	for phase := range m.heads {
		h, to := &from.Heads[phase], &m.heads[phase]
		for j := range eval.Width {
			for i := range eval.Width {
				to.byInput[i][j] = float32(h.Hidden[i/2][j][i%2]) / (1 << eval.HiddenBits)
				to.byUnit[j][i] = to.byInput[i][j]
			}
			to.rest[biasRow][j] = float32(h.Bias[j]) / (1 << eval.BiasBits)
			to.rest[outputRow][j], to.rest[directRow][j] = float32(h.Output[j])/(1<<eval.OutputBits), float32(h.Direct[j])/(1<<eval.DirectBits)
		}
	}
}
