#!/usr/bin/env python3
"""Write the fixtures that nn's tests compare against: PyTorch's own layers, on random weights.

Run it with PyTorch and safetensors installed. Each file holds a layer's weights under Flexion's
names, its inputs, its output, and under "grad." the gradients of sum(output * probe).
"""

import itertools
import math
import re
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

WIDTH, HIDDEN, HEADS, LAYERS, SYMBOLS, TAGS = 8, 12, 2, 2, 13, 4
START, END = 1, 2
# Source, tags and target, as in parity_test.go.
EXAMPLES = [
    ([7, 8, 9], [1, 3], [7, 8, 10, 11]),
    ([12], [2], [12, 12]),
    ([9, 10, 11, 12, 7], [3, 2, 1], [8]),
    ([8, 8], [], [9, 10, 11, 12, 7, 8]),
    ([10, 7, 11], [1], [11, 7, 10]),
]
# PyTorch's names for the parts of a layer, and Flexion's.
NAMES = {
    "layers.": "",
    "self_attn.in_proj_": "self.qkv.",
    "self_attn.out_proj": "self.out",
    "multihead_attn.in_proj_": "cross.qkv.",
    "multihead_attn.out_proj": "cross.out",
    "_l0": "",
    "linear1": "feed.in",
    "linear2": "feed.out",
    "norm1": "self.norm",
    "norm3": "feed.norm",
}


