//! Slow work, off the UI thread.

use eframe::egui;
use std::{
    sync::mpsc::{self, Receiver, TryRecvError},
    thread::JoinHandle,
    time::Instant,
};

/// Work under way. Dropping it cancels it, in that its result is thrown away.
pub struct Job<T> {
    pub label: String,
    pub started: Instant,
    result: Receiver<T>,
    thread: JoinHandle<()>,
}

/// The work's thread died without a result.
pub struct Died;

impl<T: Send + 'static> Job<T> {
    pub fn spawn(ctx: &egui::Context, label: impl Into<String>, work: impl FnOnce() -> T + Send + 'static) -> Self {
        /// Wakes the window however the work ends.
        struct Waker(egui::Context);
        impl Drop for Waker {
            fn drop(&mut self) {
                self.0.request_repaint();
            }
        }
        let (sender, result) = mpsc::channel();
        let waker = Waker(ctx.clone());
        let thread = std::thread::spawn(move || {
            let (_waker, sender) = (waker, sender);
            sender.send(work()).ok();
        });
        Self { label: label.into(), started: Instant::now(), result, thread }
    }

    /// The result, once. When there is one, `slot` is emptied.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, Died>> {
        let result = match slot.as_ref()?.result.try_recv() {
            Ok(value) => Ok(value),
            Err(TryRecvError::Disconnected) => Err(Died),
            Err(TryRecvError::Empty) => return None,
        };
        *slot = None;
        Some(result)
    }

    /// Blocks until the work has ended.
    pub fn wait(self) -> Option<T> {
        self.result.recv().ok()
    }

    /// Shows the work in `slot` as a moving bar with a Cancel button, once it has lasted long enough to notice.
    /// Returns whether it was cancelled.
    pub fn show(slot: &mut Option<Self>, ui: &mut egui::Ui) -> bool {
        let Some(job) = slot else { return false };
        ui.ctx().request_repaint_after_secs(0.05);
        let seconds = job.started.elapsed().as_secs_f32();
        if seconds < 0.15 {
            return false;
        }
        // The readers cannot tell how far they are, so the bar closes in on its end.
        ui.add(egui::ProgressBar::new(seconds / (seconds + 1.5)).desired_width(90.0).desired_height(8.0));
        ui.label(&job.label);
        let cancelled = ui.small_button("Cancel").clicked();
        if cancelled {
            *slot = None;
        }
        cancelled
    }
}

/// The answer to the latest question, worked out off the UI thread. It lags a drag by a moment.
pub struct Latest<Q, A> {
    asked: Option<Q>,
    job: Option<Job<A>>,
    pub answer: A,
}

impl<Q, A: Default> Default for Latest<Q, A> {
    fn default() -> Self {
        Self { asked: None, job: None, answer: A::default() }
    }
}

impl<Q: Clone + PartialEq + Send + 'static, A: Default + Send + 'static> Latest<Q, A> {
    pub fn follow(&mut self, ctx: &egui::Context, question: Q, work: fn(&Q) -> Option<A>) {
        if let Some(result) = Job::finish(&mut self.job) {
            self.answer = result.unwrap_or_default();
            ctx.request_repaint();
        }
        if self.job.is_none() && self.asked.as_ref() != Some(&question) {
            self.asked = Some(question.clone());
            self.job = Some(Job::spawn(ctx, "", move || work(&question).unwrap_or_default()));
        }
    }

    pub fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    /// Unlike [`is_busy`](Self::is_busy), it ends though nobody collects the answer, as when a tab has been left.
    pub fn is_running(&self) -> bool {
        self.job.as_ref().is_some_and(|job| !job.thread.is_finished())
    }
}
