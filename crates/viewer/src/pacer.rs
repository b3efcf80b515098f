//! Turning a speed into steps that are due.

use std::time::Duration;

/// A world that cannot keep up does not race afterwards to make up more than this.
const MAX_DEBT: f64 = 0.1;
/// The actual speed is measured over this long.
const WINDOW: Duration = Duration::from_secs(1);

pub(crate) struct Pacer {
    /// Steps a second, or none for flat out.
    pub speed: Option<f64>,
    owed: f64,
    /// The steps played in the present window, and its length so far.
    counted: (u64, Duration),
    /// The steps a second in the last whole window.
    pub actual: Option<f64>,
}

impl Pacer {
    /// The first step is due at once, so that pressing play is answered.
    pub fn new(speed: Option<f64>) -> Self {
        Self { speed, owed: 1.0, counted: (0, Duration::ZERO), actual: None }
    }

    pub fn due(&self) -> u64 {
        self.speed.map_or(u64::MAX, |_| self.owed as u64)
    }

    /// Notes that `steps` were played while `time` passed.
    pub fn account(&mut self, steps: u64, time: Duration) {
        if let Some(speed) = self.speed {
            let owed = self.owed - steps as f64 + speed * time.as_secs_f64();
            self.owed = owed.clamp(0.0, 1.0 + speed * MAX_DEBT);
        }
        self.counted = (self.counted.0 + steps, self.counted.1 + time);
        if self.counted.1 >= WINDOW && self.counted.0 > 0 {
            let (steps, time) = std::mem::take(&mut self.counted);
            self.actual = Some(steps as f64 / time.as_secs_f64());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_come_at_the_speed_and_a_stall_is_not_made_up() {
        let (mut pacer, mut total) = (Pacer::new(Some(30.0)), 0);
        for _ in 0..2500 {
            let steps = pacer.due();
            total += steps;
            pacer.account(steps, Duration::from_millis(4));
        }
        assert!((300..=301).contains(&total) && (pacer.actual.unwrap() - 30.0).abs() < 1.5);
        pacer.account(0, Duration::from_secs(60));
        assert_eq!(pacer.due(), 4);
    }
}
