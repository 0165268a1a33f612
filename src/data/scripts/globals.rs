//! The globals that the game gives scripts in any era, besides the modules of `calls`.

/// Those of every script: Lua's own, the game's, and its libraries that only draw, play sound or keep data.
pub(crate) const SCRIPT_GLOBALS: &str = "_G _VERSION assert collectgarbage debug dofile error gcinfo getmetatable \
    ipairs jit loadfile loadstring module newproxy next package pairs pcall rawequal rawget rawset require select \
    setfenv setmetatable tonumber tostring type xpcall \
    _ N_ n_ p_ gettext inlist mem print printRaw tcopy tmerge tmerge_r tmergei trepeat treverse warn \
    _LOADED __debugging __name \
    audiodata canvas data diff font linopt news planet safelanes shader shiplog tex tk transform";

/// Those that only missions, events, pilots and the interface have.
pub(crate) const MISSION_GLOBALS: &str = "ai bkg evt gui hook misn music";
