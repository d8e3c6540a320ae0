//! Corrects the slope across wide gaps, where there is no print to measure it by.
//!
//! On creased paper the slope of the words can be a whole row out by the time it reaches the amounts, and then every
//! label still meets one: its neighbour's. But the block is left with a spare label at one end and a spare amount at
//! the other. So this looks for the extra tilt, changing little from row to row, under which the most lines meet.

/// Tilts are tried in steps of a third of the page's roughness, this many each way.
const STEPS_EACH_WAY: usize = 9;
const STEPS_PER_ROUGHNESS: f64 = 3.0;
/// In line heights: a miss of this much earns nothing, and a perfect meeting earns 1.
const WORTHLESS_MISS: f64 = 0.5;
/// What a tilt of one roughness costs on each line.
const TILT_COST: f64 = 0.03;
/// What a change of one roughness costs from a row to the next.
const CHANGE_COST: f64 = 0.5;

/// A line to the left that a line might follow.
pub struct Meeting {
    /// In line heights.
    pub gap: f64,
    /// How far below the expected height the line starts, in line heights.
    pub miss: f64,
    /// Up to 1, for characters of the same width: a till prints both halves of a row in one font.
    pub likeness: f64,
}

pub struct Arrival {
    /// In line heights, down the page.
    pub level: f64,
    pub meetings: Vec<Meeting>,
}

/// For each arrival, top to bottom, the slope to add. `roughness` is how much the page's measured slopes vary.
pub fn tilts(arrivals: &[Arrival], roughness: f64) -> Vec<f64> {
    let states: Vec<f64> =
        (0..=2 * STEPS_EACH_WAY).map(|step| (step as f64 - STEPS_EACH_WAY as f64) / STEPS_PER_ROUGHNESS).collect();
    let best =
        |score: &dyn Fn(usize) -> f64| (0..states.len()).max_by(|a, b| score(*a).total_cmp(&score(*b))).unwrap_or(0);
    // The Viterbi algorithm: the best score of each state so far, and the state before that gave it.
    let mut scores = vec![0.0; states.len()];
    let mut sources: Vec<Vec<usize>> = Vec::new();
    let mut level = arrivals.first().map_or(0.0, |arrival| arrival.level);

    for arrival in arrivals {
        let stiffness = CHANGE_COST / (arrival.level - level).max(1.0);
        let carried = |from: usize, to: usize| scores[from] - stiffness * (states[from] - states[to]).powi(2);
        let source: Vec<usize> = (0..states.len()).map(|to| best(&|from| carried(from, to))).collect();
        let score =
            |to: usize| carried(source[to], to) + arrival.fit(states[to] * roughness) - TILT_COST * states[to].powi(2);
        scores = (0..states.len()).map(score).collect();
        sources.push(source);
        level = arrival.level;
    }
    let mut state = best(&|state| scores[state]);
    let mut tilts = vec![0.0; arrivals.len()];
    for (tilt, source) in tilts.iter_mut().zip(&sources).rev() {
        *tilt = states[state] * roughness;
        state = source[state];
    }
    tilts
}

impl Arrival {
    fn fit(&self, tilt: f64) -> f64 {
        let fit = |meeting: &Meeting| {
            meeting.likeness * (1.0 - ((meeting.miss - tilt * meeting.gap) / WORTHLESS_MISS).powi(2))
        };
        self.meetings.iter().map(fit).fold(0.0, f64::max)
    }
}
