//! Reads a safetensors file piece by piece. Four fifths of it are the vocabulary's table, of which
//! a text needs a few rows.

use std::{
    collections::HashMap,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
    sync::{Mutex, PoisonError},
};

use serde::Deserialize;

pub struct Weights {
    file: Mutex<File>,
    tensors: HashMap<String, Tensor>,
    data_start: u64,
}

/// The header's entry `__metadata__` has none of these.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Tensor {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

impl Weights {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact(&mut length)?;
        let length = u64::from_le_bytes(length);
        let tensors = serde_json::from_reader(io::BufReader::new((&file).take(length)))?;
        Ok(Self { file: Mutex::new(file), tensors, data_start: length.saturating_add(8) })
    }

    /// The whole tensor, which must have this shape.
    pub fn all(&self, name: &str, shape: &[usize]) -> io::Result<Vec<f32>> {
        let tensor = self.tensor(name, |found| found == shape)?;
        self.read(tensor, 0, shape.iter().product())
    }

    /// One row of a table that is `width` wide.
    pub fn row(&self, name: &str, row: usize, width: usize) -> io::Result<Vec<f32>> {
        let fits = |found: &[usize]| matches!(*found, [rows, each] if row < rows && each == width);
        self.read(self.tensor(name, fits)?, row * width, width)
    }

    fn tensor(&self, name: &str, fits: impl Fn(&[usize]) -> bool) -> io::Result<&Tensor> {
        let found = self.tensors.get(name).filter(|it| it.dtype == "F32" && fits(&it.shape));
        found.ok_or_else(|| io::Error::other(format!("`{name}` is missing or has another shape")))
    }

    fn read(&self, tensor: &Tensor, skip: usize, count: usize) -> io::Result<Vec<f32>> {
        let start = self.data_start.saturating_add(tensor.data_offsets[0]);
        let mut bytes = vec![0; 4 * count];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start.saturating_add(4 * skip as u64)))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes.as_chunks().0.iter().map(|value| f32::from_le_bytes(*value)).collect())
    }
}
