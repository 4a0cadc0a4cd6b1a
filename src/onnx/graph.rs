use prost::Message;

use super::proto;
use crate::math;

/// A type of number that a tensor can hold, with ONNX's code for it.
pub trait Element: bytemuck::Pod {
    const CODE: i32;
}

impl Element for f32 {
    const CODE: i32 = 1;
}
impl Element for u8 {
    const CODE: i32 = 2;
}
impl Element for i8 {
    const CODE: i32 = 3;
}
impl Element for i32 {
    const CODE: i32 = 6;
}
impl Element for i64 {
    const CODE: i32 = 7;
}

/// A value in a graph under construction. The default stands for an omitted optional input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wire(usize);

#[derive(Clone, Copy)]
pub enum Attribute<'a> {
    Float(f32),
    Int(i64),
    Text(&'a str),
    Ints(&'a [i64]),
}

pub struct Graph {
    graph: proto::Graph,
    names: Vec<String>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            graph: proto::Graph { name: "mingbai".to_owned(), ..Default::default() },
            names: vec![String::new()],
        }
    }
}

impl Graph {
    /// The input called `name`, which is declared on first use.
    pub fn input<T: Element>(&mut self, name: &str) -> Wire {
        if let Some(known) = self.names.iter().position(|known| known == name) {
            return Wire(known);
        }
        self.graph.input.push(value_info::<T>(name));
        self.wire(name.to_owned())
    }

    pub fn output(&mut self, name: &str, value: Wire) {
        self.output_of::<f32>(name, value);
    }

    pub(super) fn output_of<T: Element>(&mut self, name: &str, value: Wire) {
        let named = self.wire(name.to_owned());
        self.push("Identity", &[value], &[named], &[]);
        self.graph.output.push(value_info::<T>(name));
    }

    pub fn constant<T: Element>(&mut self, shape: &[usize], values: &[T]) -> Wire {
        let wire = self.fresh();
        self.graph.initializer.push(proto::Tensor {
            dims: shape.iter().map(|&length| length as i64).collect(),
            data_type: T::CODE,
            name: self.names[wire.0].clone(),
            raw_data: bytemuck::cast_slice(values).to_vec(),
        });
        wire
    }

    pub fn vector<T: Element>(&mut self, values: &[T]) -> Wire {
        self.constant(&[values.len()], values)
    }

    /// `operator` is a standard one, or `domain:Name`.
    pub fn op(&mut self, operator: &str, inputs: &[Wire]) -> Wire {
        self.op_with(operator, inputs, &[])
    }

    pub fn op_with(&mut self, operator: &str, inputs: &[Wire], attributes: &[(&str, Attribute)]) -> Wire {
        let output = self.fresh();
        self.push(operator, inputs, &[output], attributes);
        output
    }

    /// An operator whose second input is a list of integers: axes, a shape or pads.
    pub fn op_along(&mut self, operator: &str, input: Wire, integers: &[i64]) -> Wire {
        let integers = self.vector(integers);
        self.op(operator, &[input, integers])
    }

    pub fn cast<T: Element>(&mut self, input: Wire) -> Wire {
        self.op_with("Cast", &[input], &[("to", Attribute::Int(T::CODE.into()))])
    }

    /// Looks up rows of a table that is stored in a byte a number, with one scale a row.
    /// Gives the rows, still to be multiplied, and their scales as a column.
    pub fn embedding(&mut self, table: &[f32], width: usize, ids: Wire) -> (Wire, Wire) {
        let (bytes, steps) = quantize_rows(table, width);
        let (bytes, steps) =
            (self.constant(&[steps.len(), width], &bytes), self.constant(&[steps.len(), 1], &steps));
        let (rows, steps) = (self.op("Gather", &[bytes, ids]), self.op("Gather", &[steps, ids]));
        (self.cast::<f32>(rows), steps)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let opsets = [("", 18), ("com.microsoft", 1)];
        let opset_import =
            opsets.map(|(domain, version)| proto::OperatorSet { domain: domain.to_owned(), version }).into();
        proto::Model {
            ir_version: 8,
            producer_name: "mingbai".to_owned(),
            graph: Some(self.graph),
            opset_import,
        }
        .encode_to_vec()
    }

    fn wire(&mut self, name: String) -> Wire {
        self.names.push(name);
        Wire(self.names.len() - 1)
    }

    fn fresh(&mut self) -> Wire {
        self.wire(format!("_{}", self.names.len()))
    }

    fn push(&mut self, operator: &str, inputs: &[Wire], outputs: &[Wire], attributes: &[(&str, Attribute)]) {
        let (domain, name) = operator.split_once(':').unwrap_or(("", operator));
        let names = |wires: &[Wire]| wires.iter().map(|wire| self.names[wire.0].clone()).collect();
        self.graph.node.push(proto::Node {
            input: names(inputs),
            output: names(outputs),
            op_type: name.to_owned(),
            attribute: attributes.iter().map(|&(name, value)| attribute(name, value)).collect(),
            domain: domain.to_owned(),
        });
    }
}

fn quantize_rows(values: &[f32], width: usize) -> (Vec<i8>, Vec<f32>) {
    let mut bytes = vec![0; values.len()];
    let steps = values
        .chunks(width)
        .zip(bytes.chunks_mut(width))
        .map(|(row, bytes)| math::quantize(row, 0, bytes))
        .collect();
    (bytemuck::cast_vec(bytes), steps)
}

fn value_info<T: Element>(name: &str) -> proto::ValueInfo {
    let tensor_type = Some(proto::TensorType { elem_type: T::CODE });
    proto::ValueInfo { name: name.to_owned(), kind: Some(proto::Type { tensor_type }) }
}

fn attribute(name: &str, value: Attribute) -> proto::Attribute {
    let named = proto::Attribute { name: name.to_owned(), ..Default::default() };
    match value {
        Attribute::Float(f) => proto::Attribute { kind: 1, f: Some(f), ..named },
        Attribute::Int(i) => proto::Attribute { kind: 2, i: Some(i), ..named },
        Attribute::Text(s) => proto::Attribute { kind: 3, s: Some(s.to_owned()), ..named },
        Attribute::Ints(ints) => proto::Attribute { kind: 7, ints: ints.to_vec(), ..named },
    }
}
