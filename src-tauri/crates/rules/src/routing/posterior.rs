//! The exact posterior of this model, without ever forming its covariance:
//!
//! ```text
//! quality(agent, tag) = level(agent) + trust(agent) · z(agent, tag) + knack(agent, tag)
//! ```
//!
//! `z` is the card's rating less the mean of all ratings. Each agent's level and trust scatter
//! round the city's, and a task shows the mean quality of its tags, with noise.
//!
//! Agents are tied only through the city's two numbers. So each agent's knacks are summed out by a
//! sparse solve, which leaves a 2 × 2 problem. Time and memory grow with the results, and nothing
//! is kept that an edited card would put out of date.

use super::experience::History;

const CITY_MEAN: Pair = [3.4, 0.5];
const CITY_PRECISION: Square = precision(0.5, 0.8);
const AGENT_PRECISION: Square = precision(0.3, 0.25);
const KNACK_PRECISION: f64 = 1.0 / (0.6 * 0.6);
const RESULT_PRECISION: f64 = 1.0 / (0.67 * 0.67);

/// A level and a trust.
type Pair = [f64; 2];
type Square = [Pair; 2];

/// One agent's evidence, and the task in hand, with the knacks summed out.
pub struct Block {
    /// Of its level and trust, given the city's.
    covariance: Square,
    information: Pair,
    /// How the task's quality depends on its level and trust, and what is left beside them.
    loading: Pair,
    offset: f64,
    variance: f64,
}

pub struct Forecast {
    pub quality: f64,
    /// What is unknown of this agent alone. Doubt about the whole city is no reason to try one
    /// agent before another, and would favour the lowest ratings.
    pub doubt: f64,
}

impl Block {
    /// `z` has an entry for each cell of `history`, and then for any new ones among `task`.
    pub fn new(history: &History, z: &[f64], task: &[usize]) -> Self {
        let mut knacks = Knacks(Vec::new());
        let mut seen = vec![0.0; z.len()];
        for (cells, tally) in &history.tallies {
            let share = 1.0 / cells.len() as f64;
            knacks.0.push((cells, RESULT_PRECISION * f64::from(tally.count) * share * share));
            cells.iter().for_each(|&cell| seen[cell] += RESULT_PRECISION * tally.sum * share);
        }
        let mut asked = vec![0.0; z.len()];
        task.iter().for_each(|&cell| asked[cell] = 1.0 / task.len() as f64);

        let ones = vec![1.0; z.len()];
        let features = [&ones[..], z];
        let (solved, answer) = (features.map(|it| knacks.solve(it)), knacks.solve(&asked));
        let shown = [0, 1].map(|row| {
            [0, 1].map(|column| {
                let explained = KNACK_PRECISION * dot(features[row], &solved[column]);
                KNACK_PRECISION * (dot(features[row], features[column]) - explained)
            })
        });
        Self {
            covariance: inverse(add(AGENT_PRECISION, 1.0, shown)),
            information: [0, 1].map(|row| KNACK_PRECISION * dot(&solved[row], &seen)),
            loading: features.map(|feature| KNACK_PRECISION * dot(&answer, feature)),
            offset: dot(&answer, &seen),
            variance: dot(&answer, &asked),
        }
    }

    pub fn forecast(&self, city: Pair) -> Forecast {
        let own = times(self.covariance, plus(self.information, times(AGENT_PRECISION, city)));
        let spread = dot(&self.loading, &times(self.covariance, self.loading));
        Forecast {
            quality: self.offset + dot(&self.loading, &own),
            doubt: (self.variance + spread).sqrt(),
        }
    }
}

/// The city's level, and the quality that one more point of rating has proved to be worth.
pub fn city(blocks: &[Block]) -> Pair {
    let (mut precision, mut information) = (CITY_PRECISION, times(CITY_PRECISION, CITY_MEAN));
    for block in blocks {
        let weighed = |pair| times(AGENT_PRECISION, times(block.covariance, pair));
        precision = add(precision, 1.0, add(AGENT_PRECISION, -1.0, AGENT_PRECISION.map(weighed)));
        information = plus(information, weighed(block.information));
    }
    times(inverse(precision), information)
}

/// The precision of an agent's knacks: the prior's, and a weight on each set of cells that was seen.
struct Knacks<'a>(Vec<(&'a [usize], f64)>);

impl Knacks<'_> {
    /// By conjugate gradients, scaled by the diagonal.
    fn solve(&self, target: &[f64]) -> Vec<f64> {
        let size = target.len();
        let mut diagonal = vec![KNACK_PRECISION; size];
        for &(cells, weight) in &self.0 {
            cells.iter().for_each(|&cell| diagonal[cell] += weight);
        }
        let (mut solution, mut left) = (vec![0.0; size], target.to_vec());
        let mut way: Vec<_> = left.iter().zip(&diagonal).map(|(it, scale)| it / scale).collect();
        let mut error = dot(&left, &way);
        let enough = error * 1e-18;
        // It would need `size` steps at most, but for rounding.
        for _ in 0..4 * size {
            if error <= enough {
                break;
            }
            let pushed = self.times(&way);
            let (step, before) = (error / dot(&way, &pushed), error);
            error = 0.0;
            for cell in 0..size {
                solution[cell] += step * way[cell];
                left[cell] -= step * pushed[cell];
                error += left[cell] * left[cell] / diagonal[cell];
            }
            for cell in 0..size {
                way[cell] = left[cell] / diagonal[cell] + way[cell] * error / before;
            }
        }
        solution
    }

    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let mut product: Vec<_> = vector.iter().map(|it| it * KNACK_PRECISION).collect();
        for &(cells, weight) in &self.0 {
            let push = weight * cells.iter().map(|&cell| vector[cell]).sum::<f64>();
            cells.iter().for_each(|&cell| product[cell] += push);
        }
        product
    }
}

const fn precision(level_sd: f64, trust_sd: f64) -> Square {
    [[1.0 / (level_sd * level_sd), 0.0], [0.0, 1.0 / (trust_sd * trust_sd)]]
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn plus(a: Pair, b: Pair) -> Pair {
    [a[0] + b[0], a[1] + b[1]]
}

fn add(a: Square, factor: f64, b: Square) -> Square {
    [0, 1].map(|row| plus(a[row], b[row].map(|it| it * factor)))
}

fn times([top, bottom]: Square, [x, y]: Pair) -> Pair {
    [top[0] * x + top[1] * y, bottom[0] * x + bottom[1] * y]
}

fn inverse([[a, b], [c, d]]: Square) -> Square {
    let determinant = a * d - b * c;
    [[d / determinant, -b / determinant], [-c / determinant, a / determinant]]
}
