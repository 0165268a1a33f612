-- Stands in for the game's library of text for people, with what scripts use in their messages.
local format = {}

-- Fills each `{name}` or `{name:.1f}` from `values`.
function format.f(template, values)
   return (template:gsub("{([^}:]*):?([^}]*)}", function(name, style)
      local value = values[tonumber(name) or name]
      return style == "" and tostring(value) or ("%" .. style):format(value)
   end))
end

function format.number(value) return ("%.0f"):format(value) end

function format.tonnes(value) return format.number(value) .. (value == 1 and " tonne" or " tonnes") end
function format.tonnes_short(value) return format.number(value) .. " t" end
function format.credits(value) return format.number(value) .. " ¤" end

return lacking("format.", format)
