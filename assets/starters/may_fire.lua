
-- Runs before each shot. The weapon fires only if this returns true.
function onshoot(p, po)
   -- This holds fire while the battery is under a quarter.
   --if p:energy() < 25 then return false end
   return true
end
