package nn

import (
	"fmt"
	"math"

	"github.com/flexion/flexion/pipeline/config"
	"github.com/flexion/flexion/pipeline/vocab"
	"github.com/flexion/flexion/torch"
)

// Transformer is the feature-invariant transformer of Wu, Cotterell and Hulden (2021): pre-norm,
// with tags that have a type but no position.
type Transformer struct {
	source                   sourceEmbedding
	kind, target             embedding
	encoder                  []encoderLayer
	decoder                  []decoderLayer
	encoderNorm, decoderNorm layerNorm
	output                   linear

	symbols, width, heads int
	dropout, smoothing    float64
	positions             *sinusoids
}

// NewTransformer registers a transformer.
func NewTransformer(ps *Params, cfg config.Config, v vocab.Inventory) *Transformer {
	symbols, tags := v.Symbols, v.Tags
	deviation := 1 / math.Sqrt(float64(cfg.Width))
	t := &Transformer{
		source:      newSourceEmbedding(ps, "source", v, tags, cfg.Width, deviation),
		kind:        newEmbedding(ps, "kind", kinds, cfg.Width, deviation),
		target:      newEmbedding(ps, "target", symbols, cfg.Width, deviation),
		encoderNorm: newLayerNorm(ps, "encoder.norm", cfg.Width),
		decoderNorm: newLayerNorm(ps, "decoder.norm", cfg.Width),
		output:      newLinear(ps, "output", cfg.Width, symbols, xavier(cfg.Width, symbols)),
		symbols:     symbols,
		width:       cfg.Width,
		heads:       cfg.Heads,
		dropout:     cfg.Dropout,
		smoothing:   cfg.Smoothing,
		positions:   &sinusoids{width: cfg.Width},
	}
	for i := range cfg.Layers {
		t.encoder = append(t.encoder, newEncoderLayer(ps, fmt.Sprint("encoder.", i), cfg))
		t.decoder = append(t.decoder, newDecoderLayer(ps, fmt.Sprint("decoder.", i), cfg))
		t.encoder[i].self.shownAs = fmt.Sprint("encoder_attention.", i)
		t.decoder[i].cross.shownAs = fmt.Sprint("attention.", i)
	}
	return t
}

// Loss implements [Network]: label-smoothed cross-entropy.
func (t *Transformer) Loss(c *Context, examples []vocab.Example) *torch.Tensor {
	const unit = 2 // oneDNN compiles a kernel for each shape, and its 16-bit products take values in pairs.
	return t.lossOf(c, t.arrays(c, examples, unit))
}

func (t *Transformer) lossOf(c *Context, arrays []*torch.Tensor) *torch.Tensor {
	return c.CrossEntropy(t.logits(c, arrays), c.Reshape(c.Unbind(arrays[1])[labelPlane], -1), t.smoothing)
}

// logits returns the scores at every target position: [rows·length, symbols].
func (t *Transformer) logits(c *Context, arrays []*torch.Tensor) *torch.Tensor {
	source, target := c.Unbind(arrays[0]), c.Unbind(arrays[1])
	memory, owners := t.encode(c, source), target[ownerPlane]
	rows, length := owners.Shape()[0], owners.Shape()[1]
	selfMask := attentionMask(c, owners, owners, t.heads, true)
	crossMask := attentionMask(c, owners, source[ownerPlane], t.heads, false)
	x := t.embed(c, t.target.forward(c, target[symbolPlane]), target[positionPlane], length)
	for _, layer := range t.decoder {
		x = c.Local(func() *torch.Tensor {
			return layer.forward(c, x, nil, layer.remember(c, memory, rows), selfMask, crossMask)
		})
	}
	return t.classify(c, x)
}

// encode reads the planes of a source.
func (t *Transformer) encode(c *Context, source []*torch.Tensor) *torch.Tensor {
	owners := source[ownerPlane]
	rows := owners.Shape()[0]
	length := owners.Shape()[1]
	mask := attentionMask(c, owners, owners, t.heads, false)
	x := t.embed(c, c.Add(t.source.forward(c, source[symbolPlane]), t.kind.forward(c, source[labelPlane])), source[positionPlane], length)
	for _, layer := range t.encoder {
		x = c.Local(func() *torch.Tensor { return layer.forward(c, x, mask, rows) })
	}
	x = t.encoderNorm.forward(c, x)
	c.showStates(x)
	return x
}

