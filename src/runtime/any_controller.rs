//! A controller whose type is not known until the program runs.

use super::{Channel, Controller};

/// Any controller, driven by its named channels. Every [`Controller`] is one.
pub trait AnyController {
    /// The inputs, in the order that [`step_cells`](Self::step_cells) takes them.
    fn inputs(&self) -> Vec<Channel>;

    /// The outputs' names, in the order of [`append_values`](Self::append_values).
    fn outputs(&self) -> Vec<String>;

    /// Advances by `dt` seconds, with one cell per input. An empty cell is the input's default, or an event that does
    /// not fire.
    fn step_cells(&mut self, cells: &[Option<f32>], dt: f32);

    /// Appends the last output to `values`, one number per name.
    fn append_values(&self, values: &mut Vec<f32>);
}

impl<C: Controller> AnyController for C {
    fn inputs(&self) -> Vec<Channel> {
        self.input_channels()
    }

    fn outputs(&self) -> Vec<String> {
        self.output_channels()
    }

    fn step_cells(&mut self, cells: &[Option<f32>], dt: f32) {
        self.step(&self.input_from(cells), dt);
    }

    fn append_values(&self, values: &mut Vec<f32>) {
        self.write_output(values);
    }
}
