
-- Runs when the ship appears, takes off or jumps in.
function init(p, po)
   -- A stat has the name and the unit that it has in the XML, so this is a tenth more speed.
   --po:set("speed_mod", 10)
end

-- Runs ten times a second. `dt` is the seconds since the last time.
function update(p, po, dt)
   -- Setting a stat again replaces it. This turns the ship faster while its shield is under half.
   --local armour, shield = p:health()
   --po:set("turn_mod", shield < 50 and 25 or 0)
end