// Embeddings implements [Network].
func (t *Transformer) Embeddings(c *Context) (symbols, tags *torch.Tensor) {
	return t.source.withTags(c, t.symbols)
}

// embed scales vectors and adds those of their positions, which go up to last: [rows·length, width].
func (t *Transformer) embed(c *Context, vectors, positions *torch.Tensor, last int) *torch.Tensor {
	table := c.Floats(t.positions.upTo(last), -1, t.width)
	x := c.Add(c.Scale(vectors, math.Sqrt(float64(t.width))), c.Embedding(table, positions))
	return c.dropout(c.toWorking(c.Reshape(x, -1, t.width)), t.dropout)
}

func (t *Transformer) classify(c *Context, x *torch.Tensor) *torch.Tensor {
	return c.To(t.output.forward(c, t.decoderNorm.forward(c, x)), torch.Float32)
}

// sublayers are what encoder and decoder layers share.
type sublayers struct {
	selfNorm, feedNorm layerNorm
	qkv                linear
	self               attention
	feed               feedForward
	dropout            float64
}

func newSublayers(ps *Params, path string, cfg config.Config) sublayers {
	return sublayers{
		selfNorm: newLayerNorm(ps, path+".self.norm", cfg.Width),
		qkv:      newProjection(ps, path+".self.qkv", cfg.Width, 3),
		self:     newAttention(ps, path+".self", cfg.Width, cfg.Heads, cfg.Dropout),
		feedNorm: newLayerNorm(ps, path+".feed.norm", cfg.Width),
		feed:     newFeedForward(ps, path+".feed", cfg.Width, cfg.Hidden, cfg.Dropout),
		dropout:  cfg.Dropout,
	}
}

func (l sublayers) residual(c *Context, x, change *torch.Tensor) *torch.Tensor {
	return c.Add(x, c.dropout(change, l.dropout))
}

// attendSelf also attends to the keys and values in cache, if there is one, whose last position is x's own.
func (l sublayers) attendSelf(c *Context, x, mask *torch.Tensor, rows int, cache []*torch.Tensor) *torch.Tensor {
	qkv := l.self.split(c, l.qkv.forward(c, l.selfNorm.forward(c, x)), rows)
	for i, past := range cache {
		c.Copy(c.Narrow(past, 2, past.Shape()[2]-1, 1), qkv[1+i])
		qkv[1+i] = past
	}
	return l.residual(c, x, l.self.forward(c, qkv[0], qkv[1], qkv[2], mask))
}

func (l sublayers) feedOn(c *Context, x *torch.Tensor) *torch.Tensor {
	return l.residual(c, x, l.feed.forward(c, l.feedNorm.forward(c, x)))
}

type encoderLayer struct{ sublayers }

func newEncoderLayer(ps *Params, path string, cfg config.Config) encoderLayer {
	return encoderLayer{newSublayers(ps, path, cfg)}
}

func (l encoderLayer) forward(c *Context, x, mask *torch.Tensor, rows int) *torch.Tensor {
	return l.feedOn(c, l.attendSelf(c, x, mask, rows, nil))
}

type decoderLayer struct {
	sublayers
	crossNorm layerNorm
	q, kv     linear
	cross     attention
}

func newDecoderLayer(ps *Params, path string, cfg config.Config) decoderLayer {
	return decoderLayer{
		sublayers: newSublayers(ps, path, cfg),
		crossNorm: newLayerNorm(ps, path+".cross.norm", cfg.Width),
		q:         newProjection(ps, path+".cross.q", cfg.Width, 1),
		kv:        newProjection(ps, path+".cross.kv", cfg.Width, 2),
		cross:     newAttention(ps, path+".cross", cfg.Width, cfg.Heads, cfg.Dropout),
	}
}

// remember returns the keys and values of the encoder's states.
func (l decoderLayer) remember(c *Context, memory *torch.Tensor, rows int) []*torch.Tensor {
	return l.cross.split(c, l.kv.forward(c, memory), rows)
}

func (l decoderLayer) forward(c *Context, x *torch.Tensor, cache, memory []*torch.Tensor, selfMask, crossMask *torch.Tensor) *torch.Tensor {
	rows := memory[0].Shape()[0]
	x = l.attendSelf(c, x, selfMask, rows, cache)
	query := l.cross.split(c, l.q.forward(c, l.crossNorm.forward(c, x)), rows)[0]
	x = l.residual(c, x, l.cross.forward(c, query, memory[0], memory[1], crossMask))
	return l.feedOn(c, x)
}
