//! The arithmetic of a transformer (Vaswani and others, 2017). A matrix is a row for each token.

use std::ops::Range;

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::{Result, network::Config, weights::Weights};

/// A matrix to multiply by, and a bias to add.
pub(crate) struct Linear {
    weights: PackedBMatrix<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    /// The layers of some names side by side, each with this many outputs and inputs.
    pub(crate) fn load(
        file: &Weights,
        names: &[String],
        [outputs, inputs]: [usize; 2],
    ) -> Result<Self> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weights.extend(file.tensor(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.extend(file.tensor(&format!("{name}.bias"), &[outputs])?);
        }
        let matrix = Matrix::from_data([bias.len(), inputs], &weights[..]);
        let weights = GemmExecutor::<f32>::new().prepack_b(matrix.transposed());
        Ok(Self {
            weights,
            bias,
            inputs,
        })
    }

    pub(crate) fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let mut out = vec![0.0; rows.len() / self.inputs * self.bias.len()];
        self.multiply(rows, 0.0, &mut out);
        out
    }

    /// Sets `out` to the result, plus `kept` times what it was.
    fn multiply(&self, rows: &[f32], kept: f32, out: &mut [f32]) {
        let rows = Matrix::from_data([rows.len() / self.inputs, self.inputs], rows);
        let options = GemmOptions {
            beta: kept,
            bias: Some(BiasVector::Row(&self.bias)),
            ..GemmOptions::default()
        };
        multiply(rows, GemmInputB::Packed(&self.weights), options, out);
    }
}

fn multiply(
    left: Matrix,
    right: GemmInputB<f32>,
    options: GemmOptions<f32, f32, f32>,
    out: &mut [f32],
) {
    let product = GemmExecutor::<f32>::new().gemm(out, GemmInputA::Unpacked(left), right, options);
    product.expect("the shapes were checked when the weights were read");
}

/// Layer normalisation (Ba, Kiros and Hinton, 2016).
pub(crate) struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl Norm {
    pub(crate) fn load(file: &Weights, name: &str, config: &Config) -> Result<Self> {
        let vector = |part| file.tensor(&format!("{name}.LayerNorm.{part}"), &[config.hidden_size]);
        Ok(Self {
            scale: vector("weight")?,
            bias: vector("bias")?,
            epsilon: config.layer_norm_eps,
        })
    }

    pub(crate) fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

/// Attention, and then a feed-forward network, each added to its input and normalised.
pub(crate) struct Layer {
    queries_keys_values: Linear,
    attended: Linear,
    attention_norm: Norm,
    widen: Linear,
    narrow: Linear,
    norm: Norm,
    width: usize,
    heads: usize,
}

/// Room for what a layer works out on the way.
#[derive(Default)]
pub(crate) struct Scratch {
    wide: Vec<f32>,
    mixed: Vec<f32>,
}

impl Layer {
    pub(crate) fn load(file: &Weights, number: usize, config: &Config) -> Result<Self> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let named = |part: &str| format!("encoder.layer.{number}.{part}");
        let dense = |part: &str, shape| Linear::load(file, &[named(part) + ".dense"], shape);
        let roles = ["query", "key", "value"].map(|role| named("attention.self.") + role);
        Ok(Self {
            queries_keys_values: Linear::load(file, &roles, [width, width])?,
            attended: dense("attention.output", [width, width])?,
            attention_norm: Norm::load(file, &named("attention.output"), config)?,
            widen: dense("intermediate", [inner, width])?,
            narrow: dense("output", [width, inner])?,
            norm: Norm::load(file, &named("output"), config)?,
            width,
            heads: config.num_attention_heads,
        })
    }

    /// Takes the rows of several sequences, end to end, through the layer. With `only_first`, each
    /// sequence is left with its first row.
    pub(crate) fn apply(
        &self,
        rows: &mut Vec<f32>,
        sequences: &[Range<usize>],
        only_first: bool,
        scratch: &mut Scratch,
    ) {
        let (Scratch { wide, mixed }, width) = (scratch, self.width);
        self.queries_keys_values
            .multiply(rows, 0.0, room(wide, 3 * rows.len()));
        mixed.clear();
        for tokens in sequences {
            let asking = if only_first { 1 } else { tokens.len() };
            self.attend(
                &wide[3 * width * tokens.start..3 * width * tokens.end],
                asking,
                mixed,
            );
        }
        if only_first {
            *rows = sequences
                .iter()
                .flat_map(|it| &rows[it.start * width..][..width])
                .copied()
                .collect();
        }
        self.attended.multiply(mixed, 1.0, rows);
        self.attention_norm.apply(rows);

        let inner = room(wide, rows.len() / width * self.widen.bias.len());
        self.widen.multiply(rows, 0.0, inner);
        Gelu {}.map_mut(inner);
        self.narrow.multiply(inner, 1.0, rows);
        self.norm.apply(rows);
    }

    /// Appends what the first `asking` tokens of one sequence take from all of its tokens.
    fn attend(&self, projections: &[f32], asking: usize, out: &mut Vec<f32>) {
        let (width, size) = (self.width, self.width / self.heads);
        let (tokens, start) = (projections.len() / (3 * width), out.len());
        out.resize(start + asking * width, 0.0);
        let (mut scores, mut taken) = (vec![0.0; asking * tokens], vec![0.0; asking * size]);
        for head in 0..self.heads {
            let part = |role: usize, rows: usize| {
                let numbers = &projections[role * width + head * size..];
                Matrix::from_slice_with_strides([rows, size], numbers, [3 * width, 1])
                    .expect("each row has every head")
            };
            let (queries, keys, values) = (part(0, asking), part(1, tokens), part(2, tokens));
            let scaled = GemmOptions {
                alpha: (size as f32).sqrt().recip(),
                ..GemmOptions::default()
            };
            multiply(
                queries,
                GemmInputB::Unpacked(keys.transposed()),
                scaled,
                &mut scores,
            );
            for row in scores.chunks_exact_mut(tokens) {
                Softmax::new_mut(row).dispatch();
            }
            let shares = Matrix::from_data([asking, tokens], &scores[..]);
            multiply(
                shares,
                GemmInputB::Unpacked(values),
                GemmOptions::default(),
                &mut taken,
            );
            for (row, own) in out[start..]
                .chunks_exact_mut(width)
                .zip(taken.chunks_exact(size))
            {
                row[head * size..][..size].copy_from_slice(own);
            }
        }
    }
}

/// The first `len` numbers of a buffer, which are to be overwritten.
fn room(buffer: &mut Vec<f32>, len: usize) -> &mut [f32] {
    buffer.resize(buffer.len().max(len), 0.0);
    &mut buffer[..len]
}
