use rand_mt::Mt;

/// NumPy's `RandomState`: the same seed gives the same sequence as in NumPy.
#[derive(Clone, Debug)]
pub struct Random(Mt);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(match u32::try_from(seed) {
            Ok(seed) => Mt::new(seed),
            // NumPy takes a seed of more than 32 bits as an array of 32-bit words.
            Err(_) => Mt::new_with_key([seed as u32, (seed >> 32) as u32]),
        })
    }

    /// `randint(bound)`, for a `bound` from 1 to 2³².
    pub fn draw_index(&mut self, bound: usize) -> usize {
        assert!(bound > 0, "bound must be positive, found 0");
        if bound == 1 {
            return 0;
        }
        let mask = bound.next_power_of_two() - 1;
        loop {
            let draw = self.0.next_u32() as usize & mask;
            if draw < bound {
                return draw;
            }
        }
    }

    /// `random_sample()`: uniform in `[0, 1)`.
    pub fn draw_uniform(&mut self) -> f64 {
        let high = u64::from(self.0.next_u32() >> 5);
        let low = u64::from(self.0.next_u32() >> 6);
        (high << 26 | low) as f64 / (1u64 << 53) as f64
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.draw_index(last + 1));
        }
    }

    /// `permutation(count)`. pandas' `sample(n)` selects the rows at the first `n` of these indexes.
    pub fn draw_permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<_> = (0..count).collect();
        self.shuffle(&mut order);
        order
    }
}
