-- Counts the shops that sell each ship and outfit. Zied is left out: it is for testing, and no jump leads there.

local counts = { ships = {}, outfits = {} }

local function count(into, goods)
   for _, item in ipairs(goods) do into[item:nameRaw()] = (into[item:nameRaw()] or 0) + 1 end
end

function setup() end

function step()
   for _, sys in ipairs(system.getAll()) do
      for _, place in ipairs(sys:nameRaw() == "Zied" and {} or sys:planets()) do
         local services = place:services()
         if services.shipyard then count(counts.ships, place:shipsSold()) end
         if services.outfits then count(counts.outfits, place:outfitsSold()) end
      end
   end
   finish(counts)
end
