//! The names of the functions that the game gives scripts, whether or not Shakedown has them. They come from snapshots of
//! the game between releases, so a name that is not here is doubted only if it is near one that is.

/// The calls whose first argument is the name of a stat, or a table with such names for keys. A slot's `set` is one too.
pub(crate) const TAKE_STATS: [&str; 5] = ["intrinsicSet", "intrinsicGet", "shippropSet", "shippropGet", "shipstat"];

/// A global table of functions, which are also the methods of its objects.
pub(crate) struct Module {
    pub name: &'static str,
    current: &'static str,
    /// The names that only earlier games have.
    earlier: &'static str,
}

impl Module {
    pub fn named(name: &str) -> Option<&'static Self> {
        MODULES.iter().find(|module| module.name == name)
    }

    /// The functions of the latest game.
    pub fn current_calls(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.current.split_whitespace()
    }

    /// The functions of any game.
    pub fn calls(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.current_calls().chain(self.earlier.split_whitespace())
    }
}

#[rustfmt::skip]
pub(crate) const MODULES: &[Module] = &[
    // LuaJIT's, as the game leaves them.
    Module { name: "bit",
        current: "arshift band bnot bor bswap bxor lshift rol ror rshift tobit tohex",
        earlier: "" },
    Module { name: "coroutine",
        current: "create isyieldable resume running status wrap yield",
        earlier: "" },
    Module { name: "math",
        current: "abs acos asin atan atan2 ceil cos cosh deg exp floor fmod frexp ldexp log log10 log2 max min modf \
        pow rad random randomseed sin sinh sqrt tan tanh",
        earlier: "" },
    Module { name: "os",
        current: "getenv",
        earlier: "" },
    Module { name: "string",
        current: "byte char dump find format gmatch gsub len lower match rep reverse sub upper",
        earlier: "" },
    Module { name: "table",
        current: "concat foreach foreachi getn insert maxn move pack remove sort unpack",
        earlier: "" },
    // The game's own.
    Module { name: "asteroid",
        current: "alertRange armour exists field get getAll materials pos scanned setArmour setPos setState setTimer \
        setVel state timer vel",
        earlier: "" },
    Module { name: "audio",
        current: "clone getAttenuationDistances getDuration getPitch getPosition getRolloff getVelocity getVolume \
        isLooping isPaused isPlaying isRelative isStopped new pause play rewind seek setAirAbsorption \
        setAttenuationDistances setDopplerFactor setEffect setEffectData setGlobalEffect setLooping setPitch \
        setPosition setRelative setRolloff setSpeedOfSound setVelocity setVolume stop tell",
        earlier: "newSource setGlobalAirAbsorption setGlobalDopplerFactor soundPlay" },
    Module { name: "camera",
        current: "get getZoom pos set setZoom shake",
        earlier: "" },
    Module { name: "collide",
        current: "circle_line line_line",
        earlier: "" },
    Module { name: "colour",
        current: "alpha clone hsv hsv_to_rgb new new_hsv new_named rgb rgb_to_hsv rgba set_alpha set_hsv set_rgb \
        to_gamma to_linear",
        earlier: "setAlpha setHSV setRGB" },
    Module { name: "commodity",
        current: "canBuy canSell description exists flags get getStandard icon illegality illegalto name nameRaw new \
        price priceAt priceAtTime tags",
        earlier: "" },
    Module { name: "faction",
        current: "allies applyLocalThreshold areAllies areEnemies areNeutral colour default_ai dynAdd dynAlly dynEnemy \
        enemies exists get getAll hit hitTest invisible known logo longname name nameRaw player \
        reputationDefault reputationGlobal reputationOverride reputationText setKnown setReputationGlobal \
        setReputationOverride static tags usesHiddenJumps",
        earlier: "modPlayer modPlayerRaw modPlayerSingle playerStanding playerStandingDefault setPlayerStanding" },
    Module { name: "file",
        current: "close enumerate filetype from_string getFilename getMode getSize isOpen mkdir new open read remove \
        seek write",
        earlier: "" },
    Module { name: "gfx",
        current: "clearDepth dim fontSize glVersion lightAmbient lightAmbientGet lightIntensity lightIntensityGet \
        print printDim printf printfDim printfEnd printfWrap printH printRestoreClear printRestoreLast \
        printText renderCircle renderCircleH renderLinesH renderRect renderRectH renderTex renderTexH \
        renderTexRaw screencoords screenshot setBlendMode setBlendState setScissor",
        earlier: "renderTexScale" },
    Module { name: "jump",
        current: "angle dest exitonly get hidden hide jumpDist known pos radius reverse setKnown system",
        earlier: "" },
    Module { name: "munition",
        current: "clear exists faction getAll getInrange outfit parent pos strength strengthSet target vel",
        earlier: "" },
    Module { name: "naev",
        current: "cache claimTest clock conf confSet date debugCollisions debugTrails difficulty difficultyLevel \
        eventReload eventStart fps hasTextInput isPaused isSimulation keyDisableAll keyEnable keyEnableAll \
        keyGet language lastplayed menuInfo menuSmall missionList missionReload missionStart missionTest \
        pause plugins quadtreeParams setTextInput shadersReload shipstats supported_image_ext ticks \
        ticksGame trigger unit unpause version versionTest",
        earlier: "envs" },
    Module { name: "outfit",
        current: "cpu description exists friendlyfire get getAll icon illegality known licence license limit mass \
        missAsteroids missShips name nameRaw pointdefence pointdefense price shipstat shortname slot \
        slotExtra specificstats summary tags toggleable type typeBroad unique weapstats",
        earlier: "heatFor" },
    Module { name: "pilot",
        current: "accel actives add addEnergy addHealth ai ainame areAllies areEnemies armour attack autoweap board \
        brake broadcast calcStats canHyperspace canSpawn cargoAdd cargoFree cargoHas cargoJet cargoList \
        cargoRm changeAI choosePoint clear clearSelect clone collisionTest colour colourChar comm control \
        cooldown cooldownCycle credits damage destealth detectedDistance dir disabled distress dockoutfit \
        dockslot effectAdd effectClear effectHas effectRm effects energy exists explode face faction \
        fillAmmo flags follow followers fuel gather get getAllies getEnemies getInrange getVisible \
        hailPlayer hasIllegal health hookClear hostile hyperspace id idle inrange intrinsicGet \
        intrinsicReset intrinsicSet invincible isStopped jamLockons kill knockback land leader lockon mass \
        memory mothership moveto msg name nav navJump navJumpSet navSpob navSpobSet outfitAdd \
        outfitAddIntrinsic outfitAddSlot outfitGet outfitHasIntrinsic outfitHasSlot outfitInitSlot \
        outfitMessageSlot outfitReady outfitRm outfitRmIntrinsic outfitRmSlot outfits outfitsEquip \
        outfitsList outfitSlot outfitsReset outfitToggle points poptask pos pushtask radius refuel rename \
        render renderComm renderTo reputation rm runaway scandone setActiveBoard setBribed setCooldown \
        setDir setDisable setEnergy setFaction setFriendly setFuel setHealth setHealthAbs setHide setHilight \
        setHostile setInvincible setInvincPlayer setInvisible setLeader setNoBoard setNoClear setNoDeath \
        setNoDisable setNoJump setNoLand setNoRender setPos setSpeedLimit setTarget setTargetAsteroid setVel \
        setVisible setVisplayer shield ship shipMemory shippropGet shippropReset shippropSet shipstat \
        shipvarPeek shipvarPop shipvarPush signature spaceworthy speed speedMax stats stealth stealthRange \
        stress target targetAsteroid task taskClear taskdata taskname taskstack toggleSpawn tryStealth turn \
        vel weapset weapsetAdd weapsetAddType weapsetAmmo weapsetAuto weapsetCleanup weapsetList weapsetRm \
        weapsetSetInrange weapsetType withPlayer worth",
        earlier: "activeWeapset addFleet addOutfit disable evasion ew getHostiles inrangeAsteroid rmOutfit setNoboard \
        setTemp showEmitters temp thrust weapsetActive weapsetHeat" },
    Module { name: "pilotoutfit",
        current: "clear id mount munition outfit progress set shoot slot state",
        earlier: "heat heatup" },
    Module { name: "player",
        current: "allowSave autonav autonavAbort autonavDest autonavEnd autonavReset autonavRoute autonavSetPos \
        autonavSetSpeed autonavSetTarget canDiscover chapter chapterSet cinematics cinematicsCheck commClose \
        commOpen credits damageSPFX dt_default dt_mod evtActive evtDone evtDoneList fleetCapacity \
        fleetCapacitySet fleetCargoAdd fleetCargoFree fleetCargoJet fleetCargoList fleetCargoMissionFree \
        fleetCargoOwned fleetCargoRm fleetCargoUsed fleetList fuel gameover gui guiList guiSet hasLicence \
        infoButtonRegister infoButtonUnregister inventory inventoryAdd inventoryOwned inventoryRm isLanded \
        jumps land landAllow landWindow merchantOutfitName misnActive misnDone misnDoneList missions msg \
        msgClear msgToggle name omsgAdd omsgChange omsgRm outfitAdd outfitNum outfitRm outfits pay pilot pos \
        refuel save saveBackup screenshot setSpeed ship shipAdd shipDeploy shipMetadata shipOutfits ships \
        shipSwap shipvarPeek shipvarPop shipvarPush speed start takeoff teleport tryBoard tryLand unboard \
        wealth",
        earlier: "addOutfit addShip allowLand numOutfit rmOutfit swapShip" },
    Module { name: "rnd",
        current: "angle permutation rnd sigma threesigma twosigma uniform",
        earlier: "int" },
    Module { name: "ship",
        current: "armour baseType cargo class classDisplay cpu crew description dims exists fabricator faction \
        fitsSlot fuelConsumption get getAll getSlots gfx gfxComm gfxPath gfxStore inherits licence license \
        mass name nameRaw points price render screenSize shipstat shipstatDesc size slots tags time_mod",
        earlier: "gfxTarget" },
    Module { name: "spfx",
        current: "data debris nebulaColour new pos rm setPos setVel sfx vel",
        earlier: "getAll" },
    Module { name: "spob",
        current: "blackmarket canLand class classLong colour colourChar commoditiesSold cur exists faction flags get \
        getAll getLandable getLandAllow getLandDeny getS gfxComm gfxExterior gfxExteriorPath gfxSpace \
        hostile known landAllow landDeny name nameRaw outfitsSold population pos radius \
        recordCommodityPriceAtTime reputation services setHostile setKnown shipsSold system tags",
        earlier: "getLandOverride landOverride" },
    Module { name: "system",
        current: "addGatherable adjacentSystems asteroidFields background cur faction get getAll hidden interference \
        jumpDist jumpPath jumps known markerAdd markerClear markerRm name nameRaw nebula pos presence \
        presences radius reputation setHidden setKnown setReputation spobs tags waypoints",
        earlier: "asteroid asteroidDestroyed asteroidPos getOS mrkAdd mrkClear mrkRm planets" },
    Module { name: "time",
        current: "add cur fromnumber inc new set_current split sub tonumber",
        earlier: "create get str" },
    Module { name: "var",
        current: "peek pop push",
        earlier: "" },
    Module { name: "vec2",
        current: "add angle clone cross dist dist2 div dot get mod mul new newP normalize polar set setP sub",
        earlier: "collideCircleLine collideLineLine copy" },
];
