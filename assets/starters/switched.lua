
-- The stats in the XML count only in the state "on". The script now keeps the time, in place of `<active>`.
-- DURATION is the seconds that the outfit stays on, or nil for no limit. COOLDOWN is the seconds that it then rests.
local DURATION = nil
local COOLDOWN = 0

local function enter(po, state, seconds)
   mem.state, mem.seconds, mem.left = state, seconds, seconds
   po:state(state)
   po:progress(1)
   -- What `po:set` gives counts in every state, until it is cleared. This adds a quarter to the turn while it is on.
   --po:clear()
   --if state == "on" then po:set("turn_mod", 25) end
end

local function switch_off(po)
   if COOLDOWN > 0 then enter(po, "cooldown", COOLDOWN) else enter(po, "off") end
end

-- Runs when the ship appears, takes off or jumps in.
function init(p, po)
   enter(po, "off")
end

-- Runs when the pilot switches the outfit, and with `on` false when the energy runs out. Returns whether it obeyed.
function ontoggle(p, po, on)
   if on and mem.state == "off" then
      enter(po, "on", DURATION)
   elseif not on and mem.state == "on" then
      switch_off(po)
   else
      return false
   end
   return true
end

-- Runs ten times a second. `dt` is the seconds since the last time.
function update(p, po, dt)
   if not mem.left then return end
   mem.left = mem.left - dt
   if mem.left > 0 then
      po:progress(mem.left / mem.seconds)
   elseif mem.state == "on" then
      switch_off(po)
   else
      enter(po, "off")
   end
end
