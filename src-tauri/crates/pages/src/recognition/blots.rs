//! Finds the patches of pixels that hang together.

/// Calls `each` with the column and row of every pixel of a patch. `ink` is row after row.
pub fn find(mut ink: Vec<bool>, width: usize, mut each: impl FnMut(&[(usize, usize)])) {
    let height = ink.len() / width;
    let mut blot = Vec::new();
    for start in 0..ink.len() {
        if !std::mem::take(&mut ink[start]) {
            continue;
        }
        blot.push((start % width, start / width));
        let mut done = 0;
        while let Some(&(x, y)) = blot.get(done) {
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                if x < width && y < height && std::mem::take(&mut ink[y * width + x]) {
                    blot.push((x, y));
                }
            }
            done += 1;
        }
        each(&blot);
        blot.clear();
    }
}
