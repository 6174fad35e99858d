//! The last answers to slow questions.

use std::{
    collections::VecDeque,
    sync::{Mutex, PoisonError},
};

/// A drag of a setting asks a new question each frame, so only this many are kept.
const MOST_KEPT: usize = 64;

/// Oldest first.
#[derive(Debug)]
pub(super) struct Memo<Q, A>(Mutex<VecDeque<(Q, A)>>);

impl<Q: PartialEq, A: Clone> Memo<Q, A> {
    pub fn new() -> Self {
        Self(Mutex::default())
    }

    /// The answer that is kept, or else what `work` gives. Other threads can ask meanwhile.
    pub fn answer(&self, question: Q, work: impl FnOnce() -> A) -> A {
        let kept = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, answer)) = kept().iter().find(|(asked, _)| *asked == question) {
            return answer.clone();
        }
        let answer = work();
        let mut kept = kept();
        if kept.len() == MOST_KEPT {
            kept.pop_front();
        }
        kept.push_back((question, answer.clone()));
        answer
    }
}
