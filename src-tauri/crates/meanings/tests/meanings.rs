//! The real model, from `.tools/models`.

use std::{fs, path::Path};

use city_documents::DIMENSIONS;
use city_meanings::Embedder;

const MODELS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../.tools/models");

fn embedder() -> Embedder {
    Embedder::load(MODELS.as_ref()).expect("the models are missing: run `./dev test`")
}

fn cosine(one: &[impl Copy + Into<f64>], other: &[impl Copy + Into<f64>]) -> f64 {
    fn dot(one: &[impl Copy + Into<f64>], other: &[impl Copy + Into<f64>]) -> f64 {
        one.iter().zip(other).map(|(&a, &b)| a.into() * b.into()).sum()
    }
    dot(one, other) / (dot(one, one) * dot(other, other)).sqrt()
}

/// Each line has a text, and its vector in thousandths as sentence-transformers 5.3 gives it.
#[test]
fn vectors_are_those_of_the_reference_implementation() {
    let embedder = embedder();
    for line in include_str!("reference.jsonl").lines() {
        let (text, reference): (String, Vec<i32>) = serde_json::from_str(line).unwrap();
        let vector = embedder.embed(&text).unwrap();
        assert_eq!(vector.len(), DIMENSIONS);
        assert!(cosine(&vector, &reference) > 0.995, "{text}: {}", cosine(&vector, &reference));
        let length = vector.iter().map(|&it| f64::from(it).powi(2)).sum::<f64>().sqrt();
        assert!((length - 127.0).abs() < 1.5, "{text}: {length}");
    }
}

#[test]
fn the_end_of_a_long_text_counts_and_any_text_has_a_vector() {
    let embedder = embedder();
    let embed = |text: &str| embedder.embed(text).unwrap();
    let start = "The rent is paid on the first day of each month. ".repeat(12);
    let whole = start.clone() + &"Dogs and cats may live in the flat. ".repeat(12);
    let pets = embed("Sind Haustiere erlaubt?");
    assert!(cosine(&pets, &embed(&whole)) > cosine(&pets, &embed(&start)) + 0.2);

    assert_eq!(embed(" \n"), [0; DIMENSIONS]);
    for odd in ["</s> <mask>".to_owned(), "\0\u{fffd}x".to_owned(), "租".repeat(100_000)] {
        assert!(embed(&odd).iter().any(|&value| value != 0));
    }
}

#[test]
fn weights_that_were_cut_short_are_refused() {
    let models = tempfile::tempdir().unwrap();
    let (real, copy) = (Path::new(MODELS).join("meanings"), models.path().join("meanings"));
    fs::create_dir(&copy).unwrap();
    fs::copy(real.join("tokenizer.json"), copy.join("tokenizer.json")).unwrap();
    let mut start =
        std::io::Read::take(fs::File::open(real.join("model.safetensors")).unwrap(), 1 << 20);
    std::io::copy(&mut start, &mut fs::File::create(copy.join("model.safetensors")).unwrap())
        .unwrap();
    assert!(Embedder::load(models.path()).is_err());
}
