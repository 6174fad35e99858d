//! A section's playback in an editor: a looping take or live input, recording, scrubbing, and A/B.

use super::{Performer, player::Player, script::Recording};
use crate::{
    preset::{PresetError, Shared, Take},
    runtime::{Channel, Controller},
};

/// Scrubbing replays at this rate from the last checkpoint.
const REPLAY_STEP: f64 = 1.0 / 30.0;
const CHECKPOINT_SECONDS: f64 = 4.0;

/// One setup, playing.
struct Lane<P: Performer> {
    setup: P::Setup,
    player: Player<P>,
    /// The take played from its start with this setup, at multiples of `CHECKPOINT_SECONDS`. Never empty.
    checkpoints: Vec<Player<P>>,
}

impl<P: Performer> Lane<P> {
    fn new(setup: &P::Setup, take: &Take) -> Result<Self, PresetError> {
        let player = Player::new(P::new(setup)?, take);
        Ok(Self { setup: setup.clone(), checkpoints: vec![player.clone()], player })
    }

    fn seek(&mut self, time: f64) {
        let wanted = (time / CHECKPOINT_SECONDS) as usize;
        while self.checkpoints.len() <= wanted {
            let next = Self::replay(
                &self.checkpoints[self.checkpoints.len() - 1],
                self.checkpoints.len() as f64 * CHECKPOINT_SECONDS,
            );
            self.checkpoints.push(next);
        }
        self.player = Self::replay(&self.checkpoints[wanted], time);
    }

    fn replay(checkpoint: &Player<P>, to: f64) -> Player<P> {
        let (mut player, from) = (checkpoint.clone(), checkpoint.time());
        for step in 1..=((to - from) / REPLAY_STEP).ceil() as usize {
            player.advance_to((from + step as f64 * REPLAY_STEP).min(to));
        }
        player
    }
}

pub struct Deck<P: Performer> {
    present: Lane<P>,
    pinned: Option<Lane<P>>,
    take: Shared<Take>,
    channels: Vec<Channel>,
    live: bool,
    recording: Option<Recording>,
}

impl<P: Performer> Deck<P> {
    /// A deck at the start of the take, or on live input where there is no take.
    pub fn new(setup: &P::Setup, take: &Shared<Take>) -> Result<Self, PresetError> {
        let present = Lane::<P>::new(setup, take)?;
        let channels = present.player.performer.controller().input_channels();
        Ok(Self {
            live: present.player.duration() == 0.0,
            present,
            pinned: None,
            take: take.clone(),
            channels,
            recording: None,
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
            if lane
                .player
                .performer
                .controller()
                .input_channels()
                .iter()
                .map(|channel| &channel.name)
                .ne(self.channels.iter().map(|channel| &channel.name))
            {
                *self = Self { live: self.live, ..Self::new(setup, take)? };
                return Ok(());
            }
            self.present.player.performer.retune(setup)?;
            std::mem::swap(&mut lane.player, &mut self.present.player);
            self.present = lane;
        }
        if self.take != *take {
            self.take = take.clone();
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
            self.lanes().for_each(|lane| lane.player.advance_live(live_input, dt as f32));
            self.recording.iter_mut().for_each(|recording| recording.push(live_input, dt, &self.channels));
        } else if time > duration {
            self.seek(time % duration);
        } else {
            self.lanes().for_each(|lane| lane.player.advance_to(time));
        }
    }

    /// Leaves live input, and shows the take at `time`.
    pub fn seek(&mut self, time: f64) {
        if self.duration() > 0.0 && self.recording.is_none() {
            let time = time.max(0.0).min(self.duration());
            self.live = false;
            self.lanes().for_each(|lane| lane.seek(time));
        }
    }

    /// Shows the take `seconds` into its loop. Where there is no take, `live_input` plays for that long.
    pub fn show_moment(&mut self, seconds: f64, live_input: &[Option<f32>]) {
        match self.duration() {
            0.0 => {
                let steps = (seconds / REPLAY_STEP).ceil().max(1.0);
                (0..steps as usize).for_each(|_| self.advance(seconds / steps, live_input));
            }
            duration => self.seek(if seconds > duration { seconds % duration } else { seconds }),
        }
    }

    fn lanes(&mut self) -> impl Iterator<Item = &mut Lane<P>> {
        std::iter::once(&mut self.present).chain(&mut self.pinned)
    }

    pub fn go_live(&mut self) {
        self.live = true;
    }

    pub fn is_live(&self) -> bool {
        self.live
    }

    pub fn time(&self) -> f64 {
        self.present.player.time()
    }

    pub fn duration(&self) -> f64 {
        self.present.player.duration()
    }

    pub fn take(&self) -> &Take {
        &self.take
    }

    pub fn performer(&self) -> &P {
        &self.present.player.performer
    }

    pub fn player(&self) -> &Player<P> {
        &self.present.player
    }

    /// Puts the performers back as they are before any input.
    pub fn start_over(&mut self) {
        self.lanes().for_each(|lane| {
            lane.player.performer = P::new(&lane.setup).unwrap_or_else(|_| lane.player.performer.clone())
        });
    }

    /// The performers start over, as they will when the take is played.
    pub fn start_recording(&mut self) {
        self.start_over();
        (self.live, self.recording) = (true, Some(Recording::default()));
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
        let Lane { setup, player, checkpoints } = &self.present;
        let pin = || Lane { setup: setup.clone(), player: player.clone(), checkpoints: checkpoints.clone() };
        self.pinned = self.pinned.is_none().then(pin);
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
