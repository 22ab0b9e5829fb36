//! Cuts a turned and scaled part out of a picture, as the numbers that a model takes.

use hayro::kurbo::{Affine, Point};
use image::RgbImage;
use rten_tensor::NdTensor;

/// For blue, green and red, in the models' order: the shade that is 0, and the step that is 1.
pub type Shades = [(f32, f32); 3];

/// `source` takes a point of the result to the picture.
pub fn sample(
    picture: &RgbImage,
    source: Affine,
    [width, height]: [usize; 2],
    shades: Shades,
) -> NdTensor<f32, 4> {
    // A pixel that stands for several is their mean, or thin strokes would fall between samples.
    let steps = (source.determinant().abs().sqrt().round() as usize).clamp(1, 8);
    let offsets: Vec<_> = (0..steps).map(|step| (step as f64 + 0.5) / steps as f64).collect();
    let mut planes = vec![0.0; 3 * width * height];
    for y in 0..height {
        for x in 0..width {
            let mut sum = [0.0; 3];
            for down in &offsets {
                for across in &offsets {
                    let colour =
                        colour_at(picture, source * Point::new(x as f64 + across, y as f64 + down));
                    sum = [0, 1, 2].map(|part| sum[part] + colour[part]);
                }
            }
            for (plane, (zero, step)) in shades.iter().enumerate() {
                let shade = sum[2 - plane] / (255 * steps * steps) as f32;
                planes[(plane * height + y) * width + x] = (shade - zero) / step;
            }
        }
    }
    NdTensor::from_data([1, 3, height, width], planes)
}

/// Beyond its edges a picture goes on as they are.
fn colour_at(picture: &RgbImage, point: Point) -> [f32; 3] {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let between = |at: f64, length: usize| {
        let at = (at as f32 - 0.5).clamp(0.0, (length - 1) as f32);
        (at as usize, (at as usize + 1).min(length - 1), at - (at as usize) as f32)
    };
    let ((left, right, across), (top, bottom, down)) =
        (between(point.x, width), between(point.y, height));
    let pixels = picture.as_raw().as_chunks::<3>().0;
    let row = |y: usize| {
        let (one, other) = (pixels[y * width + left], pixels[y * width + right]);
        [0, 1, 2]
            .map(|part| f32::from(one[part]) * (1.0 - across) + f32::from(other[part]) * across)
    };
    let (above, below) = (row(top), row(bottom));
    [0, 1, 2].map(|part| above[part] * (1.0 - down) + below[part] * down)
}
