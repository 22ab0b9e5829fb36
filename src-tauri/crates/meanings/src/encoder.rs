//! BERT's encoder: tokens in, a state for each of them out.

use std::io;

use city_documents::DIMENSIONS as WIDTH;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmUninitOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use crate::{linear::Linear, weights::Weights};

const LAYERS: usize = 12;
const HEADS: usize = 12;
const HEAD: usize = WIDTH / HEADS;
const WIDENED: usize = 4 * WIDTH;
const POSITIONS: usize = 512;

pub struct Encoder {
    file: Weights,
    positions: Vec<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

impl Encoder {
    pub fn load(file: Weights) -> io::Result<Self> {
        let mut positions =
            file.all("embeddings.position_embeddings.weight", &[POSITIONS, WIDTH])?;
        let first_sentence = file.row("embeddings.token_type_embeddings.weight", 0, WIDTH)?;
        positions.iter_mut().zip(first_sentence.iter().cycle()).for_each(|(sum, it)| *sum += it);
        Ok(Self {
            positions,
            norm: Norm::load(&file, "embeddings")?,
            layers: (0..LAYERS).map(|it| Layer::load(&file, it)).collect::<Result<_, _>>()?,
            file,
        })
    }

    pub fn encode(&self, tokens: &[u32]) -> io::Result<Vec<f32>> {
        let mut states = Vec::with_capacity(tokens.len() * WIDTH);
        for &token in tokens {
            let table = "embeddings.word_embeddings.weight";
            states.extend(self.file.row(table, token as usize, WIDTH)?);
        }
        self.norm.add(&mut states, &self.positions);
        self.layers.iter().try_for_each(|layer| layer.apply(&mut states))?;
        Ok(states)
    }
}

struct Layer {
    /// A token's query, key and value, side by side.
    project: Linear,
    join: Linear,
    joined: Norm,
    widen: Linear,
    narrow: Linear,
    narrowed: Norm,
}

impl Layer {
    fn load(file: &Weights, number: usize) -> io::Result<Self> {
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let parts = ["query", "key", "value"].map(|it| name(&format!("attention.self.{it}")));
        Ok(Self {
            project: Linear::load(file, &parts, WIDTH, WIDTH)?,
            join: Linear::load(file, &[name("attention.output.dense")], WIDTH, WIDTH)?,
            joined: Norm::load(file, &name("attention.output"))?,
            widen: Linear::load(file, &[name("intermediate.dense")], WIDTH, WIDENED)?,
            narrow: Linear::load(file, &[name("output.dense")], WIDENED, WIDTH)?,
            narrowed: Norm::load(file, &name("output"))?,
        })
    }

    fn apply(&self, states: &mut [f32]) -> io::Result<()> {
        let attended = attend(&self.project.apply(states)?)?;
        self.joined.add(states, &self.join.apply(&attended)?);
        let mut widened = self.widen.apply(states)?;
        Gelu {}.map_mut(&mut widened);
        self.narrowed.add(states, &self.narrow.apply(&widened)?);
        Ok(())
    }
}

fn attend(projected: &[f32]) -> io::Result<Vec<f32>> {
    let tokens = projected.len() / (3 * WIDTH);
    let projected = Matrix::from_data([tokens, 3 * WIDTH], projected);
    let gemm = GemmExecutor::<f32>::new();
    let mut attended = vec![0.0; tokens * WIDTH];
    let mut scores_room = Box::new_uninit_slice(tokens * tokens);
    let mut mixed_room = Box::new_uninit_slice(tokens * HEAD);
    for start in (0..WIDTH).step_by(HEAD) {
        let [queries, keys, values] = [0, 1, 2].map(|part| {
            let start = part * WIDTH + start;
            projected.slice((.., start..start + HEAD))
        });
        let (queries, keys) = (GemmInputA::Unpacked(queries), keys.transposed());
        let scaled = GemmUninitOptions { alpha: (HEAD as f32).powf(-0.5), ..Default::default() };
        let scores = gemm
            .gemm_uninit(&mut scores_room, queries, GemmInputB::Unpacked(keys), scaled)
            .map_err(io::Error::other)?;
        for row in scores.chunks_exact_mut(tokens) {
            Softmax::new_mut(row).dispatch();
        }
        let shares = GemmInputA::Unpacked(Matrix::from_data([tokens, tokens], &*scores));
        let mixed = gemm
            .gemm_uninit(&mut mixed_room, shares, GemmInputB::Unpacked(values), Default::default())
            .map_err(io::Error::other)?;
        for (row, mixed) in attended.chunks_exact_mut(WIDTH).zip(mixed.chunks_exact(HEAD)) {
            row[start..start + HEAD].copy_from_slice(mixed);
        }
    }
    Ok(attended)
}

struct Norm {
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Norm {
    fn load(file: &Weights, name: &str) -> io::Result<Self> {
        Ok(Self {
            scale: file.all(&format!("{name}.LayerNorm.weight"), &[WIDTH])?,
            bias: file.all(&format!("{name}.LayerNorm.bias"), &[WIDTH])?,
        })
    }

    /// Adds `more` to the states, and normalises each.
    fn add(&self, states: &mut [f32], more: &[f32]) {
        states.iter_mut().zip(more).for_each(|(state, more)| *state += more);
        for state in states.chunks_exact_mut(WIDTH) {
            let mean = Sum::new(state).dispatch() / WIDTH as f32;
            let variance = SumSquareSub::new(state, mean).dispatch() / WIDTH as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + 1e-12).sqrt().recip(),
                element_scale: Some(&self.scale),
                element_bias: Some(&self.bias),
                bias: 0.0,
            };
            Normalize::new_mut(state, options).dispatch();
        }
    }
}
