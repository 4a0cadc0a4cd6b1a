//! The tagging network: an input layer, a body, and heads for tags and for the intent.

use serde::{Deserialize, Serialize};

use crate::network::{InputLayer, InputSize, Lexicon};
use crate::nn::{Cell, Linear, Ops, ParamId, Params, Recurrent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BodyKind {
    /// Residual convolutions at dilations 1, 2 and 4.
    Dilated,
    /// A convolution, then one block of dilations 1, 1 and 2 several times, its outputs joined.
    Idcnn,
    Bilstm,
}

const IDCNN_REPEATS: usize = 2;

#[derive(Clone, Copy)]
pub struct TaggerSize<'a> {
    pub input: InputSize<'a>,
    pub lstm_dim: usize,
    pub dropout: f32,
}

#[derive(Clone, Copy)]
enum Body {
    Dilated([Linear; 3]),
    Idcnn(Linear, [Linear; 3]),
    Bilstm(Recurrent),
}

#[derive(Clone, Copy)]
pub struct JointNetwork {
    input: InputLayer,
    body: Body,
    dropout: f32,
    intent_head: Linear,
    /// The tag head reads the body once more in the light of the intent.
    reread: Linear,
    intent_to_reread: Linear,
    intent_to_tags: Linear,
    tag_head: Linear,
    pub transitions: ParamId,
}

impl JointNetwork {
    pub fn new(
        params: &mut Params,
        lexicon: &Lexicon,
        kind: BodyKind,
        shape: TaggerSize,
        (intents, tags): (usize, usize),
    ) -> Self {
        let input = InputLayer::new(params, lexicon, shape.input);
        let mut convolution = || params.linear(3 * input.width, input.width);
        let (body, width) = match kind {
            BodyKind::Dilated => (Body::Dilated([(); 3].map(|()| convolution())), input.width),
            BodyKind::Idcnn => {
                (Body::Idcnn(convolution(), [(); 3].map(|()| convolution())), IDCNN_REPEATS * input.width)
            }
            BodyKind::Bilstm => (
                Body::Bilstm(params.recurrent(Cell::Lstm, input.width, shape.lstm_dim)),
                2 * shape.lstm_dim + input.width,
            ),
        };
        Self {
            input,
            body,
            dropout: shape.dropout,
            intent_head: params.linear(2 * width, intents),
            reread: params.linear(width, input.width),
            intent_to_reread: params.linear(intents, input.width),
            intent_to_tags: params.linear(intents, tags),
            tag_head: params.linear(width + input.width, tags),
            transitions: params.zeros(tags, tags),
        }
    }

    /// An ensemble's transitions, to go with the mean of its tag scores.
    pub fn mean_transitions(members: &[(Self, Params)]) -> Vec<f32> {
        let tables =
            members.iter().map(|(network, params)| &params[network.transitions] / members.len() as f32);
        tables.reduce(|sum, table| sum + table).into_iter().flatten().collect()
    }

    pub fn encode<O: Ops>(&self, ops: &mut O) -> O::Value {
        let x = self.input.apply(ops);
        let mut x = ops.dropout(x, self.dropout / 2.0);
        let refine = |ops: &mut O, x, (layer, dilation)| {
            let change = ops.convolve(x, layer, dilation);
            let change = ops.relu(change);
            let change = ops.dropout(change, self.dropout);
            ops.add(x, change)
        };
        let hidden = match self.body {
            Body::Dilated(layers) => {
                layers.into_iter().zip([1, 2, 4]).fold(x, |x, layer| refine(ops, x, layer))
            }
            Body::Idcnn(first, block) => {
                x = refine(ops, x, (first, 1));
                let repeat = |_| {
                    let change = block.into_iter().zip([1, 1, 2]).fold(x, |x, (layer, dilation)| {
                        let x = ops.convolve(x, layer, dilation);
                        ops.relu(x)
                    });
                    let change = ops.dropout(change, self.dropout);
                    x = ops.add(x, change);
                    x
                };
                let outputs: Vec<_> = (0..IDCNN_REPEATS).map(repeat).collect();
                ops.concat(&outputs)
            }
            Body::Bilstm(layer) => {
                let context = ops.recurrent(x, layer);
                ops.concat(&[context, x])
            }
        };
        ops.dropout(hidden, self.dropout)
    }

    pub fn intent_scores<O: Ops>(&self, ops: &mut O, hidden: O::Value) -> O::Value {
        let pooled = [ops.mean_pool(hidden), ops.max_pool(hidden)];
        let pooled = ops.concat(&pooled);
        ops.linear(pooled, self.intent_head)
    }

    /// `intent` has a probability for each intent.
    pub fn tag_scores<O: Ops>(&self, ops: &mut O, hidden: O::Value, intent: O::Value) -> O::Value {
        let (reread, hint) = (ops.linear(hidden, self.reread), ops.linear(intent, self.intent_to_reread));
        let reread = ops.add_to_each(reread, hint);
        let reread = ops.relu(reread);
        let both = ops.concat(&[hidden, reread]);
        let (scores, hint) = (ops.linear(both, self.tag_head), ops.linear(intent, self.intent_to_tags));
        ops.add_to_each(scores, hint)
    }
}
