//! A dense layer that multiplies in 8 bits, which is where nearly all the time goes.

use std::io;

use rten_gemm::{
    GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions, PackedBMatrix, QuantParams,
};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use crate::weights::Weights;

type Gemm = GemmExecutor<u8, i8, i32>;

/// Keeps a row of zeros from dividing by zero.
const LEAST_STEP: f32 = 1e-12;

pub struct Linear {
    inputs: usize,
    weights: PackedBMatrix<i8>,
    /// What one step of a weight is worth, for each output.
    steps: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// Several layers that take the same input become one, with their outputs side by side.
    pub fn load(file: &Weights, names: &[String], inputs: usize, each: usize) -> io::Result<Self> {
        let gemm = Gemm::new();
        // Older x64 processors add pairs of products in 16 bits, which full weights would overflow.
        let most = if gemm.may_saturate() { 63.0 } else { 127.0 };
        let outputs = names.len() * each;
        let mut bytes = Vec::with_capacity(outputs * inputs);
        let (mut steps, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            bias.extend(file.all(&format!("{name}.bias"), &[each])?);
            for row in file.all(&format!("{name}.weight"), &[each, inputs])?.chunks_exact(inputs) {
                let (low, high) = MinMax::new(row).dispatch();
                let step = (high.max(-low) / most).max(LEAST_STEP);
                quantise(row, step, 128, &mut bytes);
                steps.push(step);
            }
        }
        let signed: Vec<i8> = bytes.iter().map(|byte| (byte ^ 128).cast_signed()).collect();
        let weights = gemm.prepack_b(Matrix::from_data([outputs, inputs], &*signed).transposed());
        Ok(Self { inputs, weights, steps, bias })
    }

    /// Each row is quantised by its own range, so one token's outliers cost the others nothing.
    pub fn apply(&self, input: &[f32]) -> io::Result<Vec<f32>> {
        let (rows, outputs) = (input.len() / self.inputs, self.bias.len());
        let mut bytes = Vec::with_capacity(input.len());
        let (mut steps, mut zeros) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
        for row in input.chunks_exact(self.inputs) {
            let (low, high) = MinMax::new(row).dispatch();
            let step = ((high.max(0.0) - low.min(0.0)) / 255.0).max(LEAST_STEP);
            let zero = (-low / step).round() as u8;
            quantise(row, step, zero, &mut bytes);
            steps.push(step);
            zeros.push(zero);
        }

        let mut room = Box::new_uninit_slice(rows * outputs);
        let left = GemmInputA::Unpacked(Matrix::from_data([rows, self.inputs], &*bytes));
        let a_quant = Some(QuantParams { zero_point: &zeros });
        let options = GemmUninitOptions { a_quant, ..Default::default() };
        let sums = Gemm::new()
            .gemm_uninit(&mut room, left, GemmInputB::Packed(&self.weights), options)
            .map_err(io::Error::other)?;

        let mut output = Vec::with_capacity(sums.len());
        for (sums, row_step) in sums.chunks_exact(outputs).zip(steps) {
            let columns = sums.iter().zip(&self.steps).zip(&self.bias);
            output.extend(columns.map(|((sum, step), bias)| *sum as f32 * row_step * step + bias));
        }
        Ok(output)
    }
}

fn quantise(row: &[f32], step: f32, zero: u8, bytes: &mut Vec<u8>) {
    // Adding 2^23 rounds a number into its lowest bits, many times faster than a cast does.
    let byte = |value: f32| (value.clamp(0.0, 255.0) + 8_388_608.0).to_bits() as u8;
    let (scale, zero) = (step.recip(), f32::from(zero));
    bytes.extend(row.iter().map(|value| byte(value * scale + zero)));
}
