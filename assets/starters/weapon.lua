
-- Runs when the ship appears, takes off or jumps in.
function init(p, po)
   -- A stat has the name and the unit that it has in the XML, so this is a tenth more speed for the ship.
   --po:set("speed_mod", 10)
end

-- Runs when a shot hits `target`, another pilot. `pos` and `vel` are the shot's position and velocity.
function onimpact(p, target, pos, vel)
   -- This drains 5 of the target's energy. What a script prints shows in Shakedown's Scripts tab.
   --target:setEnergy(math.max(0, target:energy(true) - 5), true)
   --print("Hit " .. target:name())
end
