//! A section's playback in an editor: a looping take or live input, recording, scrubbing, and A/B.

use super::{Tunable, player::Player, script::Recording};
use crate::{
    preset::{PresetError, Shared, Take},
    runtime::Channel,
};
use std::time::{Duration, Instant};

/// Scrubbing replays at this rate from the last checkpoint.
const REPLAY_STEP: f64 = 1.0 / 30.0;

/// Checkpoints are a second apart, or further in a take that would need more than this.
const MOST_CHECKPOINTS: f64 = 400.0;

/// How long a scrub may replay at a time. The rest waits for the next frame.
const SCRUB_BUDGET: Duration = Duration::from_millis(5);

/// One setup, playing.
#[derive(Clone)]
struct Lane<P: Tunable> {
    setup: P::Setup,
    player: Player<P>,
    /// The take played from its start with this setup, at even times. Never empty.
    checkpoints: Vec<Player<P>>,
    /// Where the last replay got to, from which one to a later time goes on.
    scout: Option<Player<P>>,
}

impl<P: Tunable> Lane<P> {
    fn new(setup: &P::Setup, take: &Take) -> Result<Self, PresetError> {
        let player = Player::new(P::new(setup)?, take);
        Ok(Self { setup: setup.clone(), checkpoints: vec![player.clone()], player, scout: None })
    }

    /// Shows `time`, or as far toward it as can be replayed by `deadline`. Returns whether it got there.
    fn seek(&mut self, time: f64, deadline: Option<Instant>) -> bool {
        let steps_apart = ((self.player.duration() / MOST_CHECKPOINTS).max(1.0) / REPLAY_STEP).round() as usize;
        let last_step = (time / REPLAY_STEP + 1e-6) as usize;
        let step_of = |player: &Player<P>| (player.time() / REPLAY_STEP).round() as usize;
        let nearest = &self.checkpoints[(last_step / steps_apart).min(self.checkpoints.len() - 1)];
        let is_ahead = |scout: &Player<P>| (step_of(nearest)..=last_step).contains(&step_of(scout));
        let mut scout = self.scout.take().filter(is_ahead).unwrap_or_else(|| nearest.clone());
        for step in step_of(&scout) + 1..=last_step {
            scout.advance_to(step as f64 * REPLAY_STEP);
            if step == self.checkpoints.len() * steps_apart {
                self.checkpoints.push(scout.clone());
            }
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                break;
            }
        }
        let has_arrived = step_of(&scout) == last_step;
        self.player = scout.clone();
        if has_arrived && time > scout.time() {
            self.player.advance_to(time);
        }
        self.scout = Some(scout);
        has_arrived
    }
}

pub struct Deck<P: Tunable> {
    present: Lane<P>,
    pinned: Option<Lane<P>>,
    take: Shared<Take>,
    channels: Vec<Channel>,
    live: bool,
    recording: Option<Recording>,
    /// The time that a scrub has yet to get to.
    wanted: Option<f64>,
    /// Whether the user has asked for something that a paused preview would not show.
    wants_to_play: bool,
}

impl<P: Tunable> Deck<P> {
    /// A deck at the start of the take, or on live input where there is no take.
    pub fn new(setup: &P::Setup, take: &Shared<Take>) -> Result<Self, PresetError> {
        let present = Lane::<P>::new(setup, take)?;
        let channels = present.player.performer.any_controller().inputs();
        Ok(Self {
            live: present.player.duration() == 0.0,
            present,
            pinned: None,
            take: take.clone(),
            channels,
            recording: None,
            wanted: None,
            wants_to_play: false,
        })
    }

    /// As [`Self::tune`], for a deck that is made once there is a setup that plays.
    pub fn follow(deck: &mut Option<Self>, setup: &P::Setup, take: &Shared<Take>) {
        match deck {
            // A section's errors are listed as problems, and its last good setup plays on.
            Some(deck) => drop(deck.tune(setup, take)),
            None => *deck = Self::new(setup, take).ok(),
        }
    }

    /// Follows the document. A new setup keeps the state, and a new take starts from its beginning. On an error the
    /// last good setup plays on.
    pub fn tune(&mut self, setup: &P::Setup, take: &Shared<Take>) -> Result<(), PresetError> {
        if self.present.setup != *setup {
            let mut lane = Lane::<P>::new(setup, &self.take)?;
            // With other inputs, nothing that was playing or pinned can go on.
            let inputs = lane.player.performer.any_controller().inputs();
            if inputs.iter().map(|channel| &channel.name).ne(self.channels.iter().map(|channel| &channel.name)) {
                *self = Self { live: self.live, ..Self::new(setup, take)? };
                return Ok(());
            }
            self.present.player.performer.retune(setup)?;
            std::mem::swap(&mut lane.player, &mut self.present.player);
            self.present = lane;
        }
        if self.take != *take {
            self.take = take.clone();
            self.wanted = None;
            for lane in std::iter::once(&mut self.present).chain(&mut self.pinned) {
                let fresh = Lane::new(&lane.setup, take)?;
                let playing = std::mem::replace(lane, fresh).player.performer;
                if self.live {
                    lane.player.performer = playing;
                }
            }
            self.live |= self.duration() == 0.0;
        }
        Ok(())
    }

