-- An outfit that the pilot switches: off, warmup, on, cooldown, and off again.
-- `mem` belongs to the slot, so two coils on one ship keep their own time.

local SECONDS = { warmup = 1, on = 4, cooldown = 6 }
local NEXT = { warmup = "on", on = "cooldown", cooldown = "off" }

local function enter(p, po, state)
   mem.state, mem.left = state, SECONDS[state]
   po:state(state)
   po:progress(1)
   -- What `po:set` gives counts in every state, until it is cleared.
   po:clear()
   if state == "on" then
      po:set("accel_mod", math.min(150, 15000 / p:mass()))
   end
end

function init(p, po)
   enter(p, po, "off")
end

-- Returns whether it did as it was asked. The game also asks when the energy runs out.
function ontoggle(p, po, on)
   if on and p:energy() < 20 then
      print("The coil needs a fifth of the battery.")
      return false
   end
   enter(p, po, on and "warmup" or "cooldown")
   return true
end

-- Runs ten times a second.
function update(p, po, dt)
   if not mem.left then return end
   mem.left = mem.left - dt
   po:progress(mem.left / SECONDS[mem.state])
   if mem.left <= 0 then enter(p, po, NEXT[mem.state]) end
end
