"""Recurrent layers, attention and decoding."""

import numpy as np

from calls import calls, layers, nn, normal, paddle

X, H, C = normal(2, 2), normal(2, 3), normal(2, 3)
SEQ, MEMORY, WIDE = normal(2, 3, 2), normal(2, 2, 2), normal(1, 2, 4)
START, LENGTHS = normal(1, 2, 2), np.array([3, 2])
MASK, ADDED = np.tril(np.ones((3, 3), bool)), normal(3, 3)


class Using(nn.Layer):
    """Holds layers, so that they get known weights, and calls `use` with them and the inputs."""

    def __init__(self, use, *held):
        super().__init__()
        self.use, self.held = use, nn.LayerList(held)

    def forward(self, *inputs):
        return self.use(*self.held, *inputs)


class Counter(nn.RNNCellBase):
    @property
    def state_shape(self):
        return (2,), (1,)

    def forward(self, inputs, states):
        total, count = states
        return (inputs * total, count), (total + inputs, count + 1)


def with_lengths(layer):
    return Using(lambda rnn, seq, lengths: rnn(seq, None, lengths), layer)


def masked(attention, seq, mask):
    return attention(seq, attn_mask=mask)


def token_by_token(attention, seq):
    cache, outputs = attention.gen_cache(seq), []
    for step in range(3):
        out, cache = attention(seq[:, step : step + 1], cache=cache)
        outputs.append(out)
    return outputs, cache


def from_static_cache(attention, seq, memory):
    return attention(seq, cache=attention.gen_cache(memory, memory, attention.StaticCache))


def encoding_twice(encoder, wide):
    return encoder(wide, None, encoder(wide, cache=encoder.gen_cache(wide))[1])


def decoding(decoder, wide):
    return decoder(wide[:, :1], wide, cache=decoder.gen_cache(wide))


def causal(model, wide):
    return model(wide, wide, tgt_mask=model.generate_square_subsequent_mask(2))


def encoder_layer(**options):
    return nn.TransformerEncoderLayer(4, 2, 2, 0.0, **options)


def decoder_layer(**options):
    return nn.TransformerDecoderLayer(4, 2, 2, 0.0, **options)


layers(
    lambda x, h: nn.SimpleRNNCell(2, 3, "relu"),
    lambda x: nn.GRUCell(2, 2, bias_ih_attr=False),
    lambda x, h, c: Using(lambda cell, x, h, c: cell(x, (h, c)), nn.LSTMCell(2, 3)),
    lambda x, h: Using(lambda cell, x, h: cell(x, (x, h)), nn.LSTMCell(2, 3, proj_size=2)),
    lambda seq, start: nn.SimpleRNN(2, 2),
    lambda seq: nn.GRU(2, 1, 2, "bidirect", time_major=True),
    lambda seq, lengths: with_lengths(nn.LSTM(2, 2)),
    lambda seq: nn.LSTM(2, 2, proj_size=1),
    lambda seq, lengths: with_lengths(nn.RNN(nn.GRUCell(2, 1), is_reverse=True)),
    lambda seq: nn.BiRNN(nn.LSTMCell(2, 1), nn.LSTMCell(2, 1), time_major=True),
    lambda seq: nn.RNN(Counter()),
    lambda seq: nn.MultiHeadAttention(2, 2),
    lambda seq, mask: Using(masked, nn.MultiHeadAttention(2, 1)),
    lambda seq, added: Using(masked, nn.MultiHeadAttention(2, 1, need_weights=True)),
    lambda seq: Using(token_by_token, nn.MultiHeadAttention(2, 2)),
    lambda seq, memory: Using(from_static_cache, nn.MultiHeadAttention(2, 1)),
)

layers(
    lambda wide: nn.TransformerEncoderLayer(4, 2, 2, 0.0, "gelu", bias_attr=[False, True]),
    lambda wide: Using(encoding_twice, nn.TransformerEncoder(encoder_layer(), 2)),
    lambda wide: Using(lambda block, x: block(x, x * 2), nn.TransformerDecoderLayer(4, 1, 2, 0.0)),
    lambda wide: Using(decoding, nn.TransformerDecoder(decoder_layer(normalize_before=True), 1)),
    lambda wide: Using(causal, nn.Transformer(4, 2, 1, 1, 2, 0.0, bias_attr=[False, True, False])),
    tolerance=1e-6,
)


@layers(gradient=False)
def beam_search(h):
    def searching(cell, table, head, h):
        decoder = nn.BeamSearchDecoder(cell, 0, 1, 2, table, head)
        return nn.dynamic_decode(decoder, h * 3, max_step_num=3, return_length=True)

    return Using(searching, nn.GRUCell(2, 3), nn.Embedding(4, 2), nn.Linear(3, 4))


@calls(gradient=False)
def initial_states(seq):
    cell = nn.RNNCellBase()
    return cell.get_initial_states(seq, ([2], [1, 2]), "int32", 3, 1)


@calls(compiled=False, gradient=False)
def stacked_projections(seq):
    lstm = nn.LSTM(2, 3, 2, "bidirect", proj_size=2)
    for weight in lstm.parameters():
        weight.set_value(paddle.linspace(-1, 1, int(weight.numel())).reshape(weight.shape))
    return lstm(seq.astype("float32"))


@calls(compiled=False, gradient=False)
def second_names_of_weights():
    stacks = nn.LSTM(2, 3, 2, "bidirect", proj_size=1), nn.GRU(1, 2, 2, bias_ih_attr=False)
    return [[f"{k} {list(v.shape)}" for k, v in each.state_dict().items()] for each in stacks]


@calls(compiled=False, gradient=False)
def recurrence_as_functions(seq):
    module, cell, x = nn.layer.rnn, nn.GRUCell(2, 1), seq.astype("float32")
    for weight in cell.parameters():
        weight.set_value(paddle.full_like(weight, 0.5))
    parts = module.split_states((x[:2], x[:2] + 1), True, 2)
    runs = module.rnn(cell, x, is_reverse=True), module.birnn(cell, cell, x, time_major=True)
    return runs, parts, module.concat_states(parts, True, 2), module.split_states(x)
