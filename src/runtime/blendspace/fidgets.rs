//! Picks fidgets at random intervals, and fades them.

use crate::{math::smoothstep, preset::Fidgets, runtime::ticker::TICKS_PER_SECOND};

#[derive(Clone, Debug)]
pub(super) struct Scheduler {
    random: u32,
    /// Ticks of calm before the next fidget.
    wait: u32,
    playing: Option<Playing>,
    last: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Playing {
    index: usize,
    seconds: f64,
    /// When it was cut short.
    stopped_at: Option<f64>,
}

impl Scheduler {
    pub fn new(settings: &Fidgets) -> Self {
        let mut scheduler = Self { random: settings.seed, wait: 0, playing: None, last: None };
        scheduler.wind(settings);
        scheduler
    }

    /// Keeps what is playing if the list still has it in the same place.
    pub fn retune(&mut self, old: &Fidgets, new: &Fidgets) {
        self.playing.take_if(|playing| {
            new.list.get(playing.index).is_none_or(|fidget| fidget.name != old.list[playing.index].name)
        });
        if old.seed != new.seed {
            self.random = new.seed;
        }
        self.wait = self.wait.min((new.max_interval * TICKS_PER_SECOND) as u32);
    }

    /// A number in [0, 1): a Weyl sequence through MurmurHash3's finaliser, in integers that any language has.
    fn draw(&mut self) -> f64 {
        self.random = self.random.wrapping_add(0x9e37_79b9);
        let mixed = [(16, 0x85eb_ca6b), (13, 0xc2b2_ae35), (16, 1)]
            .iter()
            .fold(self.random, |bits, &(shift, factor)| (bits ^ (bits >> shift)).wrapping_mul(factor));
        f64::from(mixed) / 4_294_967_296.0
    }

    fn wind(&mut self, settings: &Fidgets) {
        self.wait = ((settings.min_interval + self.draw() * (settings.max_interval - settings.min_interval))
            * TICKS_PER_SECOND) as u32;
    }

    pub fn advance(&mut self, seconds: f32) {
        self.playing.iter_mut().for_each(|playing| playing.seconds += f64::from(seconds));
    }

    pub fn tick(&mut self, settings: &Fidgets, is_calm: bool, is_boosting: bool) {
        if let Some(playing) = &mut self.playing {
            let fidget = &settings.list[playing.index];
            if !is_calm || fidget.boost != is_boosting {
                playing.stopped_at.get_or_insert(playing.seconds);
            }
            // Half a tick of slack keeps a round length from landing on a tick, where rounding would pick the side.
            let end =
                playing.stopped_at.map_or(fidget.seconds, |stop| fidget.seconds.min(stop + settings.fade_seconds));
            if playing.seconds + 0.49 / TICKS_PER_SECOND >= end {
                self.playing = None;
                self.wind(settings);
            }
        } else if is_calm && self.wait > 0 {
            self.wait -= 1;
        } else if is_calm {
            self.playing =
                self.pick(settings, is_boosting).map(|index| Playing { index, seconds: 0.0, stopped_at: None });
            self.last = self.playing.map(|playing| playing.index).or(self.last);
        }
    }

    /// By chance, and never the last again unless it is the only one of its set.
    fn pick(&mut self, settings: &Fidgets, is_boosting: bool) -> Option<usize> {
        let in_set = || {
            settings
                .list
                .iter()
                .enumerate()
                .filter(|(_, fidget)| fidget.boost == is_boosting && !fidget.constant && fidget.chance > 0.0)
        };
        let barred = self.last.filter(|_| in_set().count() > 1);
        let open = || in_set().filter(move |(index, _)| Some(*index) != barred);
        let (mut picked, _) = open().next()?;
        let mut left = self.draw() * open().map(|(_, fidget)| fidget.chance).sum::<f64>();
        for (index, fidget) in open() {
            picked = if left >= 0.0 { index } else { picked };
            left -= fidget.chance;
        }
        Some(picked)
    }

    /// Fills each fidget's weight, and gives how long the present one-shot has played.
    pub fn write(&self, settings: &Fidgets, boost: f32, weights: &mut [f32]) -> f32 {
        let ramp = |seconds: f64| {
            if settings.fade_seconds > 0.0 { smoothstep((seconds / settings.fade_seconds) as f32) } else { 1.0 }
        };
        for (weight, fidget) in weights.iter_mut().zip(&settings.list) {
            let share = if fidget.boost { boost } else { 1.0 - boost };
            *weight = if fidget.constant { share * fidget.strength as f32 } else { 0.0 };
        }
        let Some(Playing { index, seconds, stopped_at }) = self.playing else { return 0.0 };
        let fidget = &settings.list[index];
        if let Some(weight) = weights.get_mut(index).filter(|_| !fidget.constant) {
            let left = stopped_at.map_or(1.0, |stop| 1.0 - ramp(seconds - stop));
            *weight = ramp(seconds) * ramp(fidget.seconds - seconds) * left * fidget.strength as f32;
        }
        seconds as f32
    }
}
