-- A weapon whose hits leave an effect, from `effects/shakedown/embers.xml`.

local damage

-- Runs once, for the type of outfit.
function onload(o)
   damage = o:specificstats().damage
end

-- A shield keeps the embers off. On bare armour they burn for half of the shot's damage again.
function onimpact(_p, target)
   if target:shield(true) <= 0 then
      local seconds = 3
      target:effectAdd("Embers", seconds, damage / 2 / seconds)
      mem.fires = (mem.fires or 0) + 1
   end
end
