-- Stands in for the game's library of cores. A core gives rows of { stat, primary, secondary }, and a pair of engines
-- averages its movement by what each can carry.
local multicore = {}

local MOVEMENT = { accel = true, turn = true, speed = true, engine_limit = true }

local function is_paired(p, po)
   local slots = p:ship():getSlots()
   local own, following = slots[po:id()], slots[po:id() + 1]
   return own and own.tags.engines and (own.tags.secondary or following and following.tags.engines)
end

-- The movement of every running engine together.
local function pool(p)
   local sums, limit = {}, 0
   for index, slot in ipairs(p:ship():getSlots()) do
      local engine = slot.tags.engines and p:outfitMessageSlot(index, "movement")
      if engine and engine.engine_limit then
         limit = limit + engine.engine_limit
         for stat in pairs(MOVEMENT) do sums[stat] = (sums[stat] or 0) + (engine[stat] or 0) * engine.engine_limit end
      end
   end
   for stat, sum in pairs(sums) do sums[stat] = limit > 0 and math.floor(sum / limit + 0.5) or 0 end
   sums.engine_limit = limit
   return sums
end

local rows, finish = {}, nil

local function figures(po)
   local is_secondary, given = po:slot().tags.secondary, {}
   for _, row in ipairs(rows) do
      if not mem.is_halted or row[1] == "mass" then given[row[1]] = is_secondary and row[3] or row[2] end
   end
   return given
end

-- Sets this slot's figures. Of paired engines, only the one that `collects` sets any movement.
local function give(p, po, collects)
   local paired, own = is_paired(p, po), collects and pool(p) or {}
   for stat, value in pairs(figures(po)) do
      if not (paired and MOVEMENT[stat]) then own[stat] = value end
   end
   -- Other libraries set stats on this slot too, so only what this one set before is taken back.
   for stat in pairs(mem.core_stats or {}) do
      if not own[stat] then po:set(stat, 0) end
   end
   for stat, value in pairs(own) do po:set(stat, value) end
   mem.core_stats = own
   if finish then finish(p, po) end
end

function multicore.set(p, po)
   give(p, po, false)
   if is_paired(p, po) and p:outfitHasSlot("engines") then p:outfitMessageSlot("engines", "collect") end
end

function multicore.setworkingstatus(p, po, is_running)
   mem.is_halted = is_running == false or nil
   multicore.set(p, po)
end

function multicore.init(given_rows, after_setting)
   rows, finish, notactive = given_rows, after_setting, true
   local own_init, own_message = init, message
   function init(p, po)
      multicore.set(p, po)
      if own_init then own_init(p, po) end
   end
   function message(p, po, kind, data)
      if kind == "movement" then return figures(po) end
      if kind == "collect" then return give(p, po, true) end
      return own_message and own_message(p, po, kind, data)
   end
   return multicore
end

return multicore
