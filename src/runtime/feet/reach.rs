//! Bends one leg to put its toe at a place. Everything is in the character's space.
//!
//! A knee that nears straight snaps, so the leg gives up its last slack softly. What it then cannot reach is made up by
//! raising the heel, and after that the toe. The toe rises straight up, so it never slides.

use super::rig::{LegMoves, Move, PosedLeg};
use glam::{Quat, Vec2, Vec3A, Vec3Swizzles};

// These are shares of the leg's length.

/// A leg is softened once it has less slack than this, and less than its pose has.
const SOFT_SLACK: f32 = 0.048;
/// It has at least this much, which bends a knee by 12°, so that no step starts from a locked knee.
const LEAST_SLACK: f32 = 0.006;
/// Under way it has this much more, since it straightens faster.
const STRIDING_SLACK: f32 = 0.009;
/// A swinging leg straightens and folds quickly, so where its pose is bent it is softened from up to this much.
const SWINGING_SLACK: f32 = 0.22;
/// A swinging ankle that is nearer than this to its hip, and nearer than its pose has it, is held off.
const TIGHT_FOLD: f32 = 0.36;
/// A toe is raised in place while its ankle is this near to being under the hip. From further off it is drawn in.
const WIDEST: f32 = 0.8;
/// A knee that is nearer than this to the line from hip to ankle bends the way that it does in the clips.
const KNEE_LEAD: f32 = 0.03;
/// A heel makes up for no more than this. For a place that is far out of reach, it would snap up as the foot turns.
const MOST_FOR_A_HEEL: f32 = 0.15;
/// A foot starts to flatten when its heel is this far off the ground.
const FLATTENED_OVER: f32 = 0.01;
/// In mid-swing it starts this much sooner.
const SWING_FLATTENED_OVER: f32 = 0.06;

/// However far it is pulled, a leg keeps this share of the slack at which it began to soften.
const KEPT_SLACK: f32 = 0.4;
/// A leg that is held off folds by no more than this share further.
const FOLD_GIVE: f32 = 0.3;
/// In radians: a heel rises no further than this beyond its pose.
const HIGHEST_HEEL: f32 = 0.95;
/// As a share of the foot's squared length: damps the heel's rise where the foot points along the leg.
const HEEL_DAMPING: f32 = 0.15;
/// The knee turns by this share of the foot's turn.
const KNEE_FOLLOWS: f32 = 0.6;

/// Where a toe is to be.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Target {
    pub toe: Vec3A,
    /// How the foot is turned from its pose, and the part of that which is about Y.
    pub turn: Quat,
    pub yaw: f32,
    /// How far below it the toe may be.
    pub room: f32,
}

/// A leg, with the lengths that do not change as it bends.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reach {
    pub leg: PosedLeg,
    thigh: f32,
    shin: f32,
    /// It is softened from here on.
    free_reach: f32,
    /// It never reaches more than this further.
    give: f32,
    /// Where it would be softened from on the ground.
    standing_reach: f32,
    freedom: f32,
}

impl Reach {
    /// `striding` is how far the character is under way, and `weight` how far the feet stage is on.
    pub fn of(leg: PosedLeg, freedom: f32, striding: f32, weight: f32) -> Self {
        let (thigh, shin) = (leg.hip.distance(leg.knee), leg.knee.distance(leg.ankle));
        let length = thigh + shin;
        let (posed, soft) = ((length - leg.hip.distance(leg.ankle)).max(0.0), SOFT_SLACK * length);
        let least = weight * (LEAST_SLACK + striding * STRIDING_SLACK) * length;
        let standing = smooth_greatest(smooth_least(posed, soft), least);
        // A swinging leg is softened however straight its pose is.
        let freedom = freedom * weight;
        let kept = standing + freedom * (soft - standing);
        let slack = Vec2::new(kept, freedom * smooth_least(posed, SWINGING_SLACK * length)).length();
        Self {
            leg,
            thigh,
            shin,
            free_reach: length - slack,
            give: slack - KEPT_SLACK * kept,
            standing_reach: length - standing,
            freedom,
        }
    }

    pub fn length(&self) -> f32 {
        self.thigh + self.shin
    }

    /// The distance from hip to ankle that it takes when `wanted` is asked of it.
    fn softened(&self, wanted: f32) -> f32 {
        let past = wanted - self.free_reach;
        if past > 0.0 { self.free_reach + self.give * past / (self.give + past) } else { wanted }
    }

    /// The same for a leg that is folded. Its heel is kept from its hip.
    fn unfolded(&self, wanted: f32) -> f32 {
        let tightest = self.leg.hip.distance(self.leg.ankle).min(self.freedom * TIGHT_FOLD * self.length());
        let (past, give) = (tightest - wanted, FOLD_GIVE * tightest);
        if past > 0.0 { tightest - give * past / (give + past) } else { wanted }
    }

    fn ankle_for(&self, toe: Vec3A, turn: Quat) -> Vec3A {
        toe + turn * (self.leg.ankle - self.leg.toe)
    }

    /// The further turn of the foot about its toe that puts its ankle no lower than `least` above it, along `up`. A foot that
    /// is put down sooner than its clip has it would otherwise have its heel in the ground.
    pub fn flattening(&self, turn: Quat, up: Vec3A, least: f32) -> Quat {
        let to_ankle = turn * (self.leg.ankle - self.leg.toe);
        let (sunk, easing) =
            (least - to_ankle.dot(up), (FLATTENED_OVER + SWING_FLATTENED_OVER * self.freedom) * self.length());
        let axis = to_ankle.cross(up);
        if sunk < -easing || axis.length() < FLATTENED_OVER * self.length() {
            return Quat::IDENTITY;
        }
        let rise = if sunk < easing { (sunk + easing).powi(2) / (4.0 * easing) } else { sunk };
        // The axis is as long as the ankle rises for each radian.
        Quat::from_vec4((axis * (0.5 * rise / axis.length_squared().max(rise * rise))).extend(1.0)).normalize()
    }

