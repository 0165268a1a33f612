-- Stands in for the game's library of engines that run only as a matched pair. Some versions of it act as soon as they
-- are required, and others when `init` is called, so this one serves for both.
local multicore = require "outfits.lib.multicore"

local earlier = onoutfitchange
function onoutfitchange(p, po)
   if earlier then earlier(p, po) end
   local partner = p:outfitHasSlot("engines_secondary") and p:outfitSlot("engines_secondary")
   multicore.setworkingstatus(p, po, partner == p:outfitSlot("engines"))
end

return { init = function() end }
