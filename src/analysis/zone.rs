//! How an animation speed stands against the line.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The legs go faster than the ground.
    OnIce,
    InTheZone,
    /// The ground goes faster than the legs.
    Sliding,
}

impl Verdict {
    pub fn label(self) -> &'static str {
        match self {
            Self::OnIce => "on ice",
            Self::InTheZone => "in the zone",
            Self::Sliding => "sliding",
        }
    }
}

/// The verdict on `rate`, and how far it is above the line's rate in per cent. Against a line at zero there is no
/// percentage.
pub fn judge(rate: f64, line_rate: f64, zone_percent: f64) -> (Verdict, Option<f64>) {
    if line_rate <= 0.0 {
        return (if rate > 0.0 { Verdict::OnIce } else { Verdict::InTheZone }, None);
    }
    let percent = 100.0 * (rate / line_rate - 1.0);
    let verdict = match percent {
        _ if percent.abs() <= zone_percent => Verdict::InTheZone,
        0.0.. => Verdict::OnIce,
        _ => Verdict::Sliding,
    };
    (verdict, Some(percent))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn too_fast_is_on_ice_and_too_slow_is_sliding() {
        assert_eq!(judge(2.5, 2.0, 5.0), (Verdict::OnIce, Some(25.0)));
        assert_eq!(judge(1.5, 2.0, 5.0), (Verdict::Sliding, Some(-25.0)));
        assert_eq!(judge(2.0625, 2.0, 5.0), (Verdict::InTheZone, Some(3.125)));
        assert_eq!(judge(1.0, 0.0, 5.0), (Verdict::OnIce, None));
    }
}