    /// The further turn of the foot about its toe that takes up `share` of what the leg cannot reach.
    fn heel_rise(&self, target: &Target, share: f32) -> Quat {
        let ankle = self.ankle_for(target.toe, target.turn);
        let (to_ankle, to_hip) = (ankle - target.toe, self.leg.hip - ankle);
        let distance = to_hip.length();
        let shortfall = (distance - self.softened(distance)).min(MOST_FOR_A_HEEL * self.length());
        let Some(axis) = to_ankle.cross(Vec3A::Y).try_normalize().filter(|_| shortfall > 0.0) else {
            return Quat::IDENTITY;
        };
        // The shortening for each radian. A heel is never pressed down.
        let leverage = (axis.cross(to_ankle).dot(to_hip) / distance).max(0.0);
        let rise = share * shortfall * leverage / (leverage * leverage + HEEL_DAMPING * to_ankle.length_squared());
        // A foot that stands on its toe can rise no further.
        let highest = HIGHEST_HEEL * to_ankle.xz().length() / to_ankle.length();
        let rise = rise * highest / (rise * rise + highest * highest).sqrt();
        Quat::from_vec4((axis * (rise / 2.0)).extend(1.0)).normalize()
    }

    /// How far an ankle must rise to be `distance` from the hip. It is negative where it is nearer.
    fn rise_to(&self, ankle: Vec3A, distance: f32) -> f32 {
        let across = (self.leg.hip - ankle).xz().length().min(WIDEST * distance);
        self.leg.hip.y - ankle.y - (distance * distance - across * across).sqrt()
    }

    /// How far the hip should come down for the target, where the heel takes `heel_share` of the shortfall.
    pub fn drop_for(&self, target: &Target, heel_share: f32) -> f32 {
        let turn = self.heel_rise(target, heel_share) * target.turn;
        self.rise_to(self.ankle_for(target.toe, turn), self.standing_reach) * (1.0 - self.freedom)
    }

    /// `weight` is how far the feet stage is on.
    pub fn solve(&self, target: &Target, weight: f32) -> LegMoves {
        let PosedLeg { hip, knee, ankle, toe, knee_way } = self.leg;
        let foot_turn = self.heel_rise(target, 1.0) * target.turn;
        let mut new_ankle = self.ankle_for(target.toe, foot_turn);
        let wanted = hip.distance(new_ankle);
        let distance =
            self.unfolded(self.softened(wanted)).min(wanted + target.room).max(1.001 * (self.thigh - self.shin).abs());
        if distance < wanted {
            new_ankle.y += (1.0 - self.freedom) * self.rise_to(new_ankle, distance).max(0.0);
        } else if distance > wanted + target.room {
            // A leg that can fold no further keeps its toe's height, and has it further out.
            let to_ankle = new_ankle - hip;
            let across = (distance * distance - to_ankle.y * to_ankle.y).max(0.0).sqrt();
            new_ankle = hip + (to_ankle.with_y(0.0).normalize_or(knee_way) * across).with_y(to_ankle.y);
        }
        let (along, new_along) = ((ankle - hip).normalize(), (new_ankle - hip).normalize());
        let new_ankle = hip + new_along * distance;

        // The leg swings as a whole, and then the knee bends in the plane that it did.
        let twist = Quat::from_vec4((new_along * (-0.5 * KNEE_FOLLOWS * target.yaw)).extend(1.0)).normalize();
        let swing = twist * arc(along, new_along);
        let lead = knee_way.reject_from_normalized(along);
        let bend = (knee - hip).reject_from_normalized(along);
        let unbent = bend - lead * weight * 2.0 * bend.dot(lead).min(0.0);
        let nearness = (1.0 - unbent.length() / (4.0 * KNEE_LEAD * self.length())).max(0.0);
        let side = swing * (unbent + lead * (weight * KNEE_LEAD * self.length() * nearness)).normalize_or_zero();
        let down = (distance * distance + self.thigh * self.thigh - self.shin * self.shin) / (2.0 * distance);
        let new_knee = hip + new_along * down + side * (self.thigh * self.thigh - down * down).max(0.0).sqrt();

        let bone_turn = |was: Vec3A, is: Vec3A, length: f32| arc(swing * was / length, is / length) * swing;
        [
            Move { turn: bone_turn(knee - hip, new_knee - hip, self.thigh), from: hip, to: hip },
            Move { turn: bone_turn(ankle - knee, new_ankle - new_knee, self.shin), from: knee, to: new_knee },
            Move { turn: foot_turn, from: ankle, to: new_ankle },
            Move { turn: target.turn, from: toe, to: new_ankle + foot_turn * (toe - ankle) },
        ]
    }
}

/// The shortest turn between two unit vectors that are not opposite.
pub(super) fn arc(from: Vec3A, to: Vec3A) -> Quat {
    Quat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalize()
}

/// These two take lengths, and have no corner where those are equal.
fn smooth_least(a: f32, b: f32) -> f32 {
    a * b / (a * a + b * b).sqrt()
}

fn smooth_greatest(a: f32, b: f32) -> f32 {
    (a.powi(4) + b.powi(4)).sqrt().sqrt()
}
