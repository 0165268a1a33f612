-- Stands in for the game's library of sights and sounds, none of which Shakedown shows.
return setmetatable({}, { __index = function(_, name)
   if name == "explosion" then
      return function(_position, _velocity, _radius, damage)
         if damage then lacking("luaspfx.", {}).explosion() end
      end
   end
   return name == "spacemine" and lacking("luaspfx.", {}).spacemine or gfx
end })