    /// Plays `dt` seconds of the take, which loops, or of `live_input`.
    pub fn advance(&mut self, dt: f64, live_input: &[Option<f32>]) {
        let (time, duration) = (self.time() + dt, self.duration());
        if self.live {
            for lane in self.lanes() {
                lane.player.advance_live(live_input, dt as f32);
            }
            if let Some(recording) = &mut self.recording {
                recording.push(live_input, dt, &self.channels);
            }
        } else if time > duration {
            self.seek(time % duration);
        } else {
            for lane in self.lanes() {
                lane.player.advance_to(time);
            }
        }
    }

    /// Leaves live input, and shows the take at `time`.
    pub fn seek(&mut self, time: f64) {
        self.replay_to(time, None);
    }

    /// As [`Self::seek`], but a long way is left to [`Self::catch_up`], so that the window does not stall.
    pub fn scrub(&mut self, time: f64) {
        self.replay_to(time, Some(Instant::now() + SCRUB_BUDGET));
    }

    /// Goes on with a scrub. Returns whether there was one.
    pub fn catch_up(&mut self) -> bool {
        let Some(time) = self.wanted.take() else { return false };
        self.scrub(time);
        true
    }

    /// The time that is shown, while that lags a scrub.
    pub fn lagging_time(&self) -> Option<f64> {
        self.wanted.map(|_| self.present.player.time())
    }

    fn replay_to(&mut self, time: f64, deadline: Option<Instant>) {
        if self.duration() > 0.0 && self.recording.is_none() {
            let time = time.max(0.0).min(self.duration());
            let mut has_arrived = true;
            for lane in self.lanes() {
                has_arrived &= lane.seek(time, deadline);
            }
            self.live = false;
            self.wanted = (!has_arrived).then_some(time);
        }
    }

    /// Shows the take `seconds` into its loop. Where there is no take, `live_input` plays for that long.
    pub fn show_moment(&mut self, seconds: f64, live_input: &[Option<f32>]) {
        match self.duration() {
            0.0 => {
                let steps = (seconds / REPLAY_STEP).ceil().max(1.0);
                for _ in 0..steps as usize {
                    self.advance(seconds / steps, live_input);
                }
            }
            duration => self.seek(if seconds > duration { seconds % duration } else { seconds }),
        }
    }

    fn lanes(&mut self) -> impl Iterator<Item = &mut Lane<P>> {
        std::iter::once(&mut self.present).chain(&mut self.pinned)
    }

    pub fn go_live(&mut self) {
        self.live = true;
        self.wanted = None;
    }

    /// Asks for a paused preview to play.
    pub fn resume(&mut self) {
        self.wants_to_play = true;
    }

    /// Whether that has been asked since this was last called.
    pub fn take_resume(&mut self) -> bool {
        std::mem::take(&mut self.wants_to_play)
    }

    pub fn is_live(&self) -> bool {
        self.live
    }

    pub fn time(&self) -> f64 {
        self.wanted.unwrap_or(self.present.player.time())
    }

    pub fn duration(&self) -> f64 {
        self.present.player.duration()
    }

    pub fn take(&self) -> &Take {
        &self.take
    }

    /// The last setup that played.
    pub fn setup(&self) -> &P::Setup {
        &self.present.setup
    }

    pub fn performer(&self) -> &P {
        &self.present.player.performer
    }

    pub fn player(&self) -> &Player<P> {
        &self.present.player
    }

    /// Puts the performers back as they are before any input.
    pub fn start_over(&mut self) {
        for lane in self.lanes() {
            if let Ok(fresh) = P::new(&lane.setup) {
                lane.player.performer = fresh;
            }
        }
    }

    /// The performers start over, as they will when the take is played.
    pub fn start_recording(&mut self) {
        self.start_over();
        self.go_live();
        self.recording = Some(Recording::default());
    }

    pub fn is_recording(&self) -> bool {
        self.recording.is_some()
    }

    /// The length so far of the recording under way.
    pub fn recorded_seconds(&self) -> Option<f64> {
        self.recording.as_ref().map(Recording::duration)
    }

    /// The new take, unless nothing was recorded. It plays once the document has it.
    pub fn stop_recording(&mut self) -> Option<Take> {
        let recording = self.recording.take().filter(|recording| recording.duration() > 0.0)?;
        self.live = false;
        Some(recording.finish(&self.channels))
    }

    /// Keeps the present setup playing beside whatever it becomes, or lets the kept one go.
    pub fn toggle_pin(&mut self) {
        self.pinned = self.pinned.is_none().then(|| self.present.clone());
    }

    /// Pins another setup, in the present state.
    pub fn pin(&mut self, setup: &P::Setup) -> Result<(), PresetError> {
        let mut lane = Lane::<P>::new(setup, &self.take)?;
        lane.player = self.present.player.clone();
        lane.player.performer.retune(setup)?;
        self.pinned = Some(lane);
        Ok(())
    }

    pub fn pinned(&self) -> Option<(&P::Setup, &P)> {
        self.pinned.as_ref().map(|lane| (&lane.setup, &lane.player.performer))
    }
}
