-- The script of a ship. As it stands it changes nothing. To try an example, take away the two dashes before it and
-- save. The game calls these functions by name. `p` is the ship's pilot, and `mem` is a table that each ship keeps for
-- itself.

-- Runs when the ship appears, takes off or jumps in.
function init(p)
   -- A stat has the name and the unit that it has in the XML, so this is a tenth more speed.
   --p:shippropSet("speed_mod", 10)
end

-- Runs ten times a second. `dt` is the seconds since the last time.
function update(p, dt)
   -- Setting a stat again replaces it. This turns the ship faster while its shield is under half.
   --local armour, shield = p:health()
   --p:shippropSet("turn_mod", shield < 50 and 25 or 0)
end
