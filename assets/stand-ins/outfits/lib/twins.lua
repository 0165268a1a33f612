-- Stands in for the game's library of engines that run only as a matched pair.
local multicore = require "outfits.lib.multicore"

function onoutfitchange(p, po)
   local is_matched = p:outfitHasSlot("engines_secondary") and p:outfitSlot("engines") == p:outfitSlot("engines_secondary")
   multicore.setworkingstatus(p, po, is_matched)
end
