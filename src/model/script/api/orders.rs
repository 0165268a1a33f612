//! The calls of the Lua module `pilot` that change its conduct: its flags, its stealth and its tasks.

use mlua::MultiValue;

use super::prelude::*;
use crate::model::script::{Task, cue::CueTarget, handles::clipped, stealth};

/// Each flag with its name in `flags`, and the call that sets it and does nothing else, if there is one.
const FLAGS: [(Flag, &str, Option<&str>); 18] = [
    (Flag::Invincible, "invincible", Some("setInvincible")),
    (Flag::SafeFromPlayer, "invinc_player", Some("setInvincPlayer")),
    (Flag::Invisible, "invisible", Some("setInvisible")),
    (Flag::Stealth, "stealth", None),
    (Flag::NoDeath, "nodeath", Some("setNoDeath")),
    (Flag::NoDisable, "nodisable", Some("setNoDisable")),
    (Flag::StaysDisabled, "disabled_perm", None),
    (Flag::Manual, "manualcontrol", None),
    (Flag::Boardable, "boardable", Some("setActiveBoard")),
    (Flag::Bribed, "bribed", Some("setBribed")),
    (Flag::Highlighted, "hilight", Some("setHilight")),
    (Flag::NoBoard, "noboard", Some("setNoBoard")),
    (Flag::NoClear, "noclear", Some("setNoClear")),
    (Flag::NoJump, "nojump", Some("setNoJump")),
    (Flag::NoLand, "noland", Some("setNoLand")),
    (Flag::NoRender, "norender", Some("setNoRender")),
    (Flag::Visible, "visible", Some("setVisible")),
    (Flag::VisibleToPlayer, "visplayer", Some("setVisplayer")),
];
/// The pilot flags of the game that are always false in the sandbox.
const UNSET_FLAGS: &str = "refueling refuelling landing takingoff jumpprep jumpingin jumpingout hailing hide";

/// Whether the game's AI of this name keeps out of fights.
pub(super) fn is_passive(ai: &str) -> bool {
    matches!(ai, "dummy" | "escape_pod")
}

pub(super) fn install(pilot: &Module) -> Result<()> {
    pilot.add("flags", flags)?;
    for (flag, _, call) in FLAGS {
        if let Some(call) = call {
            pilot.on_pilot(call, move |pilot, given| pilot.conduct.set(flag, is_wanted(&given)))?;
        }
    }
    pilot.alias("setNoboard", "setNoBoard")?;
    pilot.on_pilot("invincible", |pilot, ()| !pilot.conduct.can_be_hit())?;
    pilot.on_pilot("hostile", |pilot, ()| pilot.facts.side == Some(false))?;
    pilot.on_pilot("rename", |pilot, name: mlua::LuaString| pilot.conduct.name = Some(clipped(&name)))?;
    pilot.on_pilot("setTarget", |pilot, target: Option<PilotId>| {
        (pilot.facts.target, pilot.conduct.target) = (target, target);
    })?;
    pilot.add("setLeader", |lua, (id, leader): (PilotId, Option<PilotId>)| {
        if leader == Some(id) {
            return Err(mlua::Error::runtime("a pilot cannot be its own leader"));
        }
        host(lua).pilot(id)?.conduct.leader = leader;
        Ok(())
    })?;
    pilot.add("tryStealth", try_stealth)?;
    pilot.add("destealth", |lua, id: PilotId| {
        stealth::set(lua, id, false);
        Ok(())
    })?;
    install_tasks(pilot)
}

fn flags(lua: &Lua, (id, name): (PilotId, Option<String>)) -> Result<Value> {
    let mut host = host(lua);
    let pilot = host.pilot(id)?;
    let of_facts = [
        ("disabled", pilot.vitals.is_disabled()),
        ("carried", pilot.facts.carrier.is_some()),
        ("hostile", pilot.facts.side == Some(false)),
        ("friendly", pilot.facts.side == Some(true) && !pilot.facts.is_player),
    ];
    let of_conduct = FLAGS.map(|(flag, name, _)| (name, pilot.conduct.has(flag)));
    let mut all = of_facts.into_iter().chain(of_conduct).chain(UNSET_FLAGS.split(' ').map(|flag| (flag, false)));
    match name {
        None => lua.create_table_from(all)?.into_lua(lua),
        Some(name) => {
            let found = all.find(|(flag, _)| *flag == name);
            Ok(Value::Boolean(found.ok_or_else(|| Stop::Lack(format!("the flag {name}")))?.1))
        }
    }
}

