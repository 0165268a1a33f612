-- The globals that the game gives every script, for data that has no `common.lua` of its own.

-- Nothing is translated.
local function same(text) return text end
_, N_ = same, same
function p_(_context, text) return text end
function n_(one, many, count) return count == 1 and one or many end
gettext = { gettext = _, gettext_noop = N_, pgettext = p_, ngettext = n_ }

function inlist(list, wanted)
   local index = #list
   while index > 0 and list[index] ~= wanted do index = index - 1 end
   return index > 0
end

function tmerge(into, from)
   for key, value in next, from or {} do into[key] = value end
   return into
end

function tmerge_r(into, from)
   for key, value in next, from or {} do
      into[key] = type(value) == "table" and tmerge_r(into[key] or {}, value) or value
   end
   return into
end

function math.log2(number) return math.log(number, 2) end

function tcopy(from, into) return tmerge(into or {}, from) end

function tmergei(into, from)
   for index = 1, from and #from or 0 do into[#into + 1] = from[index] end
   return into
end

-- Repeats each item `times` times in a row.
function trepeat(list, times)
   local repeated, each = {}, math.max(math.floor(times), 0)
   for index = 1, #list * each do repeated[index] = list[math.ceil(index / each)] end
   return repeated
end

function treverse(list)
   local reversed = {}
   for index, item in ipairs(list) do reversed[#list + 1 - index] = item end
   return reversed
end
