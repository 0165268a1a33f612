-- Makes the standard library safe. What reaches outside is removed, and what could run long in one call is written
-- again in Lua, where each instruction is counted.
local natives = ...
local search, is_fatal, describe, load_text = natives.search, natives.is_fatal, natives.describe, natives.load_text
local error_as_text, next, rawget = natives.error_as_text, next, rawget
local shared, error, select, type, tostring, tonumber, unpack = _G, error, select, type, tostring, tonumber, unpack
local pcall, xpcall, setfenv, setmetatable = pcall, xpcall, setfenv, setmetatable
local sub, rep, format, concat, sort = string.sub, string.rep, string.format, table.concat, table.sort

for _, name in ipairs { "collectgarbage", "coroutine", "dofile", "gcinfo", "getfenv", "load", "loadfile", "loadstring",
   "module", "newproxy", "require" } do
   shared[name] = nil
end
string.dump, string.gfind = nil, nil
function shared.print() end

-- Errors.

local function unless_fatal(ok, ...)
   if ok then return true, ... end
   if is_fatal((...)) then error((...), 0) end
   return false, error_as_text((...))
end

function shared.pcall(...) return unless_fatal(pcall(...)) end

-- Lua's own `xpcall` runs the handler with the instruction count switched off, if that count raised the error.
function shared.xpcall(body, handler, ...)
   local function finish(ok, ...)
      if ok then return true, ... end
      return false, (handler((...)))
   end
   return finish(unless_fatal(pcall(body, ...)))
end

-- Tables.

-- Lua's own `unpack` counts the range in a C `int`, and writes past its stack if that overflows.
local FURTHEST_INDEX = 2^30 - 1
function shared.unpack(list, first, last)
   if type(list) ~= "table" then error("bad argument #1 to 'unpack' (table expected, got " .. type(list) .. ")", 0) end
   first, last = tonumber(first or 1), tonumber(last or #list)
   if not (first and last) then error("bad argument to 'unpack' (number expected)", 0) end
   if first >= last + 1 then return end
   if not (first >= -FURTHEST_INDEX and last <= FURTHEST_INDEX) then error("too many results to unpack", 0) end
   return unpack(list, first, last)
end
table.unpack = shared.unpack
function table.pack(...) return { ... } end

function table.insert(list, ...)
   local last = #list + 1
   local place, value = ...
   if select("#", ...) == 1 then place, value = last, place end
   for index = last, place + 1, -1 do list[index] = list[index - 1] end
   list[place] = value
end

function table.remove(list, place)
   local last = #list
   place = place or last
   if place < 1 or place > last then return end
   local value = list[place]
   for index = place, last do list[index] = list[index + 1] end
   return value
end

-- Lua's own `foreach` and `foreachi` can be made to call each other in C, where no instruction is counted.
function table.foreach(entries, visit)
   for key, value in next, entries do
      local result = visit(key, value)
      if result ~= nil then return result end
   end
end

function table.foreachi(list, visit)
   for index = 1, #list do
      local result = visit(index, rawget(list, index))
      if result ~= nil then return result end
   end
end

function table.sort(list, before)
   sort(list, function(a, b)
      if before then return before(a, b) end
      return a < b
   end)
end

-- Strings.

function string.rep(text, count) return text == "" and "" or rep(text, count) end

-- The game's LuaJIT takes any value for `%s`.
function string.format(template, ...)
   local values, count = { ... }, select("#", ...)
   for index = 1, count do
      if type(values[index]) ~= "number" then values[index] = tostring(values[index]) end
   end
   return format(template, unpack(values, 1, count))
end

local function as_text(value) return type(value) == "number" and tostring(value) or value end

local function start_of(text, from)
   from = tonumber(from or 1)
   if from < 0 then from = #text + from + 1 end
   return from < 1 and 1 or from > #text + 1 and #text + 1 or from - from % 1
end

-- A match's captures, or the whole of it if it has none.
local function captured(text, first, last, ...)
   if not first then return nil end
   if select("#", ...) == 0 then return sub(text, first, last) end
   return ...
end

local function or_nil(first, ...) return first, ... end

function string.find(text, pattern, from, plain)
   return or_nil(search(text, pattern, start_of(as_text(text), from), plain))
end

function string.match(text, pattern, from)
   return captured(text, search(text, pattern, start_of(as_text(text), from)))
end

function string.gmatch(text, pattern)
   if sub(pattern, 1, 1) == "^" then pattern = "%" .. pattern end
   local from = 1
   local function advance(first, last, ...)
      if not first then return end
      from = last < first and first + 1 or last + 1
      return captured(text, first, last, ...)
   end
   return function() return advance(search(text, pattern, from)) end
end

-- Fills `%0` to `%9` in a replacement.
local function expand(template, whole, ...)
   local pieces, from = {}, 1
   while true do
      local at = search(template, "%", from, true)
      if not at then return concat(pieces) .. sub(template, from) end
      local mark = sub(template, at + 1, at + 1)
      local index = mark >= "0" and mark <= "9" and tonumber(mark)
      if index and index > select("#", ...) then error("invalid capture index", 0) end
      pieces[#pieces + 1] = sub(template, from, at - 1) .. (index and select(index + 1, whole, ...) or mark)
      from = at + 2
   end
end

local function replace(replacement, whole, ...)
   local kind, value = type(replacement), nil
   if kind == "table" then
      value = replacement[...]
   elseif kind == "function" then
      value = replacement(...)
   else
      value = expand(replacement, whole, ...)
   end
   return value or whole
end

function string.gsub(text, pattern, replacement, most)
   text = as_text(text)
   local pieces, from, count = {}, 1, 0
   local function take(first, last, ...)
      if not first then return false end
      count = count + 1
      pieces[#pieces + 1] = sub(text, from, first - 1)
      pieces[#pieces + 1] = replace(replacement, sub(text, first, last), captured(text, first, last, ...))
      from = last + 1
      if last < first then
         pieces[#pieces + 1] = sub(text, first, first)
         from = first + 1
      end
      return sub(pattern, 1, 1) ~= "^"
   end
   while count < (most or #text + 1) and take(search(text, pattern, from)) do end
   return concat(pieces) .. sub(text, from), count
end

-- The two functions that `mod.rs` calls.

local function protect(body, ...)
   local arguments, count = { ... }, select("#", ...)
   return xpcall(function() return (body(unpack(arguments, 1, count))) end, describe)
end

local gsub, LOADING = string.gsub, {}

local function new_environment(find)
   local environment, loaded = setmetatable({}, { __index = shared }), {}
   environment._G = environment
   function environment.loadstring(code)
      local chunk, why = load_text(code)
      return chunk and setfenv(chunk, environment), why
   end
   environment.require = find and function(name)
      local path = gsub(name, "%.", "/")
      if loaded[path] == LOADING then error("loop or earlier error in loading module '" .. name .. "'", 0) end
      if loaded[path] == nil then
         local chunk = find(path, environment)
         loaded[path] = LOADING
         local module = chunk(name)
         loaded[path] = module == nil or module
      end
      return loaded[path]
   end
   return environment
end

return protect, new_environment
