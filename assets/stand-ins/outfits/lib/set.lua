-- Stands in for the game's library of outfits that give more when they are carried together. `bonuses` is keyed by the
-- number of different pieces that each needs, and the piece in the first slot gives them for the whole set.
local set = {}

function set.set(_p, po)
   for stat, value in pairs(mem.set_stats or {}) do po:set(stat, value) end
end

function set.init(_name, pieces, bonuses, sets_nothing)
   local earlier = onoutfitchange
   function onoutfitchange(p, po)
      local carried, count, first = p:outfits(), 0, math.huge
      for _, piece in ipairs(pieces) do
         local slot = 1
         while carried[slot] ~= nil and carried[slot] ~= piece do slot = slot + 1 end
         if carried[slot] then count, first = count + 1, math.min(first, slot) end
      end

      -- A bonus that has lapsed is set to nothing.
      local totals = {}
      for stat in pairs(mem.set_stats or {}) do totals[stat] = 0 end
      for needed, bonus in pairs(bonuses) do
         local is_earned = first == po:id() and count >= needed
         for stat, value in pairs(is_earned and bonus.stats or {}) do totals[stat] = (totals[stat] or 0) + value end
         if bonus.func then bonus.func(p, po, is_earned) end
      end
      mem.nactive, mem.set_stats = count, totals
      if not sets_nothing then set.set(p, po) end
      if earlier then earlier(p, po) end
   end
end

return set
