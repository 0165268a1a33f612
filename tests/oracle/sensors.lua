-- Finds how far off a Llama detects and identifies each stock ship in JOB.ships, with both at rest.

local watcher, pilots, steps = nil, {}, 0

-- The greatest distance at which the `nth` result of `inrange` holds.
local function farthest(p, nth)
   local near, far = 0, 1e6
   for _ = 1, 50 do
      local middle = (near + far) / 2
      p:setPos(vec2.new(middle, 0))
      if select(nth, watcher:inrange(p)) then near = middle else far = middle end
   end
   return near
end

function setup()
   watcher = spawn("Llama", 0, 0)
   for i, name in ipairs(JOB.ships) do pilots[i] = spawn(name, 0, 0) end
end

function step()
   -- The game works out how well a ship hides in the ship's own step.
   steps = steps + 1
   if steps < 3 then return end
   local answers = {}
   for i, p in ipairs(pilots) do
      local stats = { mass = p:stats().mass, ew_detection = farthest(p, 1), ew_signature = farthest(p, 2) }
      answers[i] = { ship = JOB.ships[i], stats = stats }
   end
   finish(answers)
end
