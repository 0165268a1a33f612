-- Stands in for the game's point defence. Shakedown itself picks such a gun's targets and fires it.
return { setTrack = function() end }
