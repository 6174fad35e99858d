//! A straight line through samples as they go by, by which readings of a log are compared.

/// Sums are taken about the first sample, which keeps their digits.
#[derive(Clone, Copy, Default)]
pub(super) struct Trend {
    pub count: usize,
    pub slowest: f64,
    pub fastest: f64,
    first_speed: f64,
    first_rate: f64,
    x: f64,
    y: f64,
    xx: f64,
    xy: f64,
    yy: f64,
}

impl Trend {
    pub fn add(&mut self, speed: f64, rate: f64) {
        if self.count == 0 {
            *self = Self { slowest: speed, fastest: speed, first_speed: speed, first_rate: rate, ..Self::default() };
        }
        let (x, y) = (speed - self.first_speed, rate - self.first_rate);
        self.count += 1;
        self.slowest = self.slowest.min(speed);
        self.fastest = self.fastest.max(speed);
        self.x += x;
        self.y += y;
        self.xx += x * x;
        self.xy += x * y;
        self.yy += y * y;
    }

    pub fn has_slope(&self) -> bool {
        self.slowest < self.fastest
    }

    /// How many coefficients its line has.
    pub fn coefficients(&self) -> usize {
        self.count.min(1) + usize::from(self.has_slope())
    }

    fn mean(&self, sum: f64) -> f64 {
        sum / self.count.max(1) as f64
    }

    pub fn mean_speed(&self) -> f64 {
        self.first_speed + self.mean(self.x)
    }

    pub fn mean_rate(&self) -> f64 {
        self.first_rate + self.mean(self.y)
    }

    fn covariation(&self) -> f64 {
        self.xy - self.x * self.mean(self.y)
    }

    fn rate_variation(&self) -> f64 {
        self.yy - self.y * self.mean(self.y)
    }

    pub fn slope(&self) -> f64 {
        let speed_variation = self.xx - self.x * self.mean(self.x);
        if speed_variation > 0.0 { self.covariation() / speed_variation } else { 0.0 }
    }

    /// The sum of the squares of the line's misses.
    pub fn error(&self) -> f64 {
        (self.rate_variation() - self.slope() * self.covariation()).max(0.0)
    }

    /// Whether this line leaves under half as much of the rates unexplained as `other`, by more than rounding does.
    pub fn is_clearly_better_than(&self, other: &Self) -> bool {
        const ROUNDING: f64 = 1e-4;
        let unexplained = |trend: &Self| trend.error() / trend.rate_variation().max(f64::MIN_POSITIVE);
        // Two samples are on a line whatever they are.
        self.count > 2 && 2.0 * unexplained(self) + ROUNDING < unexplained(other)
    }
}
