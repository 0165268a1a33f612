-- Stands in for the game's helpers for outfits. The Scripts tab already counts a line that is printed again.
return lacking("helper.", { msgnospam = player.msg })
