-- The part of the game's API that tells of the player's campaign: the player, its variables and the date. A flight here
-- belongs to no campaign, so the answers are those for a new player who owns one ship. `host` is as in world.lua.
local host = ...
local gmatch, floor, setmetatable = string.gmatch, math.floor, setmetatable

local function nothing() end
local function none() return {} end
local function always(value) return function() return value end end

-- The game gives flow only to a player who has this variable, and without flow no Sirius ability could be tried.
local variables = { sirius_psychic = true }
var = {
   peek = function(name) return variables[name] end,
   push = function(name, value) variables[name] = value end,
   pop = function(name) variables[name] = nil end,
}

local ship_variables = {}
local function variables_of(p)
   local id = pilot.id(p)
   ship_variables[id] = ship_variables[id] or {}
   return ship_variables[id]
end
function pilot.shipvarPeek(p, name) return variables_of(p)[name] end
function pilot.shipvarPush(p, name, value) variables_of(p)[name] = value end
function pilot.shipvarPop(p, name) variables_of(p)[name] = nil end

-- No unidiff has been applied.
diff = { isApplied = always(false) }
-- A hold has only nameless tonnes in it, which no script can list, load or unload.
pilot.cargoAdd = always(0)
pilot.cargoList, pilot.cargoHas, pilot.cargoRm, pilot.cargoJet = none, always(0), always(0), always(0)

local own, credits, chapter = host.player, 0, "0"
player = {
   pilot = own,
   name = always "Player",
   credits = function() return credits end,
   pay = function(amount) credits = math.max(credits + amount, 0) end,
   wealth = function() return credits + (own() and own():worth() or 0) end,
   chapter = function() return chapter end,
   chapterSet = function(name) chapter = name end,
   speed = always(1),
   fuel = function() return own():fuel(), own():stats().fuel_consumption end,
   refuel = function(amount) own():setFuel(amount and own():fuel() + amount or true) end,
   jumps = function()
      local fuel, each = player.fuel()
      return each > 0 and floor(fuel / each) or math.huge
   end,
   dt_default = function() return own():stats().time_mod end,
   shipOutfits = function() return own():outfitsList() end,
}
player.dt_mod = player.dt_default
for name, call in pairs { pos = "pos", ship = "name", shipvarPeek = "shipvarPeek", shipvarPush = "shipvarPush",
   shipvarPop = "shipvarPop" } do
   player[name] = function(...) return own() and pilot[call](own(), ...) end
end

function player.outfits(only_spare)
   local owned = {}
   for _, fitted in ipairs(not only_spare and own() and own():outfitsList() or {}) do
      if not inlist(owned, fitted) then owned[#owned + 1] = fitted end
   end
   return owned
end

function player.outfitNum(wanted, only_spare)
   local count, kind = 0, outfit.get(wanted)
   for _, fitted in ipairs(not only_spare and own() and own():outfitsList() or {}) do
      if fitted == kind then count = count + 1 end
   end
   return count
end

local function answer(names, call)
   for name in gmatch(names, "%S+") do player[name] = call end
end
answer("autonav cinematicsCheck evtActive evtDone isLanded misnActive misnDone", always(false))
answer("evtDoneList fleetCargoList fleetList inventory misnDoneList missions ships", none)
answer("fleetCargoOwned inventoryOwned", always(0))
answer("autonavAbort autonavReset damageSPFX merchantOutfitName msgClear msgToggle", nothing)
answer("omsgAdd omsgChange omsgRm outfitAdd", nothing)

-- A date is a count of thousandths of the game's seconds.
local SECOND = 1000
local PERIOD = 10000 * SECOND
local CYCLE = 5000 * PERIOD
-- The game's seconds that pass in a second of flight, and the date at which a flight starts.
local RATE, start = 30, 603 * CYCLE

time = {}
local of_date = { __index = time }
function time.fromnumber(count) return setmetatable({ count = floor(count) }, of_date) end
function time.tonumber(date) return date.count end
function time.new(cycles, periods, seconds)
   return time.fromnumber(cycles * CYCLE + periods * PERIOD + seconds * SECOND)
end
function time.cur() return time.fromnumber(start + host.time() * RATE * SECOND) end
function time.inc(span) start = start + span.count end
function time.set_current(date) start = start + date.count - time.cur().count end
function time.split(date)
   return floor(date.count / CYCLE), floor(date.count % CYCLE / PERIOD), floor(date.count % PERIOD / SECOND)
end
function time.str(date) return ("UST %d:%04d.%04d"):format(time.split(date or time.cur())) end
function of_date.__add(a, b) return time.fromnumber(a.count + b.count) end
function of_date.__sub(a, b) return time.fromnumber(a.count - b.count) end
function of_date.__eq(a, b) return a.count == b.count end
function of_date.__lt(a, b) return a.count < b.count end
function of_date.__le(a, b) return a.count <= b.count end
of_date.__tostring, time.get, time.create = time.str, time.cur, time.new

-- As in the game, these two change the date that they are called on.
function time.add(date, span)
   date.count = date.count + span.count
   return date
end
function time.sub(date, span)
   date.count = date.count - span.count
   return date
end
