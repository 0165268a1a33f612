-- Stands in for the game's library of engines that take no partner. As with `twins`, requiring it is enough.
local earlier = onoutfitchange
function onoutfitchange(p, po)
   if earlier then earlier(p, po) end
   if p:outfitHasSlot("engines_secondary") then p:outfitRmSlot("engines_secondary") end
end

return { init = function() end }
