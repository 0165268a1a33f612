//! The ten weapon sets that the game sorts a computer pilot's weapons into, and by which its AI fires them.

use glam::DVec2;

use crate::model::{
    blueprint::Gun,
    flight::{GunState, aim},
    measure::mean,
    prelude::*,
};

/// How many sets there are. They are numbered from 0.
pub(super) const SETS: usize = 10;

/// The set with every gun and seeker in it.
const ALL: usize = 0;
const FIXED: usize = 1;
const TURRETS: usize = 2;
/// The set in which fixed guns are on the first trigger, and turrets on the second.
const GUNS: usize = 3;
const SEEKERS: usize = 4;
const BAYS: usize = 5;
const TURRETED_SEEKERS: usize = 9;

/// What naming a set does.
#[derive(PartialEq)]
pub(super) enum Kind {
    /// It becomes the set that the triggers fire.
    Chosen,
    /// Its weapons fire at once.
    Fired,
    /// Its outfits switch on.
    Switched,
}

impl Kind {
    pub fn of(set: usize) -> Self {
        match set {
            ALL..=GUNS => Self::Chosen,
            SEEKERS | BAYS | TURRETED_SEEKERS => Self::Fired,
            _ => Self::Switched,
        }
    }
}

/// The set that an outfit's `<group>` puts it in.
pub(super) fn group_of(outfit: &Outfit) -> Option<usize> {
    outfit.group.as_ref()?.trim().parse().ok().filter(|set| (1..SETS).contains(set))
}

pub(super) struct Piece {
    pub slot: usize,
    pub gun: Arc<Gun>,
    pub state: GunState,
    /// In each set that has the weapon, its trigger: 0 for the first, and 1 for the second.
    triggers: [Option<usize>; SETS],
}

impl Piece {
    fn new(slot: usize, gun: &Arc<Gun>, state: GunState) -> Self {
        let weapon = &gun.weapon;
        let own = gun.outfit.as_deref().and_then(group_of).unwrap_or(match weapon.kind {
            WeaponKind::Bay => BAYS,
            _ if weapon.is_guided() => SEEKERS,
            _ if weapon.turret => TURRETS,
            _ => FIXED,
        });
        let (mut triggers, trigger) = ([None; SETS], Some(usize::from(weapon.secondary)));
        triggers[own] = trigger;
        if matches!(own, FIXED | TURRETS) {
            (triggers[ALL], triggers[GUNS]) = (trigger, Some(usize::from(own == TURRETS)));
        } else if own == SEEKERS {
            (triggers[ALL], triggers[TURRETED_SEEKERS]) = (trigger, trigger.filter(|_| weapon.turret));
        }
        Self { slot, gun: gun.clone(), state, triggers }
    }

    fn is_loaded(&self) -> bool {
        self.state.is_loaded(&self.gun.weapon)
    }

    /// Whether a shot from a ship that moves as `own` does would last until it met `target`.
    pub fn reaches(&self, own: &Motion, target: Option<&Motion>) -> bool {
        let (weapon, rating) = (&self.gun.weapon, &self.state.rating);
        let Some(target) = target.filter(|_| weapon.kind != WeaponKind::Bay) else {
            return weapon.kind == WeaponKind::Bay;
        };
        let offset = target.position - own.position;
        if weapon.kind == WeaponKind::Beam {
            return offset.length() <= rating.range;
        }
        let drift = target.velocity - if weapon.is_guided() { DVec2::ZERO } else { own.velocity };
        let seconds = aim::time_to_meet(offset, drift, rating.mean_speed(weapon));
        seconds > 0.0 && seconds <= rating.life
    }
}

/// The mean range and the mean speed of the weapons on one trigger of one set.
#[derive(Clone, Copy, Default)]
pub(super) struct Reach {
    pub range: f64,
    pub speed: f64,
}

#[derive(Default)]
pub(super) struct Arsenal {
    pub pieces: Vec<Piece>,
    reaches: [[Reach; 2]; SETS],
}

impl Arsenal {
    /// Takes the present state of the `guns`. As in the game, ranges are worked out again only when the weapons change
    /// or one runs dry, so a launcher that has reloaded may go uncounted.
    pub fn update<'a>(&mut self, guns: impl Iterator<Item = (usize, &'a Arc<Gun>, &'a GunState)>) {
        let (mut count, mut is_stale) = (0, false);
        for (slot, gun, state) in guns.filter(|(_, gun, _)| !gun.is_automatic) {
            match self.pieces.get_mut(count).filter(|piece| piece.slot == slot && Arc::ptr_eq(&piece.gun, gun)) {
                Some(piece) => {
                    is_stale |= gun.weapon.kind == WeaponKind::Launcher && piece.state.ammo > 0 && state.ammo == 0;
                    piece.state = *state;
                }
                None => {
                    self.pieces.truncate(count);
                    self.pieces.push(Piece::new(slot, gun, *state));
                    is_stale = true;
                }
            }
            count += 1;
        }
        if is_stale || count < self.pieces.len() {
            self.pieces.truncate(count);
            self.reaches = std::array::from_fn(|set| [0, 1].map(|trigger| self.measure(set, trigger)));
        }
    }

    /// The weapons of `set`, on one `trigger` or on both.
    pub fn members(&self, set: usize, trigger: Option<usize>) -> impl Iterator<Item = &Piece> + Clone {
        self.pieces
            .iter()
            .filter(move |piece| piece.triggers[set].is_some_and(|own| trigger.is_none_or(|it| it == own)))
    }

    /// The reach of one `trigger` of `set`. For both triggers, the game gives the sum of the two.
    pub fn reach(&self, set: usize, trigger: Option<usize>) -> Reach {
        let [first, second] = self.reaches[set];
        let both = Reach { range: first.range + second.range, speed: first.speed + second.speed };
        trigger.map_or(both, |trigger| self.reaches[set][trigger])
    }

    fn measure(&self, set: usize, trigger: usize) -> Reach {
        let loaded = self.members(set, Some(trigger)).filter(|piece| piece.is_loaded());
        let range = |Piece { gun, state, .. }: &Piece| match gun.weapon.kind {
            WeaponKind::Bay => f64::INFINITY,
            _ => state.rating.useful_range(&gun.weapon),
        };
        let shooting =
            loaded.clone().filter(|it| matches!(it.gun.weapon.kind, WeaponKind::Bolt | WeaponKind::Launcher));
        Reach {
            range: mean(loaded.map(range)),
            speed: mean(shooting.map(|piece| piece.state.rating.mean_speed(&piece.gun.weapon))),
        }
    }
}
