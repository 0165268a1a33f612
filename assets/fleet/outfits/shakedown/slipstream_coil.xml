<?xml version="1.0" encoding="UTF-8"?>
<outfit name="Slipstream Coil">
 <general>
  <slot>utility</slot>
  <size>small</size>
  <mass>3</mass>
  <cpu>-4</cpu>
  <price>55000</price>
  <description>Winds up for a second, and then drives the ship hard for four. The lighter the ship, the more it gains.</description>
  <gfx_store>shakedown</gfx_store>
 </general>
 <specific type="modification">
  <!-- These count only while the script has the outfit on. -->
  <speed_mod>40</speed_mod>
  <energy_regen_malus>30</energy_regen_malus>
  <lua>outfits/shakedown/slipstream_coil.lua</lua>
 </specific>
</outfit>