def rename(tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    renamed = {}
    for name, tensor in tensors.items():
        for old, new in NAMES.items():
            name = name.replace(old, new)
        name = name.replace("norm2", "cross.norm" if "decoder" in name else "feed.norm")
        if "cross.qkv" in name:
            renamed[name.replace("qkv", "q")] = tensor[:WIDTH]
            name, tensor = name.replace("qkv", "kv"), tensor[WIDTH:]
        renamed[name] = tensor
    # The phoneme layer's parts stand under its embedding's name.
    return {re.sub(r"^(grad\.)?(cross\.|(?=features))", r"\1source.", name): tensor for name, tensor in renamed.items()}


def write(name: str, tensors: dict[str, Tensor]) -> None:
    tensors = {key: value.detach().float().contiguous().clone() for key, value in rename(tensors).items()}
    save_file(tensors, Path(__file__).with_name(f"{name}.safetensors"), {"made_by": "generate.py"})


def save(name: str, module: nn.Module, output: Tensor, prefix: str = "", **inputs: Tensor) -> None:
    tensors = {prefix + key: value for key, value in module.named_parameters()} | inputs
    probe = torch.randn_like(output)
    gradients = torch.autograd.grad((output * probe).sum(), list(tensors.values()))
    write(name, tensors | {f"grad.{key}": g for key, g in zip(tensors, gradients)} | {"output": output, "probe": probe})


def randomised(module: nn.Module) -> nn.Module:
    for weight in module.parameters():
        nn.init.normal_(weight, std=0.4)
    return module.double()


def states(*shape: int) -> Tensor:
    return torch.randn(*shape, WIDTH, dtype=torch.double, requires_grad=True)


def future(length: int) -> Tensor:
    return torch.ones(length, length, dtype=torch.bool).triu(1)


def position(p: int) -> Tensor:
    angles = p * 10000 ** (-torch.arange(WIDTH // 2, dtype=torch.double) / (WIDTH // 2 - 1))
    return torch.cat([angles.sin(), angles.cos()]) * (p > 0)


def encoder_layer() -> nn.TransformerEncoderLayer:
    return nn.TransformerEncoderLayer(WIDTH, HEADS, HIDDEN, 0, batch_first=True, norm_first=True)


def decoder_layer() -> nn.TransformerDecoderLayer:
    return nn.TransformerDecoderLayer(WIDTH, HEADS, HIDDEN, 0, batch_first=True, norm_first=True)


class Transformer(nn.Module):
    """Wu et al.'s model, one example at a time, so that there is no padding to get wrong."""

    def __init__(self) -> None:
        super().__init__()
        self.source = nn.Embedding(SYMBOLS + TAGS, WIDTH)
        self.kind = nn.Embedding(3, WIDTH)
        self.target = nn.Embedding(SYMBOLS, WIDTH)
        self.encoder = nn.TransformerEncoder(encoder_layer(), LAYERS, nn.LayerNorm(WIDTH), enable_nested_tensor=False)
        self.decoder = nn.TransformerDecoder(decoder_layer(), LAYERS, nn.LayerNorm(WIDTH))
        self.output = nn.Linear(WIDTH, SYMBOLS)

    def forward(self, source: list[int], tags: list[int], target: list[int]) -> Tensor:
        ids = torch.tensor([START, *(SYMBOLS + tag for tag in tags), *source, END])
        kinds = torch.tensor([1] + [2] * len(tags) + [1] * (len(source) + 1))
        places = [1, *[0] * len(tags), *range(2, len(source) + 3)]
        x = math.sqrt(WIDTH) * (self.source(ids) + self.kind(kinds)) + torch.stack([position(p) for p in places])
        y = math.sqrt(WIDTH) * self.target(torch.tensor([START, *target]))
        y = y + torch.stack([position(p + 1) for p in range(len(y))])
        logits = self.output(self.decoder(y, self.encoder(x), tgt_mask=future(len(y))))
        return nn.functional.cross_entropy(logits, torch.tensor([*target, END]), reduction="sum", label_smoothing=0.1)


class Phonemes(nn.Module):
    """Each phoneme attends over its features, one position at a time."""

    FIRST = 7
    BUNDLES = [[1, 2, 4], [1, 3, 4], [2, 3, 1], [2, 4, 4], [3, 4, 4], [3, 2, 1]]

    def __init__(self) -> None:
        super().__init__()
        self.source = nn.Embedding(SYMBOLS + 2, WIDTH)
        self.features = nn.Embedding(5, WIDTH)
        self.multihead_attn = nn.MultiheadAttention(WIDTH, 2)

    def forward(self, symbol: int) -> Tensor:
        vector = self.source(torch.tensor([symbol]))
        if not self.FIRST <= symbol < SYMBOLS:
            return vector
        features = self.features(torch.tensor(self.BUNDLES[symbol - self.FIRST]))
        return self.multihead_attn(vector, features, features)[0]


class EncoderDecoder(nn.Module):
    """The LSTM, one example at a time. Tag 1 is a source tag, and symbol 8 parts bundles of features."""

    def __init__(self) -> None:
        super().__init__()
        self.source = nn.Embedding(SYMBOLS + TAGS, WIDTH)
        self.target = nn.Embedding(SYMBOLS, WIDTH)
        self.rightward, self.leftward = nn.LSTM(WIDTH, HIDDEN), nn.LSTM(WIDTH, HIDDEN)
        self.decoder = nn.LSTMCell(2 * HIDDEN + WIDTH, HIDDEN)
        self.first_hidden, self.first_cell, self.key = (nn.Linear(2 * HIDDEN, HIDDEN) for _ in range(3))
        self.output = nn.Linear(HIDDEN, SYMBOLS)
        self.attention: list[Tensor] = []  # at each step so far

    def forward(self, source: list[int], tags: list[int], target: list[int]) -> Tensor:
        bundles = [list(group) for parts, group in itertools.groupby(source, lambda symbol: symbol == 8) if not parts]
        before, after = ([[SYMBOLS + tag] for tag in tags if (tag == 1) == first] for first in (True, False))
        positions = [[START], *before, [SYMBOLS], *bundles, [SYMBOLS], *after, [END]]
        x = torch.stack([self.source(torch.tensor(ids)).mean(0) for ids in positions])
        (right, right_end), (left, left_end) = self.rightward(x), self.leftward(x.flip(0))
        values = torch.cat([right, left.flip(0)], 1)
        hidden, cell = (torch.cat(ends, 1)[0] for ends in zip(right_end, left_end))
        hidden, cell, logits = self.first_hidden(hidden), self.first_cell(cell), []
        for previous in self.target(torch.tensor([START, *target])):
            self.attention.append((self.key(values) @ hidden / math.sqrt(HIDDEN)).softmax(0))
            context = self.attention[-1] @ values
            hidden, cell = self.decoder(torch.cat([context, previous]), (hidden, cell))
            logits.append(self.output(hidden))
        return nn.functional.cross_entropy(torch.stack(logits), torch.tensor([*target, END]), reduction="sum")


def attention_of(model: Transformer) -> dict[str, Tensor]:
    """Return PyTorch's weights for each head, on the first example, under the names that inspect gives them."""
    layers = {f"encoder_attention.{i}": layer.self_attn for i, layer in enumerate(model.encoder.layers)}
    layers |= {f"attention.{i}": layer.multihead_attn for i, layer in enumerate(model.decoder.layers)}
    inputs: dict[nn.Module, tuple[Tensor, ...]] = {}
    for layer in layers.values():
        layer.register_forward_pre_hook(inputs.setdefault)
    model(*EXAMPLES[0])
    weights = {name: layer.forward(*inputs[layer], average_attn_weights=False)[1] for name, layer in layers.items()}
    return {name: value if "encoder" in name else value.transpose(0, 1) for name, value in weights.items()}


def adamw() -> None:
    layer = randomised(nn.Linear(WIDTH, HIDDEN))
    x = states(6)
    before = {f"linear.{key}": value.clone() for key, value in layer.named_parameters()}
    optimizer = torch.optim.AdamW(layer.parameters(), 0.05, (0.9, 0.98), 1e-8, 0.1)
    for _ in range(5):
        optimizer.zero_grad()
        layer(x).square().sum().backward()
        nn.utils.clip_grad_norm_(layer.parameters(), 1)
        optimizer.step()
    write("adamw", before | {"x": x, "output": layer(x)})


def main() -> None:
    torch.manual_seed(1)
    x, memory = states(2, 3), states(2, 4)
    for name, module in {"linear": nn.Linear(WIDTH, HIDDEN), "norm": nn.LayerNorm(WIDTH)}.items():
        save(name, module, randomised(module)(x), f"{name}.", x=x)
    module = randomised(nn.Embedding(SYMBOLS, WIDTH, padding_idx=0))
    save("embedding", module, module(torch.tensor([3, 0, 3, 9])), "embedding.")
    module = randomised(nn.ModuleDict({"in": nn.Linear(WIDTH, HIDDEN), "out": nn.Linear(HIDDEN, WIDTH)}))
    save("feed", module, module["out"](module["in"](x).relu()), "feed.", x=x)
    module = randomised(nn.MultiheadAttention(WIDTH, HEADS, batch_first=True))
    save("attention", module, module(x, x, x, attn_mask=future(3))[0], "self_attn.", x=x)
    module = randomised(encoder_layer())
    save("encoder", module, module(x), "encoder.", x=x)
    module = randomised(decoder_layer())
    save("decoder", module, module(x, memory, tgt_mask=future(3)), "decoder.", x=x, memory=memory)
    module = randomised(Transformer())
    save("transformer", module, torch.stack([module(*example) for example in EXAMPLES]).sum())
    write("transformer_attention", attention_of(module))
    adamw()
    module = randomised(nn.LSTM(WIDTH, HIDDEN))
    save("lstm", module, module(x)[0], "lstm.", x=x)
    module = randomised(Phonemes())
    save("phonemes", module, torch.cat([module(symbol) for symbol in (1, 7, 12, 7, 9, 14)]))
    module = randomised(EncoderDecoder())
    module.source.weight.data[0] = 0  # as the padding row always is
    save("encoder_decoder", module, torch.stack([module(*example) for example in EXAMPLES]).sum())
    write("encoder_decoder_attention", {"attention": torch.stack(module.attention[:len(EXAMPLES[0][2]) + 1])})


if __name__ == "__main__":
    main()