pub(super) fn try_stealth(lua: &Lua, id: PilotId) -> Result<bool> {
    if host(lua).pilot(id)?.conduct.has(Flag::Stealth) {
        return Ok(true);
    }
    if stealth::is_exposed(&host(lua), id) {
        return Ok(false);
    }
    CueTarget::new(lua, id).switch_all_off();
    stealth::set(lua, id, true);
    Ok(true)
}

fn install_tasks(pilot: &Module) -> Result<()> {
    pilot.on_pilot("control", |pilot, given: MultiValue| {
        pilot.conduct.set(Flag::Manual, is_wanted(&given));
        pilot.conduct.tasks.clear();
    })?;
    pilot.on_pilot("changeAI", |pilot, ai: String| {
        pilot.conduct.set(Flag::Passive, is_passive(&ai) && !pilot.facts.is_player);
        pilot.conduct.tasks.clear();
    })?;
    pilot.add("pushtask", |lua, (id, name, subject): (_, String, _)| push(lua, id, &name, subject))?;
    for name in ["attack", "brake", "face", "follow", "moveto", "runaway"] {
        pilot.add(name, move |lua, (id, subject)| push(lua, id, name, subject))?;
    }
    pilot.on_pilot("poptask", |pilot, ()| _ = pilot.conduct.tasks.pop_front())?;
    pilot.on_pilot("taskClear", |pilot, ()| pilot.conduct.tasks.clear())?;
    pilot.on_pilot("idle", |pilot, ()| pilot.conduct.tasks.is_empty())?;
    pilot.on_pilot("taskname", |pilot, ()| {
        pilot.conduct.tasks.front().map(|task| match task {
            Task::Attack(_) => "attack",
            Task::Lunge(_) => "lunge",
            Task::ShootAt(_) => "shootat",
            Task::Follow(_) => "follow",
            Task::RunAway(_) => "runaway",
            Task::Face(_) | Task::FacePlace(_) => "face",
            Task::MoveTo(_) => "moveto",
            Task::Brake => "brake",
        })
    })?;
    pilot.on_pilot("taskdata", |pilot, ()| match *pilot.conduct.tasks.front()? {
        Task::FacePlace(place) | Task::MoveTo(place) => Some(Either::Right(Vector(place))),
        task => task.subject().map(Either::Left),
    })
}

/// Adds the game's task of this `name` after those that the pilot has.
fn push(lua: &Lua, id: PilotId, name: &str, subject: Value) -> Result<()> {
    let other = || lua.unpack::<PilotId>(subject.clone());
    let place = || lua.unpack::<Vector>(subject.clone())?.finite();
    let task = match name {
        "attack" if subject.is_nil() => match nearest_enemy(&mut host(lua), id)? {
            Some(enemy) => Task::Attack(enemy),
            None => return Ok(()),
        },
        "attack" | "attack_forced" | "attack_forced_kill" | "attack_kill" => Task::Attack(other()?),
        "lunge" => Task::Lunge(other()?),
        "shootat" => Task::ShootAt(other()?),
        "follow" | "follow_accurate" => Task::Follow(other()?),
        "runaway" | "runaway_nojump" => Task::RunAway(other()?),
        "face" | "face_towards" => place().map(Task::FacePlace).or_else(|_| other().map(Task::Face))?,
        "moveto" | "moveto_precise" => Task::MoveTo(place()?),
        "brake" => Task::Brake,
        _ => {
            skip(lua, &format!("the task {}", printable(&name.chars().take(50).collect::<String>())));
            return Ok(());
        }
    };
    let mut host = host(lua);
    let tasks = &mut host.pilot(id)?.conduct.tasks;
    if tasks.len() >= limits::TASKS {
        return Err(Stop::Limit(format!("stopped at {} tasks for one pilot", limits::TASKS)).into());
    }
    // A script may give the same order in each `update`, which the game would stack without end.
    if tasks.back() != Some(&task) {
        tasks.push_back(task);
    }
    Ok(())
}

fn nearest_enemy(host: &mut Host, id: PilotId) -> Result<Option<PilotId>> {
    let (side, place) = host.pilot(id).map(|own| (own.facts.side, own.motion.position))?;
    let enemies = host.pilots.iter().filter(|(_, other)| other.exists() && other.is_enemy_of(side));
    let distances = enemies.map(|(id, other)| (*id, other.motion.position.distance(place)));
    Ok(distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id))
}
