-- Stands in for the game's library of engines that take no partner.
function onoutfitchange(p)
   if p:outfitHasSlot("engines_secondary") then p:outfitRmSlot("engines_secondary") end
end
