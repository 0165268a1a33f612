-- Stands in for the game's `constants.lua`: gathers the files of `constants/`, of which the lowest priority wins.
local constants, priorities = {}, {}
for _, name in ipairs(file.enumerate("constants")) do
   local module = name:match("^(.*)%.lua$")
   local given = module and require("constants." .. module) or {}
   if type(given) == "function" then given = given() end
   local priority = given.priority or 5
   for key, value in pairs(given) do
      if priority <= (priorities[key] or priority) then constants[key], priorities[key] = value, priority end
   end
end
return constants
