-- The part of the game's API that needs little from Rust: an empty star system, calls that only draw or play sound, and
-- the error for each call that Shakedown lacks. `host` is the table of functions that world.rs makes.
local host = ...
local type, pairs, tostring, setmetatable, concat = type, pairs, tostring, setmetatable, table.concat
local gmatch, match, unpack = string.gmatch, string.match, table.unpack

local function nothing() end
local function each(words) return gmatch(words, "%S+") end

local function functions_of(module)
   local names = {}
   for name, value in pairs(module) do
      if type(name) == "string" and type(value) == "function" then names[#names + 1] = name end
   end
   return names
end

-- Makes a call of any function that `known` lacks stop the script, with a finding that names the call. A function that
-- the script's era has dropped is nil, as it is in the game, so those are kept apart from the rest.
function lacking(prefix, known)
   local module, earlier = prefix:sub(1, -2), {}
   for _, name in ipairs(host.dropped(module)) do earlier[name], known[name] = known[name], nil end
   return setmetatable(known, { __index = function(_, name)
      if host.is_dropped(module, tostring(name)) then return nil end
      return earlier[name] or function() host.call_unknown(module, tostring(name), functions_of(known)) end
   end })
end
local lacking = lacking

-- Stands for any object that draws or plays sound. Indexing it, calling it or doing arithmetic on it gives it again.
local inert = {}
local function itself() return inert end
-- These calls of such objects give numbers and flags, which scripts compare and print. The values are made up.
local readings = {}
local function reads(names, ...)
   local values = { ... }
   for name in each(names) do
      readings[name] = function()
         host.take_reading(name)
         return unpack(values)
      end
   end
end
reads("alpha getZoom getDuration getPitch getVolume", 1)
reads("hsv rgb", 1, 1, 1)
reads("rgba", 1, 1, 1, 1)
reads("dim", 1280, 720, 1)
reads("getDimensions", 1280, 720)
reads("getWidth getHeight printDim", 100)
reads("isLooping isPaused isPlaying", false)
reads("isStopped", true)
local function member(_, name) return readings[name] or inert end
setmetatable(inert, {
   is_inert = true, __metatable = false, __newindex = nothing, __index = member, __unm = itself,
   __add = itself, __sub = itself, __mul = itself, __div = itself, __mod = itself, __pow = itself, __concat = itself,
   __call = function() return inert, inert, inert, inert end,
})
for name in each "audio audiodata canvas colour font gfx music shader tex transform" do _G[name] = inert end
local function watched() return player.pos() or vec2.new() end
camera = setmetatable({ pos = watched }, { __index = member })
function camera.get()
   if host.camera_gives_vector() then return watched() end
   local x, y = watched():get()
   return x, y, readings.getZoom()
end

local function joined(...)
   local words = { ... }
   for index = 1, select("#", ...) do words[index] = tostring(words[index]) end
   return concat(words, " ")
end
function print(...) host.print(joined(...)) end
function warn(...) host.warn(joined(...)) end

function math.random(least, most)
   if not least then return rnd.rnd() end
   return rnd.rnd(most and least or 1, most or least)
end
math.randomseed = nothing

-- Shakedown lacks these calls. They return nothing, so the script gets a note and goes on.
for name in each [[jamLockons setCooldown setHide setSpeedLimit stealth weapsetAdd weapsetAddType weapsetAuto
   weapsetCleanup weapsetRm weapsetSetInrange weapsetType]] do
   pilot[name] = function() host.skip("pilot." .. name) end
end
-- These only show something, or concern what an empty system does not have.
for name in each "broadcast comm distress hailPlayer hookClear msg navJump navSpob showEmitters targetAsteroid" do
   pilot[name] = nothing
end
pilot.render, pilot.renderComm, pilot.renderTo, pilot.colour, outfit.icon = itself, itself, itself, itself, itself
for name in each "gfx gfxComm gfxStore gfxTarget render" do ship[name] = itself end
faction.colour, faction.logo, player.msg = itself, itself, print

-- Makes a function that gives each pilot a table of its own, which lasts between hooks.
local memories = {}
local function memory(kind)
   return function(p)
      local key = kind .. pilot.id(p)
      memories[key] = memories[key] or { carried = kind == "pilot" and pilot.flags(p, "carried") or nil }
      return memories[key]
   end
end
pilot.memory = memory "pilot"
local memory_of_plain_ship = memory "ship"
function pilot.shipMemory(p) return host.ship_memory(p) or memory_of_plain_ship(p) end

-- The game's libraries look these up as they load. Each handle gives its name, and lacks every other call.
for kind in each "commodity spob planet system" do
   local handles = {}
   _G[kind] = { get = function(name)
      local function own_name() return name end
      handles[name] = handles[name] or lacking(kind .. ".", { name = own_name, nameRaw = own_name })
      return handles[name]
   end }
end

local function none() return {} end
local function unnamed() return "Nowhere" end
local here = lacking("system.", {
   nebula = function() return 0, 0 end, tags = none, faction = nothing, spobs = none, jumps = none,
   adjacentSystems = none, planets = none, name = unnamed, nameRaw = unnamed,
   asteroidFields = none, interference = function() return 0 end,
})
function system.cur() return here end
function commodity.getStandard() return { commodity.get "Cargo" } end
asteroid = { get = nothing, getAll = none }
file = { enumerate = host.enumerate }
-- The compiler stays off here, and what a script asks of it changes no result.
jit = { on = nothing, off = nothing, flush = nothing }

local cache, stats = {}, nil
naev = {
   cache = function() return cache end,
   shipstats = function()
      stats = stats or host.shipstats()
      return stats
   end,
   ticks = host.time, ticksGame = host.time, clock = host.time,
   isPaused = function() return false end, isSimulation = function() return false end,
   fps = function() return 60 end,
   difficulty = function() return "Normal" end,
   keyGet = function(name) return name end,
   language = function() return "en" end,
   unit = function(name) return name end,
   -- Only missions and events listen for a trigger, and none runs here.
   trigger = nothing,
}

-- A special effect is not drawn, but its `update` runs, since that is how mines work.
local spfx_methods = lacking("spfx.", {
   data = function(self) return self.own end,
   pos = function(self) return self.position and self.position * 1 end,
   vel = function(self) return self.velocity and self.velocity * 1 end,
   setPos = function(self, position) self.position = position * 1 end,
   setVel = function(self, velocity) self.velocity = velocity * 1 end,
   rm = function(self) self.left = 0 end,
   exists = function(self) return self.left > 0 end,
   sfx = itself,
})
local spfx_metatable = { __index = spfx_methods }
spfx = { debris = nothing, nebulaColour = nothing }
function spfx.new(seconds, update, _back, _middle, _front, position, velocity, _sound, _radius, remove, data)
   local function copy(vector) return type(vector) == "userdata" and vector * 1 end
   local made = { own = type(data) == "table" and data or {}, left = type(seconds) == "number" and seconds or 0,
      step = update or nothing, finish = remove or nothing, position = copy(position), velocity = copy(velocity) }
   if update or remove then table.insert(host.spfx(), made) end
   return setmetatable(made, spfx_metatable)
end

-- Updates the running instance's special effects by `dt`, and returns whether any is left.
local function advance_spfx(dt)
   local list = host.spfx()
   for index = #list, 1, -1 do
      local one = list[index]
      one.left = one.left - dt
      if one.left <= 0 then
         table.remove(list, index)
         one.finish(one)
      else
         if one.position and one.velocity then one.position = one.position + one.velocity * dt end
         one.step(one, dt)
      end
   end
   return #list > 0
end

for name in each [[asteroid collide commodity data debug diff evt faction file hook jit jump linopt misn munition
   naev news os outfit pilot pilotoutfit planet player rnd safelanes ship shiplog spfx spob system time tk var vec2]] do
   _G[name] = lacking(name .. ".", _G[name] or {})
end
for name in each [[asteroid audio camera colour faction gfx munition outfit pilot player rnd ship system time var
   vec2]] do
   naev[name] = _G[name]
end

-- Shakedown decides when to collect, since a script could otherwise spend any amount of time on it.
function collectgarbage(option)
   if option == "count" then return host.memory_used() / 1024 end
   return option == "step" or option == "isrunning" or 0
end

-- The game's modules that `require` does not run, by the start of their names.
local ONLY_DRAW = "love love_shaders pp_shaders outfits/shaders"
local LACKING = "cmark enet luatk minigames ryaml utf8 vn"

local files = { getDirectoryItems = host.enumerate }
local function replace_module(name)
   local function is_in(starts)
      for start in each(starts) do
         if name == start or name:sub(1, #start + 1) == start .. "/" then return true end
      end
   end
   if name == "bit" then return function() return bit end end
   if name == "love/filesystem" then return function() return setmetatable(files, { __index = member }) end end
   if name == "luatk" then return function() return lacking("luatk.", { msg = nothing }) end end
   if is_in(ONLY_DRAW) then return itself end
   if is_in(LACKING) then return function() return lacking(match(name, "[^/]*$") .. ".", {}) end end
end

return replace_module, advance_spfx
